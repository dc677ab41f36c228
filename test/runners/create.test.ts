import assert from "node:assert/strict";
import fc from "fast-check";
import { RUNNERS } from "../../server/src/runners/registry";
import { filesInMemory } from "../../server/src/text/files";
import { withEdits } from "../support/analysis";
import { empty, FORMATTED, journal, plan, runnerCalled, textsOf, xmlChangelog } from "./folders";

const NEW = {
  name: "add_note",
  sql: "UP;",
  downSql: "DOWN;",
  dialect: "postgres" as const,
  now: new Date("2030-01-02T03:04:05Z"),
};
const folder = (texts) => ({ path: "db", files: filesInMemory(texts) });

/** Creates a migration, and requires that it is the last to run, that only its up part runs, and that nothing is overwritten. */
function extended(runner, texts, migration = NEW) {
  const edits = runner.create(folder(texts), migration);
  for (const { kind, file } of edits) assert.equal(kind === "create", !(file in texts), file);
  const after = withEdits(texts, edits);
  if (edits.length === 0) return after;
  const { migrations, problems } = runner.list(folder(after), "postgres");
  const last = migrations.at(-1);
  assert.equal(last.file, edits[0].file);
  assert.deepEqual(problems, runner.list(folder(texts), "postgres").problems);
  const up = runner.upSql?.(after[last.file], last, "postgres") ?? after[last.file];
  assert.ok(up.includes(migration.sql) && !up.includes("DOWN"), up);
  return after;
}

const CASES = [
  ["flyway", ["V9__a.sql"], "V10__add_note.sql"],
  ["flyway", ["2029/V1_4_09__a.sql"], "2029/V1_4_10__add_note.sql"],
  ["flyway", ["V20250101120000__a.sql"], "V20300102030405__add_note.sql"],
  ["flyway", ["V1__a.sql", "B4__all.sql"], "V5__add_note.sql"],
  ["refinery", ["U3__a.sql"], "V4__add_note.sql"],
  ["golang-migrate", ["000007_a.up.sql"], "000008_add_note.up.sql 000008_add_note.down.sql"],
  ["golang-migrate", ["1700000000_a.up.sql"], "1893553445_add_note.up.sql 1893553445_add_note.down.sql"],
  ["morph", ["000001_add_note.up.sql"], "000002_add_note_2.up.sql 000002_add_note_2.down.sql"],
  ["pop", ["20250101000000_a.postgres.up.sql"], "20300102030405_add_note.up.sql 20300102030405_add_note.down.sql"],
  ["goose", ["00041_a.sql"], "00042_add_note.sql"],
  ["goose", ["20400101000000_from_the_future.sql"], "20400101000001_add_note.sql"],
  ["dbmate", ["20250101000000_a.sql"], "20300102030405_add_note.sql"],
  ["dbmate", ["9_a.sql"], ""],
  ["sql-migrate", ["20250101000000-a.sql"], "20300102030405-add_note.sql"],
  ["prisma", ["0_init/migration.sql"], "20300102030405_add_note/migration.sql"],
  ["drizzle-v1", ["20250101000000_a/migration.sql"], "20300102030405_add_note/migration.sql"],
  ["diesel", ["2025-01-01-000000_a/up.sql"], "2030-01-02-030405_add_note/up.sql 2030-01-02-030405_add_note/down.sql"],
  ["sqlx", ["0001_a.sql"], "0002_add_note.sql"],
  ["sqlx", ["0001_a.up.sql"], "0002_add_note.up.sql 0002_add_note.down.sql"],
  ["hasura", ["1700000000000_a/up.sql"], "1893553445000_add_note/up.sql 1893553445000_add_note/down.sql"],
  ["supabase", ["20250101000000_a.sql"], "20300102030405_add_note.sql"],
  [
    "sqitch",
    { "sqitch.plan": plan("add_note").trimEnd(), "deploy/add_note.sql": "" },
    "deploy/add_note_2.sql revert/add_note_2.sql verify/add_note_2.sql",
  ],
  ["graphile-migrate", ["committed/000001.sql"], "current.sql"],
  ["graphile-migrate", ["current/10-a.sql"], "current/11-add_note.sql"],
  ["node-pg-migrate", ["1700000000000_a.sql"], "1893553445000_add-note.sql"],
  ["postgres-migrations", ["1-a.sql"], "2-add_note.sql"],
  ["tern", ["001_a.sql"], "002_add_note.sql"],
  ["dbup", ["Scripts/Script0007 - First.sql"], "Scripts/Script0008 - add_note.sql"],
  ["liquibase", { "01-a.sql": FORMATTED }, "02-add_note.sql"],
  [
    "liquibase",
    { "v1/01-a.sql": FORMATTED, "changelog.xml": xmlChangelog('<include file="v1/01-a.sql"/>') },
    "v1/02-add_note.sql",
  ],
  [
    "liquibase",
    { "1-a.sql": FORMATTED, "changelog.yaml": "databaseChangeLog:\r\n- include:\r\n    file: 1-a.sql" },
    "2-add_note.sql",
  ],
  [
    "liquibase",
    { "1-a.sql": FORMATTED, "changelog.json": '{"databaseChangeLog":[{"include":{"file":"1-a.sql"}}]}' },
    "2-add_note.sql",
  ],
  ["plain", ["009-a.sql"], "010-add_note.sql"],
  ["plain", ["1.9_a.sql"], "1.10_add_note.sql"],
  ["plain", ["2025-03-01_a.sql"], "2030-01-02_add_note.sql"],
];

describe("runners: a new migration", () => {
  for (const [id, files, names] of CASES)
    it(`${id}: ${names || "none"} after ${Array.isArray(files) ? files : Object.keys(files)}`, () => {
      const before = textsOf(files);
      const added = Object.keys(extended(runnerCalled(id), before)).filter((file) => !(file in before));
      assert.equal(added.map((file) => file.slice("db/".length)).join(" "), names);
    });

  it("atlas: writes the sum that Atlas writes", () => {
    const migration = { ...NEW, name: "a", sql: "SELECT 1;" };
    const sum = extended(
      runnerCalled("atlas"),
      textsOf({ "atlas.sum": "stale", "0_z.sql": "-- atlas:sum ignore\n" }),
      migration,
    )["db/atlas.sum"];
    assert.match(sum, /^h1:\S{44}\n1_a\.sql h1:\S{44}\n$/);
    const two = extended(runnerCalled("atlas"), textsOf({ "atlas.sum": "", "1_a.sql": "SELECT 1;\n" }))["db/atlas.sum"];
    assert.equal(two.split("\n")[1], "1_a.sql h1:oHx7vmeRbxB72kdSGUkFhE08red3y82zeqcbzCxkGjo=");
  });

  it("drizzle: appends to the journal, dated after every entry, and chains a snapshot", () => {
    const files = {
      ...empty("0000_a.sql"),
      "meta/_journal.json": journal(["0000_a", 9e12]).replaceAll("\n", "\r\n"),
      "meta/0000_snapshot.json": '{ "id": "first", "prevId": "none", "tables": {} }',
    };
    const after = extended(runnerCalled("drizzle"), textsOf(files));
    assert.equal(
      after["db/meta/_journal.json"],
      journal(["0000_a", 9e12], ["0001_add_note", 9e12 + 1]).replaceAll("\n", "\r\n"),
    );
    const { id, ...rest } = JSON.parse(after["db/meta/0001_snapshot.json"]);
    assert.match(id, /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    assert.deepEqual(rest, { prevId: "first", tables: {} });
  });

  it("goose: keeps a block in one statement", () => {
    const after = extended(runnerCalled("goose"), textsOf(["1_a.sql"]), { ...NEW, sql: "DO $$ BEGIN A; END $$;" });
    assert.match(after["db/2_add_note.sql"], /StatementBegin\nDO .*\n-- \+goose StatementEnd/);
  });

  it("goose: sends MySQL one statement at a time", () => {
    const after = extended(runnerCalled("goose"), textsOf(["1_a.sql"]), {
      ...NEW,
      dialect: "mysql",
      sql: "SET @s = 'begin';\nA;",
    });
    assert.doesNotMatch(after["db/2_add_note.sql"], /StatementBegin/);
  });

  it("sorts last whatever the clock says, again and again, for every runner", () => {
    const seeds = { drizzle: { "meta/_journal.json": journal() }, sqitch: { "sqitch.plan": plan() } };
    const step = fc.record({
      name: fc.constantFrom("a", "add_note", "zz"),
      now: fc.date({ min: new Date("2020-01-01"), max: new Date("2033-01-01"), noInvalidDate: true }),
    });
    fc.assert(
      fc.property(fc.constantFrom(...RUNNERS), fc.array(step, { minLength: 1, maxLength: 12 }), (runner, steps) => {
        const texts = steps.reduce(
          (before, next) => extended(runner, before, { ...NEW, ...next }),
          textsOf(seeds[runner.id] ?? {}),
        );
        assert.equal(Object.values(texts).join().split("UP;").length - 1, steps.length);
      }),
      { numRuns: 300 },
    );
  });
});
