import assert from "node:assert/strict";
import fc from "fast-check";
import { allTables } from "../../server/src/schema/catalog";
import { openJudge } from "../differential/harness";
import { isLeftToTheServer, randomHistory } from "./random-ddl";
import { COLUMNS, ENCODINGS, KEYS, MARIADB_ALONE, TABLES, TYPES } from "./server-cases";

const encodingFacts = (catalog) =>
  allTables(catalog).flatMap((table) =>
    table.columns.map(({ name, characterSet, collation }) => `${table.name}.${name} ${characterSet} ${collation}`),
  );

for (const kind of ["mysql", "mariadb"] as const)
  describe(`the replay beside a real ${kind} server`, () => {
    let judge;
    before(async () => (judge = await openJudge(kind)));
    after(() => judge.close());

    async function check(script: string, options = {}) {
      const lines = script
        .trim()
        .split("\n")
        .map((line) => /^\s*(!\w*)?\s*(.*)/.exec(line));
      const statements = lines.map((line) => line[2]);
      const { codes, disagreements } = await judge.compare(statements, options);
      assert.deepEqual(disagreements, []);
      const marked = statements.filter((_, at) => lines[at][1] === "!" || lines[at][1] === `!${kind}`);
      assert.deepEqual(
        statements.filter((_, at) => codes[at] !== undefined),
        marked,
      );
    }

    const cases = { ...TYPES, ...COLUMNS, ...KEYS, ...TABLES, ...(kind === "mariadb" && MARIADB_ALONE) };
    for (const [name, script] of Object.entries(cases)) it(name, () => check(script));

    it("character sets and collations", () => check(ENCODINGS, { moreFacts: encodingFacts }));

    it("random DDL", () =>
      fc.assert(
        fc.asyncProperty(randomHistory(kind), async (statements) => {
          const verdict = await judge.compare(statements, { sameCodes: false });
          if (!isLeftToTheServer(kind, verdict)) assert.deepEqual(verdict.disagreements, []);
        }),
      ));
  });
