import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { empty, folderOf, FORMATTED, journal, plan, runnerCalled } from "./folders";

const SQL = "SELECT 1;\n";
const digest = (algorithm, text) => createHash(algorithm).update(text).digest("hex");
const rowsOf = (columns, ...rows) =>
  rows.map((values) =>
    Object.fromEntries(
      columns.split(" ").map((column, at) => [column, values[at] === undefined ? null : String(values[at])]),
    ),
  );

/** Each migration's state in order, and then the versions that only the database has. */
function ledger(id, files, rows) {
  const [runner, folder] = [runnerCalled(id), folderOf(files)];
  const { migrations } = runner.list(folder, "postgres");
  const { records, unknownVersions } = runner.bookkeeping!.read(rows, migrations, folder);
  const states = migrations
    .map((migration) => records.get(migration.id))
    .map((record) => (record?.edited ? "edited" : (record?.status ?? "pending")));
  return [...states, ...unknownVersions.map((version) => `?${version}`)].join(" ");
}

const flyway = (...rows) => rowsOf("installed_rank version type success description", ...rows);
const VERSIONS = ["V1__a.sql", "V2__b.sql", "V3__c.sql"];
const PAIRS = ["01_a.up.sql", "02_b.up.sql", "03_c.up.sql"];
const NUMBERED = ["01_a.sql", "02_b.sql", "03_c.sql"];

describe("runners: bookkeeping", () => {
  const CASES = [
    [
      "flyway",
      "a failure, and a version that the folder lacks",
      VERSIONS,
      flyway([0, undefined, "SCHEMA", "t"], [1, "1.0", "SQL", "t"], [2, 2, "SQL", "f"], [3, 7, "SQL", 1]),
      "applied failed pending ?7",
    ],
    ["flyway", "a baseline", VERSIONS, flyway([1, 2, "BASELINE", "t"]), "applied applied pending"],
    [
      "flyway",
      "an undo, in the order of rank",
      VERSIONS,
      flyway([10, 2, "UNDO_SQL", "t"], [1, 1, "SQL", "t"], [9, 2, "SQL", "t"]),
      "applied pending pending",
    ],
    [
      "flyway",
      "files that a later baseline replaces",
      [...VERSIONS, "B2__all.sql"],
      flyway([1, 1, "SQL", "t"], [2, 2, "SQL", "t"]),
      "applied pending",
    ],
    [
      "flyway",
      "a repeatable and a callback",
      ["R__my_view.sql", "afterMigrate.sql"],
      flyway([1, undefined, "SQL", "t", "my view"]),
      "applied applied",
    ],
    ["golang-migrate", "a dirty version", PAIRS, rowsOf("version dirty", [2, "t"]), "applied failed pending"],
    [
      "golang-migrate",
      "a database that is ahead",
      PAIRS,
      rowsOf("version dirty", [4, 0]),
      "applied applied applied ?4",
    ],
    ["golang-migrate", "no row", PAIRS, [], "pending pending pending"],
    [
      "goose",
      "a logged rollback",
      NUMBERED,
      rowsOf("id version_id is_applied", [1, 0, "t"], [10, 2, "f"], [2, 1, "t"], [9, 2, "t"]),
      "applied pending pending",
    ],
    ["dbmate", "a skipped file", NUMBERED, rowsOf("version", ["01"], ["03"]), "applied pending applied"],
    ["sql-migrate", "file names", NUMBERED, rowsOf("id", ["02_b.sql"]), "pending applied pending"],
    [
      "prisma",
      "a retry and a failure",
      ["1_a/migration.sql", "2_b/migration.sql", "3_c/migration.sql"],
      rowsOf(
        "migration_name finished_at rolled_back_at",
        ["1_a", "now"],
        ["1_a", undefined, "then"],
        ["2_b"],
        ["3_c", undefined, "then"],
      ),
      "applied failed pending",
    ],
    [
      "drizzle",
      "an entry that was skipped",
      { ...empty("a.sql", "b.sql"), "meta/_journal.json": journal(["a", 4], ["b", 5]) },
      rowsOf("created_at", [5]),
      "pending applied",
    ],
    [
      "drizzle-v1",
      "rows with and without names",
      ["20250101000000_a/migration.sql", "20250202000000_b/migration.sql"],
      rowsOf("created_at name", [Date.UTC(2025, 0, 1)], [1, "20250202000000_b"]),
      "applied applied",
    ],
    [
      "diesel",
      "versions without dashes",
      ["2025-01-01-000000_a/up.sql"],
      rowsOf("version", ["20250101000000"]),
      "applied",
    ],
    ["sqlx", "a dirty version", NUMBERED, rowsOf("version success", [1, 1], [2, 0]), "applied failed pending"],
    [
      "atlas",
      "a baseline and a partial file",
      NUMBERED,
      rowsOf("version type applied total", [".atlas_cloud_identifier", 2, 0, 0], ["02", 1, 0, 0], ["03", 2, 1, 2]),
      "applied applied failed",
    ],
    [
      "atlas",
      "a checkpoint that it skipped",
      { ...empty("1_a.sql", "3_c.sql"), "2_cp.sql": "-- atlas:checkpoint\n" },
      rowsOf("version type applied total", [1, 2, 1, 1]),
      "applied pending",
    ],
    ["supabase", "versions", NUMBERED, rowsOf("version", ["01"]), "applied pending pending"],
    [
      "hasura",
      "its state, where false means applied",
      ["1_a/up.sql", "2_b/up.sql"],
      rowsOf("cli_state", ['{"migrations":{"db":{"1":false,"2":true}}}']),
      "applied failed",
    ],
    [
      "sqitch",
      "a rework, and another project",
      { ...empty("deploy/a.sql", "deploy/a@v1.sql"), "sqitch.plan": plan("a", "@v1", "a") },
      rowsOf("change project committed_at", ["a", "shop", 1], ["a", "other", 2]),
      "applied pending",
    ],
    ["node-pg-migrate", "names", ["1_a.sql", "2_b.js"], rowsOf("name", ["1_a"], ["2_b"]), "applied applied"],
    ["postgres-migrations", "its own first row", NUMBERED, rowsOf("id", [0], [1]), "applied pending pending"],
    ["pop", "versions", PAIRS, rowsOf("version", ["01"]), "applied pending pending"],
    ["morph", "names, whatever their numbers", PAIRS, rowsOf("version name", [9, "b"]), "pending applied pending"],
    ["tern", "a count", NUMBERED, rowsOf("version", [2]), "applied applied pending"],
    ["tern", "nothing yet", NUMBERED, rowsOf("version", [0]), "pending pending pending"],
    [
      "dbup",
      "resource names",
      ["v1/001_a.sql", "v2/001_a.sql"],
      rowsOf("scriptname", ["Shop.Scripts.v2.001_a.sql"]),
      "pending applied",
    ],
    [
      "liquibase",
      "class paths and logical paths",
      { "a.sql": `${FORMATTED}--changeset x:1\n`, "b.sql": `${FORMATTED}--changeset x:2\n`, "c.sql": FORMATTED },
      rowsOf("author id filename", ["x", 1, "classpath:app/db/a.sql"], ["x", 2, "logical"], ["x", 3, "d.sql"]),
      "applied applied pending ?d.sql::x:3",
    ],
  ];
  for (const [id, name, files, rows, expected] of CASES)
    it(`${id}: ${name}`, () => assert.equal(ledger(id, files, rows), expected));

  /** The runner, the file and its text, the row that the runner writes for it, and further files. */
  const CHECKSUMS = [
    ["flyway", "V1__a.sql", SQL, { installed_rank: "1", version: "1", success: "t", checksum: "78787420" }],
    [
      "prisma",
      "1_a/migration.sql",
      SQL,
      { migration_name: "1_a", finished_at: "now", checksum: digest("sha256", SQL) },
    ],
    [
      "prisma",
      "1_a/migration.sql",
      SQL,
      {
        migration_name: "1_a",
        finished_at: "now",
        checksum: [...createHash("sha256").update(SQL).digest()].map((byte) => byte.toString(16)).join(""),
      },
    ],
    [
      "drizzle",
      "a.sql",
      SQL,
      { created_at: "1", hash: digest("sha256", `\uFEFF${SQL}`) },
      { "meta/_journal.json": journal(["a", 1]) },
    ],
    ["sqlx", "1_a.sql", SQL, { version: "1", success: "t", checksum: digest("sha384", "SELECT 1;\r\n") }],
    [
      "sqlx",
      "1_a.sql",
      SQL,
      { version: "1", success: "t", checksum: digest("sha384", "SELECT1;") },
      { "/sqlx.toml": 'ignored-chars = [" ", "\\n", "\\r"]' },
    ],
    // Python's hash of bytes is the same SipHash-1-3 under PYTHONHASHSEED=0, and gave this value.
    ["refinery", "V1__a.sql", "SELECT 1;", { version: "1", checksum: "17487863982594259854" }],
    [
      "atlas",
      "1_a.sql",
      SQL,
      { version: "1", type: "2", applied: "1", total: "1", hash: "oHx7vmeRbxB72kdSGUkFhE08red3y82zeqcbzCxkGjo=" },
    ],
    [
      "sqitch",
      "deploy/a.sql",
      SQL,
      { change: "a", project: "shop", script_hash: digest("sha1", SQL) },
      { "sqitch.plan": plan("a") },
    ],
    [
      "graphile-migrate",
      "committed/000002.sql",
      `--! Previous: sha1:ab\n--! Hash: x\n\n${SQL}`,
      { filename: "000002.sql", hash: `sha1:${digest("sha1", `sha1:ab\n${SQL}`)}` },
    ],
    ["postgres-migrations", "1_a.sql", SQL, { id: "1", hash: digest("sha1", `1_a.sql${SQL}`) }],
    [
      "liquibase",
      "a.sql",
      `${FORMATTED}--changeset x:1\n${SQL}--rollback X;\n`,
      { author: "x", id: "1", filename: "a.sql", md5sum: `9:${digest("md5", `9:${digest("md5", "SELECT1;")}:`)}` },
    ],
  ];
  for (const [id, file, text, row, others] of CHECKSUMS)
    it(`${id}: its checksum tells an edit from another checkout`, () => {
      const states = [text, text.replaceAll("\n", "\r\n"), text.replace("SELECT 1", "SELECT 2")].map((form) =>
        ledger(id, { ...others, [file]: form }, [row]),
      );
      assert.deepEqual(states, ["applied", "applied", "edited"]);
    });
});
