// `replayed` fails when a fault of ours, not a refusal, stops a statement.
import assert from "node:assert/strict";
import fc from "fast-check";
import { COLUMNS, KEYS, MARIADB_ALONE, TABLES, TYPES } from "../mysql/server-cases";
import { HARBOUR, RULES, SCRIPTS } from "../sqlserver/cases";
import { replayed, statementsIn } from "./support";

const mysqlScripts = Object.values({ ...TYPES, ...COLUMNS, ...KEYS, ...TABLES, ...MARIADB_ALONE }).map((script) =>
  script.replace(/^ *!\w*/gm, "").replaceAll("\n", ";\n"),
);
const SAMPLES = {
  mysql: mysqlScripts,
  mariadb: mysqlScripts,
  sqlserver: [...Object.values(SCRIPTS).map(([sql]) => sql), ...Object.keys(RULES).map((sql) => `${HARBOUR}\n${sql}`)],
};
const NOISE = [
  ..."'\"`[]();,.@=\\",
  "/*",
  "/*!",
  "*/",
  "-- ",
  "\nGO\n",
  "\nDELIMITER ",
  " BEGIN ",
  " END ",
  "constructor",
  "",
];

/** Deletes a few tokens, or puts noise or another token in their place. */
function mutated(samples: string[]) {
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.oneof(fc.nat(), fc.constantFrom(...NOISE)));
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 8 }))
    .map(([sample, edits]) => {
      const tokens = sample.match(/\s*(?:\w+|\S)/g);
      for (const [at, count, put] of edits)
        tokens.splice(
          at % (tokens.length + 1),
          count,
          typeof put === "string" ? put : (tokens[put % tokens.length] ?? ""),
        );
      return tokens.join("");
    });
}

describe("damaged and extreme scripts", () => {
  for (const [dialect, samples] of Object.entries(SAMPLES)) {
    it(`${dialect}: a damaged script gives refusals, each with a place and a sentence`, () =>
      fc.assert(
        fc.asyncProperty(mutated(samples), async (sql) => {
          for (const { message, text } of (await replayed(dialect, [sql])).refusals) {
            assert.doesNotMatch(message, /undefined|\[object/);
            assert.notEqual(text, "");
          }
        }),
        { numRuns: 5 * fc.readConfigureGlobal().numRuns },
      ));

    it(`${dialect}: many rows are one change`, async () => {
      const sql = `INSERT INTO t VALUES ${"(1, 'a;b'), ".repeat(100_000)}(2, 'c');`;
      const { changes } = await replayed(dialect, ["CREATE TABLE t (a int, b text)", sql]);
      assert.deepEqual(changes, ["insertRows t: INSERT INTO t"]);
    });

    it(`${dialect}: deep nesting is refused or skipped`, async () => {
      const sql = `CREATE TABLE t (a int CHECK ${"(".repeat(20_000)}a > 0${")".repeat(20_000)})`;
      assert.deepEqual(Object.keys((await replayed(dialect, [sql])).tables), ["t"]);
    });

    it(`${dialect}: the splitter gives up on a script that is full of unclosed comments`, async () => {
      assert.equal((await statementsIn(dialect, "/* ;\n".repeat(100_000))).length, 21);
    });
  }
});
