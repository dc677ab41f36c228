import picomatch from "picomatch/posix";
import type { QualifiedName } from "./table";

/** Matches `orders` in any schema, and `billing.*` in one, in any letter case. */
export function tableMatcher(patterns: readonly string[]): (table: QualifiedName) => boolean {
  if (patterns.length === 0) return () => false;
  const matches = picomatch([...patterns], { nocase: true, dot: true, bash: true, nonegate: true });
  return ({ schema, name }) => matches(name) || (schema !== null && matches(`${schema}.${name}`));
}
