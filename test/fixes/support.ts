import assert from "node:assert/strict";
import { alarmsOf, analyse, withEdits } from "../support/analysis";

export const PENDING = "migrations/002_step.sql";

export const alarmsIn = async (texts, inputs = {}) => alarmsOf(await analyse(texts, inputs));

export const scriptsIn = (texts) => Object.keys(texts).filter((file) => file.startsWith("schema-evolution/"));

/** The first fix of any of the findings whose title matches. */
export function fixCalled(findings, title) {
  const fixes = findings.flatMap((finding) => finding.fixes?.() ?? []);
  const fix = fixes.find((candidate) => title.test(candidate.title));
  assert.ok(fix, `no fix is called ${title}, among ${JSON.stringify(fixes.map((other) => other.title))}`);
  return fix;
}

export async function afterFix(texts, title) {
  return withEdits(texts, fixCalled(await alarmsIn(texts), title).edits());
}
