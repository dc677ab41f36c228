import assert from "node:assert/strict";
import fc from "fast-check";
import { applyEdits, editBetween } from "../../server/src/text/edit";
import { Lines } from "../../server/src/text/lines";
import { nearMiss } from "../../server/src/text/near-miss";
import { maskPasswords } from "../../server/src/text/passwords";

const text = fc.array(fc.constantFrom("a", "b", "\n", "\r\n", "é", "💶")).map((parts) => parts.join(""));

describe("text", () => {
  it("finds an edit between any two texts, which starts and ends between lines", () => {
    fc.assert(
      fc.property(text, text, text, text, (head, old, replacement, tail) => {
        const [before, after] = [head + old + tail, head + replacement + tail];
        const { edits } = editBetween("a.sql", before, after);
        assert.equal(applyEdits(before, edits), after);
        for (const offset of [edits[0].start, edits[0].end])
          assert.ok(offset === 0 || offset === before.length || before[offset - 1] === "\n");
      }),
    );
  });

  it("gives every offset the line and character at which its text stands", () => {
    fc.assert(
      fc.property(text, (whole) => {
        const lines = new Lines(whole);
        for (const { index, 0: letter } of whole.matchAll(/[abé]/g)) {
          const { line, character } = lines.positionAt(index);
          assert.equal(lines.textOf(line)[character], letter);
          assert.equal(line, whole.slice(0, index).split("\n").length - 1);
        }
      }),
    );
  });

  it("suggests a near miss, and nothing for a different word", () => {
    assert.equal(nearMiss("amont_eur", ["id", "amount_eur"]), "amount_eur");
    assert.equal(nearMiss("Orders", ["orders"]), "orders");
    assert.equal(nearMiss("total", ["id", "amount_eur"]), undefined);
  });

  for (const line of [
    "  staging: postgres://app:hunter2@db/shop",
    "  staging: mysql://app:hunter2@x@db/shop?ssl=1",
    "  staging: postgres://db/shop?user=app&password=hunter2&sslmode=require",
    '  "database.password": "hunter2",',
    "CREATE ROLE app LOGIN PASSWORD 'hunter2",
    "CREATE USER app IDENTIFIED WITH caching_sha2_password BY 'hunter2';",
  ])
    it(`masks the password in ${line.trim().slice(0, 24)}`, () => {
      assert.doesNotMatch(maskPasswords(line), /hunter2/);
      assert.equal(maskPasswords(line).length, line.length);
    });

  it("leaves a column called password alone", () => {
    const line = "ALTER TABLE users ADD password text;";
    assert.equal(maskPasswords(line), line);
  });
});
