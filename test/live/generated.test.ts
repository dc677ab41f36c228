import assert from "node:assert/strict";
import fc from "fast-check";
import { compareCatalogs } from "../../server/src/findings/drift/compare";
import { describe as describeDifference } from "../../server/src/findings/drift/describe";
import { finalCatalog } from "../../server/src/history/history";
import { readCatalog } from "../support/read-catalog";
import { replayTexts } from "../support/replay";
import { connect, withDatabase } from "../support/servers";
import { SERVERS } from "./support";

const one = fc.constantFrom;
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((texts) => texts.join(" "));

const { condition, number } = fc.letrec((tie) => {
  const [depth, [n, s, c]] = [{ maxDepth: 3 }, ["number", "text", "condition"].map(tie)];
  const not = one("", "NOT");
  return {
    number: fc.oneof(
      depth,
      one("a", "b", "0", "1", "-3", "2.50", "1e2"),
      joined("(", n, one("+", "-", "*", "%"), n, ")"),
      joined("(-", n, ")"),
      joined("abs(", n, ")"),
      joined("coalesce(", n, ",", n, ")"),
      joined("char_length(", s, ")"),
      joined("CASE WHEN", c, "THEN", n, "ELSE", n, "END"),
      joined("CAST(", n, "AS decimal(9,1))"),
    ),
    text: fc.oneof(
      depth,
      one("s", "''", "'x'", "'it''s'", "'10'", "'ü%'"),
      joined(one("lower(", "upper(", "trim("), s, ")"),
      joined("nullif(", s, ",", s, ")"),
    ),
    condition: fc.oneof(
      depth,
      joined(one("a", "b", "s", "d"), "IS", not, "NULL"),
      joined(n, one("=", "<>", "!=", "<", "<=", ">", ">="), n),
      joined(s, one("=", "<>", "LIKE", "NOT LIKE"), s),
      joined(n, not, "BETWEEN", n, "AND", n),
      joined(n, not, "IN (", fc.array(n, { minLength: 1, maxLength: 3 }).map(String), ")"),
      joined("s", not, "IN (", fc.array(s, { minLength: 1, maxLength: 3 }).map(String), ")"),
      joined("d", one("<", ">="), one("'2030-1-1'", "DATE '2030-01-01'")),
      joined("(", c, one("AND", "OR"), c, ")"),
      joined("NOT (", c, ")"),
      joined("(", c, ") IS", not, one("TRUE", "FALSE")),
    ),
  };
});

const column = fc.oneof(
  joined(
    one("int", "bigint", "decimal(7,2)", "numeric", "real", "double precision"),
    "DEFAULT",
    one("0", "-1", "+2", "1.005", "'3'", "1e1", "(4)", "(1 + 2)", "NULL", "007"),
  ),
  joined(
    one("varchar(9)", "char(6)"),
    "DEFAULT",
    one("''", "'a '", "'it''s'", "'NULL'", "'é'", "5", "1.50", "NULL", "(lower('A'))"),
  ),
  joined(
    one("date", "timestamp(3) NULL"),
    "DEFAULT",
    one("'2030-01-02'", "'2030-1-2'", "'20300102'", "'2030-01-02 00:00'"),
  ),
  joined("boolean", one("NOT NULL", ""), "DEFAULT", one("true", "false", "'1'")),
);
const statement = fc.oneof(
  { weight: 4, arbitrary: joined("ALTER TABLE TBL ADD CHECK (", condition, ")") },
  { weight: 2, arbitrary: joined("ALTER TABLE TBL ADD NEW", column) },
  joined("ALTER TABLE TBL ADD NEW decimal(20,2) GENERATED ALWAYS AS (", number, ") STORED"),
  joined(
    "CREATE",
    one("", "UNIQUE"),
    "INDEX NEW ON TBL (",
    one("a", "b DESC, s", "(a + 1)", "d, a"),
    ")",
    fc.oneof(one(""), joined("WHERE", condition)),
  ),
  joined(
    "ALTER TABLE TBL ADD FOREIGN KEY (",
    one("a", "b"),
    ") REFERENCES TBL (id)",
    one("", "ON DELETE RESTRICT", "ON DELETE CASCADE"),
  ),
  joined(
    "ALTER TABLE TBL",
    one("RENAME COLUMN a TO NEW", "ADD UNIQUE (s, a)", "ALTER b SET DEFAULT 5", "DROP COLUMN d"),
  ),
);

for (const dialect of SERVERS)
  describe(`generated definitions on ${dialect}`, () => {
    it("show no drift on the server that ran them", () =>
      withDatabase(dialect, async (url) => {
        const session = await connect(url);
        let [ran, tried] = [0, 0];
        const property = fc.asyncProperty(fc.array(statement, { minLength: 1, maxLength: 6 }), async (statements) => {
          const accepted = ["CREATE TABLE bin (id int PRIMARY KEY, a int, b int, s varchar(20), d date)"];
          await session.query(`DROP TABLE IF EXISTS bin; ${accepted[0]}`);
          for (const [at, text] of statements.entries()) {
            const sql = text.replaceAll("TBL", "bin").replace("NEW", `new${at}`);
            await session.query(sql).then(
              () => accepted.push(sql),
              () => {},
            );
          }
          [ran, tried] = [ran + accepted.length - 1, tried + statements.length];
          const history = await replayTexts(dialect, [accepted.join(";\n")]);
          const comparison = compareCatalogs(
            finalCatalog(history),
            { catalog: await readCatalog(url) },
            { initial: history.initial, isIgnored: () => false },
          );
          assert.equal(comparison.comparedTables, 1);
          assert.deepEqual(
            comparison.differences.map((difference) => describeDifference(dialect, difference)),
            [],
          );
        });
        await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 25) }).finally(session.end);
        assert.ok(ran > tried / 2, `the server accepted only ${ran} of ${tried} statements`);
      }));
  });
