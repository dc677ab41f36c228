// Prints the example's findings, and opens it in VS Code with the extension loaded.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { installAndBuild } from "./prepare.mjs";

const HAS_FINDINGS = 1;

installAndBuild();
const { status } = spawnSync(process.execPath, ["dist/cli.js", "check", "example"], { stdio: "inherit" });
if (status !== 0 && status !== HAS_FINDINGS) process.exit(status ?? 1);

// On Windows `code` is a batch file, which only a shell can start.
const shell = process.platform === "win32";
const args = [`--extensionDevelopmentPath=${resolve(".")}`, resolve("example")].map((arg) =>
  shell ? `"${arg}"` : arg,
);
if (spawnSync("code", args, { shell, stdio: "ignore" }).status !== 0)
  console.log("\nVS Code's `code` command is not on the PATH. With it, this also opens the example in the editor.");
