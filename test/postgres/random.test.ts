import assert from "node:assert/strict";
import fc from "fast-check";
import { openJudge } from "../differential/harness";
import { replayTexts } from "../support/replay";
import { history, isLeftToTheServer } from "./generator";
import { POSTGRES_FACTS } from "./judged";

describe("random PostgreSQL histories", () => {
  it("are refused and replayed as by a real server", async function () {
    this.timeout(0);
    const judge = await openJudge("postgres", { ...POSTGRES_FACTS, sameCodes: false });
    try {
      await fc.assert(
        fc.asyncProperty(history, async (statements) => {
          const { disagreements } = await judge.compare(statements);
          assert.deepEqual(
            disagreements.filter((disagreement) => !isLeftToTheServer(disagreement)),
            [],
          );
        }),
      );
    } finally {
      await judge.close();
    }
  });

  const DAMAGE = [
    "'",
    '"',
    "$$",
    "$x$",
    "(",
    ")",
    ";",
    "/*",
    "*/",
    "--",
    "\n",
    "\\",
    "\0",
    "😀",
    ",",
    ".",
    "*",
    " E'\\",
    " BEGIN ATOMIC ",
    "",
  ];
  const edit = fc.record({ at: fc.nat(), removed: fc.nat(12), inserted: fc.constantFrom(...DAMAGE) });

  it("survive any damage, with every refusal inside the text", async () => {
    await fc.assert(
      fc.asyncProperty(history, fc.array(edit, { minLength: 1, maxLength: 12 }), async (statements, edits) => {
        const text = edits.reduce(
          (sql, { at, removed, inserted }) =>
            sql.slice(0, at % sql.length) + inserted + sql.slice((at % sql.length) + removed),
          statements.join(";\n"),
        );
        const [{ refused }] = (await replayTexts("postgres", [text])).pending;
        for (const {
          refusal: { place, message },
        } of refused)
          assert.ok(place.start >= 0 && place.start <= place.end && place.end <= text.length, message);
      }),
    );
  });
});
