#!/usr/bin/env node
// Starts the bundle from the bytecode that the build saved, since compiling it is much of a short run's cost.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { SAVING_BYTECODE } from "./engine";

const bundle = join(__dirname, "main.js");
const bytecode = join(__dirname, "main.bytecode");

// V8 itself sets aside bytecode that another version of it wrote.
const script = new Script(readFileSync(bundle, "utf8"), {
  filename: bundle,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
// On the way out, the functions that a run needs are compiled too.
if (SAVING_BYTECODE) process.on("exit", () => writeFileSync(bytecode, script.createCachedData()));
(script.runInThisContext() as (...names: unknown[]) => void)(require, bundle, __dirname);
