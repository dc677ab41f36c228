import assert from "node:assert/strict";
import fc from "fast-check";
import { TOOLS } from "../../server/src/pipelines/registry";
import { alarmsOf, analyse, fixed, projectTexts, withEdits } from "../support/analysis";
import { projects, sharedRuns } from "./random-projects";
import { PENDING } from "./support";

const identity = ({ code, table, column, message }) => JSON.stringify([code, table, column, message]);
const subject = ({ code, table, column }) => JSON.stringify([code, table, column]);
const preferredFixes = (finding) => (finding.fixes?.() ?? []).filter(({ preferred }) => preferred);

describe("for random changes", () => {
  for (const tool of TOOLS)
    it(`${tool.id}: a preferred fix clears its alarm and raises no other, and a second \`fix\` changes nothing`, async () => {
      let checked = 0;
      const holds = async (project) => {
        const texts = projectTexts(project);
        const alarms = alarmsOf(await analyse(texts));
        for (const alarm of alarms) {
          const [fix, ...others] = preferredFixes(alarm);
          assert.deepEqual(others, []);
          if (!fix) continue;
          const left = alarmsOf(await analyse(withEdits(texts, fix.edits())));
          const alike = (findings) => findings.filter((finding) => identity(finding) === identity(alarm)).length;
          assert.ok(alike(left) < alike(alarms), `"${fix.title}" leaves: ${alarm.message}`);
          const raised = left.filter((finding) => !alarms.map(subject).includes(subject(finding)));
          assert.deepEqual(raised.map(identity), [], `"${fix.title}" raises ${raised.map(identity)}`);
          checked++;
        }
        const once = await fixed(texts);
        assert.deepEqual(await fixed(once), once);
        for (const file of Object.keys(texts).filter((name) => name.startsWith("migrations/")))
          assert.equal(once[file], texts[file]);
      };
      await fc.assert(fc.asyncProperty(projects(tool), holds), sharedRuns());
      assert.ok(checked > 0, "no fix was offered");
    });
});

it("for random changes, no fix that is offered makes a migration fail", async () => {
  const refusals = (analysis) => alarmsOf(analysis).filter(({ pipeline }) => pipeline === undefined);
  let rewrites = 0;
  const holds = async (project) => {
    const texts = projectTexts(project);
    const analysis = await analyse(texts);
    fc.pre(refusals(analysis).length === 0);
    for (const fix of alarmsOf(analysis).flatMap((alarm) => alarm.fixes())) {
      const edited = withEdits(texts, fix.edits());
      if (edited[PENDING] === texts[PENDING] || fix.title.startsWith("Accept")) continue;
      assert.deepEqual(refusals(await analyse(edited)).map(identity), [], `${fix.title}:\n${edited[PENDING]}`);
      rewrites++;
    }
  };
  await fc.assert(fc.asyncProperty(fc.oneof(...TOOLS.map((tool) => projects(tool))), holds));
  assert.ok(rewrites > 0, "no rewrite was offered");
});
