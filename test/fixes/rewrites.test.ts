import assert from "node:assert/strict";
import { rewriteFixes } from "../../server/src/fixes/rewrites/rewrites";
import { allSteps } from "../../server/src/history/history";
import { filesInMemory } from "../../server/src/text/files";
import { fixed, projectTexts, withEdits } from "../support/analysis";
import { replayTexts } from "../support/replay";
import { query, withDatabase } from "../support/servers";
import { afterFix, alarmsIn, PENDING } from "./support";

const base = (moment, more = "") =>
  `${more}CREATE TABLE parcels (id int PRIMARY KEY, weight int, label varchar(9), updated_at ${moment});
   INSERT INTO parcels (id, weight, label) VALUES (1, 5, 'x');`;
const BASES = {
  postgres: base("timestamptz", "CREATE TYPE size AS ENUM ('s', 'm');"),
  mysql: base("datetime(3)"),
  mariadb: base("datetime(3)"),
  sqlserver: base("datetime2"),
};

/** The pending text after the rewrite of its first change of `kind`, or undefined when none is offered. */
async function rewritten(dialect, remedy, kind, sql, applied = 1) {
  const history = await replayTexts(dialect, [BASES[dialect], sql], { applied });
  assert.deepEqual(
    allSteps(history).flatMap(({ refused }) => refused),
    [],
  );
  const cause = allSteps(history)[1].changes.find(({ change }) => change.kind === kind);
  const texts = { [PENDING]: sql };
  const [fix] = rewriteFixes({ kind: remedy, cursor: remedy === "moveCursor" ? "updated_at" : undefined }, cause, {
    history,
    files: filesInMemory(texts),
  });
  assert.ok(!fix?.preferred);
  return fix && withEdits(texts, fix.edits())[PENDING];
}

/** SQL Server does not run here, so there the replay is the judge. */
async function assertRuns(dialect, sql, condition) {
  const { pending } = await replayTexts(dialect, [BASES[dialect], sql], { applied: 1 });
  assert.deepEqual(
    pending[0].refused.map(({ refusal }) => refusal.message),
    [],
  );
  assert.ok(pending[0].after.tables.every(({ uncertain }) => !uncertain));
  if (dialect === "sqlserver") return;
  await withDatabase(dialect, async (url) => {
    await query(url, BASES[dialect] + sql);
    assert.equal((await query(url, `SELECT id FROM parcels WHERE ${condition}`)).length, 1);
  });
}

const withoutComments = (sql) => sql.replace(/--.*\n/g, "");

describe("rewrites of a pending migration", () => {
  for (const [dialects, remedy, kind, sql, expected, condition] of [
    [
      "postgres",
      "addDefault",
      "addColumn",
      "ALTER TABLE parcels ADD n int NOT NULL CHECK (n IS NOT NULL), ADD m int;",
      "ALTER TABLE parcels ADD n int NOT NULL DEFAULT 0 CHECK (n IS NOT NULL), ADD m int;",
      "n = 0",
    ],
    [
      "postgres",
      "addDefault",
      "addColumn",
      "ALTER TABLE parcels ADD n size NOT NULL",
      "ALTER TABLE parcels ADD n size NOT NULL DEFAULT 's'",
      "n = 's'",
    ],
    [
      "postgres mysql mariadb",
      "addDefault",
      "addColumn",
      "ALTER TABLE parcels ADD n json NOT NULL;",
      /DEFAULT \(?'{}'\)?;$/,
      "n IS NOT NULL",
    ],
    [
      "postgres mysql mariadb sqlserver",
      "addDefault",
      "addColumn",
      "ALTER TABLE parcels ADD n date NOT NULL;",
      /DEFAULT /,
      "n > '2020-01-01'",
    ],
    [
      "mysql mariadb",
      "addDefault",
      "addColumn",
      "ALTER TABLE parcels ADD n datetime(3) NOT NULL AFTER id;",
      /DEFAULT CURRENT_TIMESTAMP\(3\) AFTER id;$/,
      "n > '2020-01-01'",
    ],
    [
      "postgres",
      "addDefault",
      "changeNullability",
      "ALTER TABLE parcels ALTER label SET NOT NULL;",
      /NULL;\nALTER TABLE parcels ALTER COLUMN label SET DEFAULT '';$/,
      "label = 'x'",
    ],
    [
      "mysql mariadb",
      "addDefault",
      "changeNullability",
      "ALTER TABLE parcels MODIFY label text NOT NULL;",
      /NOT NULL DEFAULT \('-'\);$/,
      "label = 'x'",
    ],
    [
      "sqlserver",
      "addDefault",
      "changeNullability",
      "ALTER TABLE parcels ALTER COLUMN weight int NOT NULL\nGO\n",
      /NULL;\nALTER TABLE parcels ADD DEFAULT 0 FOR weight\nGO\n$/,
    ],

    [
      "postgres mysql mariadb",
      "freshName",
      "addColumn",
      "ALTER TABLE parcels DROP label, ADD label int;\nUPDATE parcels SET label = length('label');\nCREATE INDEX by_label ON parcels (label);",
      "ALTER TABLE parcels DROP label, ADD label_v2 int;\nUPDATE parcels SET label_v2 = length('label');\nCREATE INDEX by_label ON parcels (label_v2);",
      "label_v2 = 5",
    ],
    [
      "postgres",
      "freshName",
      "addColumn",
      "ALTER TABLE parcels ADD date date; ALTER TABLE parcels ADD date_v2 int;",
      "ALTER TABLE parcels ADD date_v3 date; ALTER TABLE parcels ADD date_v2 int;",
      "date_v3 IS NULL",
    ],
    [
      "postgres mysql mariadb sqlserver",
      "freshName",
      "createTable",
      "CREATE TABLE item (item int PRIMARY KEY);\nCREATE TABLE line (item int, FOREIGN KEY (item) REFERENCES item (item));",
      "CREATE TABLE item_v2 (item int PRIMARY KEY);\nCREATE TABLE line (item int, FOREIGN KEY (item) REFERENCES item_v2 (item));",
      "NOT EXISTS (SELECT 1 FROM item_v2)",
    ],
    [
      "postgres mysql",
      "freshName",
      "renameColumn",
      "ALTER TABLE parcels RENAME COLUMN label TO tag;",
      "ALTER TABLE parcels RENAME COLUMN label TO tag_v2;",
      "tag_v2 = 'x'",
    ],
    [
      "sqlserver",
      "freshName",
      "renameColumn",
      "EXEC sp_rename 'parcels.label', 'tag', 'COLUMN';",
      "EXEC sp_rename 'parcels.label', N'tag_v2', 'COLUMN';",
    ],

    [
      "postgres mysql mariadb",
      "expandAndContract",
      "renameColumn",
      "ALTER TABLE parcels RENAME COLUMN weight TO grams;",
      /^ALTER TABLE parcels ADD COLUMN grams int\S*;\nUPDATE parcels SET grams = weight;$/,
      "grams = 5 AND weight = 5",
    ],
    [
      "postgres",
      "expandAndContract",
      "retypeColumn",
      "ALTER TABLE parcels ALTER weight TYPE text USING concat(weight, 'g'), ADD m int;",
      "ALTER TABLE parcels ADD COLUMN weight_v2 text, ADD m int;\nUPDATE parcels SET weight_v2 = concat(weight, 'g');",
      "weight_v2 = '5g' AND weight = 5",
    ],
    [
      "mysql mariadb",
      "expandAndContract",
      "renameColumn",
      "ALTER TABLE parcels ADD m int, CHANGE weight `key` decimal(6,1);",
      "ALTER TABLE parcels ADD m int, ADD COLUMN `key` decimal(6,1);\nUPDATE parcels SET `key` = weight;",
      "`key` = 5 AND weight = 5",
    ],
    [
      "sqlserver",
      "expandAndContract",
      "renameColumn",
      "EXEC sp_rename 'parcels.weight', 'grams', 'COLUMN'",
      "ALTER TABLE parcels ADD grams int;\nEXEC (N'UPDATE parcels SET grams = weight')",
    ],
    [
      "sqlserver",
      "expandAndContract",
      "retypeColumn",
      "ALTER TABLE parcels ALTER COLUMN weight decimal(6,1);",
      "ALTER TABLE parcels ADD weight_v2 decimal(6,1);\nEXEC (N'UPDATE parcels SET weight_v2 = weight');",
    ],

    [
      "postgres mysql mariadb sqlserver",
      "moveCursor",
      "updateRows",
      "UPDATE parcels SET label = 'set' WHERE id = 1;",
      /^UPDATE parcels SET updated_at = \S+, label = 'set' WHERE id = 1;$/,
      "updated_at IS NOT NULL",
    ],
    [
      "mysql",
      "moveCursor",
      "updateRows",
      "UPDATE parcels p JOIN parcels q ON p.id = q.id SET p.label = 'y';",
      /SET p\.updated_at = CURRENT_TIMESTAMP\(3\), p\.label/,
      "updated_at IS NOT NULL",
    ],
    [
      "postgres mysql sqlserver",
      "moveCursor",
      "addColumn",
      "ALTER TABLE parcels ADD n int NOT NULL DEFAULT 1;",
      /1;\nUPDATE parcels SET updated_at = \S+;$/,
      "updated_at IS NOT NULL",
    ],
  ])
    for (const dialect of dialects.split(" "))
      it(`${dialect}, ${remedy}: ${sql.split("\n")[0]}`, async () => {
        const result = await rewritten(dialect, remedy, kind, sql);
        if (typeof expected === "string") assert.equal(withoutComments(result), expected);
        else assert.match(withoutComments(result), expected);
        await assertRuns(dialect, result, condition);
      });

  for (const [name, ...rest] of [
    ["in an applied file", "addDefault", "addColumn", "ALTER TABLE parcels ADD n int NOT NULL;", 2],
    ["inside a block", "freshName", "addColumn", "DO $$ BEGIN ALTER TABLE parcels ADD n int; END $$;"],
    ["for a type with no plain value", "addDefault", "addColumn", "ALTER TABLE parcels ADD n inet NOT NULL;"],
    [
      "for a cursor that is not a time",
      "moveCursor",
      "updateRows",
      "ALTER TABLE parcels ALTER updated_at TYPE int USING 0; UPDATE parcels SET weight = 1;",
    ],
  ])
    it(`are not offered ${name}`, async () => assert.equal(await rewritten("postgres", ...rest), undefined));

  it("clear the alarm when chosen, and are not chosen by `fix`", async () => {
    const pipeline = { tool: "whaly", warehouse: "bigquery", sync: "incremental", cursor: "updated_at" };
    for (const [sql, title] of [
      ["UPDATE parcels SET label = 'y';", /^Also set updated_at/],
      ["ALTER TABLE parcels ALTER weight TYPE text;", /^Add weight_v2 and fill it/],
    ]) {
      const texts = projectTexts({ migrations: [BASES.postgres, sql], pipeline });
      assert.equal((await fixed(texts))[PENDING], sql);
      assert.deepEqual(
        (await alarmsIn(await afterFix(texts, title))).map(({ message }) => message),
        [],
      );
    }
  });
});
