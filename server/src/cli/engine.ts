import { setFlagsFromString } from "node:v8";

/** Set by the build. */
export const SAVING_BYTECODE = process.env.SCHEMA_DRIFT_BUILD === "bytecode";

/**
 * Optimizing the SQL parser, or code that has run for a few milliseconds, keeps a second core busy for less than it
 * saves. Call it once the modules are loaded: V8 takes saved bytecode, Node's own too, only under its default flags.
 */
export function optimizeLess(isShortLived: boolean): void {
  if (SAVING_BYTECODE) return;
  setFlagsFromString("--liftoff-only");
  // Later versions have a cheaper compiler for such code, and lack the flag.
  if (isShortLived && process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=1000000");
}
