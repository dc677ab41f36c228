// The benchmark is bundled as the product is: tsx wraps every closure, which slows the code that is timed in process.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { installAndBuild } from "./prepare.mjs";

const outfile = "out/bench/main.js";

installAndBuild();
await build({
  entryPoints: ["test/bench/main.ts"],
  outfile,
  bundle: true,
  platform: "node",
  packages: "external",
  logOverride: { "empty-import-meta": "silent" },
});
process.exitCode = spawnSync(process.execPath, [outfile, ...process.argv.slice(2)], { stdio: "inherit" }).status ?? 1;
