// What `npm start` and `npm test` do first, so that each works on a fresh clone.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** Runs a fixed command line, and ends this process if it fails. */
export function run(commandLine) {
  const { status } = spawnSync(commandLine, { shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

export function installAndBuild() {
  // `npm ci` ends by building.
  run(existsSync("node_modules/.package-lock.json") ? "npm run --silent build" : "npm ci");
}
