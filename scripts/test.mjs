// Runs every suite, or those that the arguments name: npm test -- test/cli
import { spawnSync } from "node:child_process";
import { installAndBuild } from "./prepare.mjs";

installAndBuild();
const chosen =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ["--require", "tsx", "--require", "./test/support/install.ts", "test"];
const mocha = [
  "node_modules/mocha/bin/mocha.js",
  "--recursive",
  "--extension",
  ".test.ts",
  "--reporter",
  "./test/support/reporter.cjs",
];
process.exitCode = spawnSync(process.execPath, [...mocha, ...chosen], { stdio: "inherit" }).status ?? 1;
