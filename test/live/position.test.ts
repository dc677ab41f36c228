import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { fixAll } from "../../server/src/analysis/fix-all";
import { readConnections } from "../../server/src/workspace/connections";
import { migrationId } from "../support/replay";
import { query, withDatabase } from "../support/servers";
import {
  configuration,
  findingsAfter,
  liveFindings,
  liveFindingsOf,
  migrationFiles,
  SERVERS,
  summary,
  withParts,
  withWorkspace,
} from "./support";

const STEPS = [
  "CREATE TABLE bin (id int PRIMARY KEY);",
  "ALTER TABLE bin ADD size int;",
  "\nALTER TABLE bin\n  ADD label int;",
];
const placed = (findings) =>
  findings.map((finding) => `${summary(finding)} at ${finding.at.replace(/^schema-drift.yaml.*/, "the connection")}`);

describe("a database's bookkeeping", () => {
  const checksum = (sql) => createHash("sha256").update(sql).digest("hex");
  /** Each runner's files for STEPS, and its table with a row for each of `versions`. */
  const RUNNERS = {
    goose: {
      files: Object.fromEntries(STEPS.map((sql, at) => [`db/${(at + 1) * 10}_x.sql`, `-- +goose Up\n${sql}`])),
      ledger: (versions) =>
        `CREATE TABLE goose_db_version (id int, version_id bigint, is_applied boolean, tstamp date); INSERT INTO goose_db_version VALUES ${[0, ...versions].map((version, id) => `(${id}, ${version}, true, NULL)`)};`,
    },
    "golang-migrate": {
      files: Object.fromEntries(STEPS.map((sql, at) => [`db/${(at + 1) * 10}_x.up.sql`, sql])),
      ledger: ([version, dirty]) =>
        `CREATE TABLE schema_migrations (version bigint, dirty boolean); INSERT INTO schema_migrations VALUES (${version}, ${dirty});`,
    },
    prisma: {
      files: Object.fromEntries(STEPS.map((sql, at) => [`db/${at + 1}_x/migration.sql`, sql])),
      ledger: (rows) =>
        `CREATE TABLE _prisma_migrations (id int, checksum text, migration_name text, started_at date, finished_at date, rolled_back_at date); INSERT INTO _prisma_migrations VALUES ${rows.map(([version, sql]) => `(${version}, '${checksum(sql)}', '${version}_x', '2030-01-01', '2030-01-01', NULL)`)};`,
    },
  };
  const [first, second, third] = STEPS;
  const LATER = "ALTER TABLE bin ADD later int;";

  // prettier-ignore
  const CASES = [
    ["compares with the replay at the database's own point", "goose", [first], [10], []],
    ["is not misled by a database that has run the pending file", "goose", STEPS, [10, 20, 30], []],
    ["reports a file that the runner will refuse for being late", "goose", [first, third], [10, 30], ["error migration-skipped at db/20_x.sql:1"]],
    ["only mentions one that the runner will still run", "prisma", [first, third], [[1, first], [3, third]], ["info migration-skipped at db/2_x/migration.sql:1"]],
    ["puts what a skipped file should have made on that file", "golang-migrate", [first, third], [30, false], ["warning schema-drift bin.size at db/20_x.up.sql:1"]],
    ["reports a failed file, and not what it left half done", "golang-migrate", [first, second], [20, true], ["error migration-failed at db/20_x.up.sql:1"]],
    ["reports an edited file", "prisma", STEPS, [[1, first], [2, `${second} -- before`], [3, third]], ["warning checksum-mismatch at db/2_x/migration.sql:1"]],
    ["says once that the branch is behind", "goose", [first, second, LATER, "CREATE TABLE rack (id int)"], [10, 20, 40, 50], ["info branch-behind at the connection"]],
    ["reports a file that the folder has lost", "goose", [...STEPS, LATER], [10, 15, 20, 30], ["warning migration-unknown at the connection", "warning schema-drift bin.later at db/10_x.sql:2"]],
    ["only mentions versions from before a squash", "goose", STEPS, [1, 2, 10, 20, 30], ["info migration-unknown at the connection"]],
    ["finds that a merged file will fail where it is not deployed yet", "goose", [first, second], [10], ["error fails-on-database bin.size at db/20_x.sql:2", "warning schema-drift bin.size at db/10_x.sql:2"]],
  ];
  for (const dialect of ["postgres", "mysql"])
    for (const [title, runner, ran, rows, expected] of CASES)
      it(`${title} (${dialect})`, async () => {
        const { files, ledger } = RUNNERS[runner];
        assert.deepEqual(
          placed(
            await findingsAfter(dialect, [...ran, ledger(rows)], { ...files, ...configuration({ dialect, runner }) }),
          ),
          expected,
        );
      });

  it("is reported when the role may not read it", () =>
    withDatabase("postgres", async (url) => {
      const [{ files, ledger }, role] = [RUNNERS.goose, `${new URL(url).pathname.slice(1)}_reader`];
      await query(
        url,
        `CREATE TYPE heat AS ENUM ('dry'); ${first} ALTER TABLE bin ADD h heat; ${second} ${ledger([10, 20])} CREATE USER ${role}; REVOKE ALL ON SCHEMA public FROM PUBLIC`,
      );
      const withType = {
        ...files,
        "db/10_x.sql": `-- +goose Up\nCREATE TYPE heat AS ENUM ('dry'); ${first} ALTER TABLE bin ADD h heat;`,
      };
      const environment = { STAGING_URL: withParts(url, { username: role }) };
      const findings = await liveFindings(
        { ...withType, ...configuration({ runner: "goose" }) },
        { environment },
      ).finally(() => query(url, `DROP USER ${role}`));
      assert.deepEqual(findings.map(summary), ["warning not-compared goose_db_version"]);
    }));

  it("gives way to --after", async () => {
    const { files, ledger } = RUNNERS.goose;
    const findings = await findingsAfter(
      "postgres",
      [first, ledger([10])],
      { ...files, ...configuration({ runner: "goose" }) },
      { after: "20_x.sql" },
    );
    assert.deepEqual(placed(findings), ["warning schema-drift bin.size at db/20_x.sql:2"]);
  });

  it("is looked for in the schema that the URL names, with the tables", () =>
    withDatabase("postgres", async (url) => {
      const { files, ledger } = RUNNERS.goose;
      await query(
        url,
        `CREATE TABLE other (id int); CREATE SCHEMA app; SET search_path = app; ${first} ${LATER} ${ledger([10])}`,
      );
      const findings = await liveFindings(
        { ...files, ...configuration({ runner: "goose" }) },
        { environment: { STAGING_URL: `${url}?schema=app` } },
      );
      assert.deepEqual(findings.map(summary), ["warning schema-drift bin.later"]);
    }));

  it("adds the undeployed files to the prediction of a pipeline that names the connection", () =>
    withDatabase("postgres", async (url) => {
      const { files, ledger } = RUNNERS.goose;
      await query(url, first + ledger([10]));
      const pipelines = { named: { tool: "pg-logical", connection: "staging" }, unnamed: { tool: "pg-logical" } };
      await withWorkspace(
        { ...files, ...configuration({ runner: "goose" }, pipelines) },
        { environment: { STAGING_URL: url } },
        async (workspace) => {
          await readConnections(workspace, {});
          const columns = (name) =>
            workspace.analysis
              .findings()
              .flatMap(({ pipeline, column }) => (pipeline === name && column ? column : []));
          assert.deepEqual([columns("named"), columns("unnamed")], [["size", "label"], ["label"]]);
        },
      );
    }));
});

describe("drift and pending migrations", () => {
  const BIN = "CREATE TABLE bin (id int PRIMARY KEY, size int);\nCREATE INDEX by_size ON bin (size);";
  const HOTFIX = "ALTER TABLE bin ADD label int";

  // prettier-ignore
  for (const [title, byHand, pending, expected] of [
    ["a file that repeats a hotfix will fail", HOTFIX, HOTFIX, ["error fails-on-database bin.label", "warning schema-drift bin.label"]],
    ["one that guards it resolves it", HOTFIX, "ALTER TABLE bin ADD IF NOT EXISTS label int", ["info schema-drift bin.label"]],
    ["unless the types differ", HOTFIX, "ALTER TABLE bin ADD IF NOT EXISTS label text", ["warning schema-drift bin.label"]],
    ["a rename carries the drift along", "ALTER TABLE bin ALTER size SET NOT NULL", "ALTER TABLE bin RENAME size TO volume; ALTER TABLE bin RENAME TO crate", ["warning schema-drift bin.size"]],
    ["dropping the table resolves all of it", HOTFIX, "DROP TABLE bin", ["info schema-drift bin.label"]],
    ["a renamed index is no drift, and still fails a drop", "ALTER INDEX by_size RENAME TO other", "DROP INDEX by_size", ["error fails-on-database"]],
    ["a view made by hand blocks a drop", "CREATE VIEW sizes AS SELECT size FROM bin", "ALTER TABLE bin DROP size", ["error fails-on-database bin.size", "warning schema-drift sizes"]],
    ["a file that fails everywhere is not blamed on the database", HOTFIX, "ALTER TABLE bin DROP nothing", ["warning schema-drift bin.label"]],
  ])
    it(title, async () => {
      const findings = await findingsAfter("postgres", [BIN, byHand], { ...migrationFiles([BIN, pending]), ...configuration() }, { after: migrationId(0) });
      assert.deepEqual(findings.map(summary), expected);
    });

  it("does not guess that the newest file is pending on a database that has run it", async () => {
    for (const ran of [STEPS.slice(0, 2), STEPS])
      assert.deepEqual(await findingsAfter("postgres", ran, { ...migrationFiles(STEPS), ...configuration() }), []);
  });

  it("places a difference on the clause that last defined the thing", async () => {
    const steps = [
      ...STEPS,
      "ALTER TABLE bin DROP size;\nCREATE INDEX by_label ON bin (label);\nCREATE TABLE old (id int);\nDROP TABLE old;",
    ];
    const byHand =
      "DROP INDEX by_label; ALTER TABLE bin ALTER label SET DEFAULT 1, ADD size int, ADD extra int; CREATE TABLE old (); CREATE TABLE new ()";
    const findings = await findingsAfter(
      "postgres",
      [...steps, byHand],
      { ...migrationFiles(steps), ...configuration() },
      { after: migrationId(3) },
    );
    assert.deepEqual(
      placed(findings).map((line) => line.replace("warning schema-drift ", "")),
      [
        "bin.label at db/003_step.sql:3",
        "bin.size at db/004_step.sql:1",
        "bin.extra at db/001_step.sql:1",
        "bin at db/004_step.sql:2",
        "old at db/004_step.sql:4",
        "new at the connection",
      ],
    );
  });

  it("leaves out ignored tables and those of the setup file", async () => {
    const host = "CREATE SCHEMA auth; CREATE TABLE auth.users (id int);";
    const files = {
      ...migrationFiles([BIN]),
      "host.sql": host,
      ...configuration({ setup: "host.sql", ignore: ["scratch_*"] }),
    };
    const byHand = "ALTER TABLE auth.users ADD mail text; CREATE TABLE auth.sessions (); CREATE TABLE scratch_1 ()";
    assert.deepEqual(await findingsAfter("postgres", [host, BIN, byHand], files, { after: migrationId(0) }), []);
  });

  it("says once that a database has none of the tables", async () => {
    const files = {
      ...migrationFiles([[..."abcd"].map((name) => `CREATE TABLE ${name} (id int);`).join("")]),
      ...configuration(),
    };
    const findings = await findingsAfter("postgres", [], files, { after: migrationId(0) });
    assert.match(findings.map(({ message }) => message).join("\n"), /^staging has none of the 4 tables.*$/);
  });

  it("follows each edit of a pending file, and of a job", () =>
    withDatabase("postgres", async (url) => {
      await query(url, BIN + HOTFIX);
      const job = (...columns) =>
        JSON.stringify({
          source: { options: { postgres: { newColumnAdditionStrategy: { haltJob: {} } } } },
          mappings: columns.map((column) => ({
            schema: "public",
            table: "bin",
            column,
            transformer: { config: { passthroughConfig: {} } },
          })),
        });
      const files = {
        ...migrationFiles([BIN, ""]),
        "job.json": job("id", "size"),
        ...configuration({}, { masked: { tool: "neosync", job: "job.json" } }),
      };
      await withWorkspace(files, { after: migrationId(0), environment: { STAGING_URL: url } }, async (workspace) => {
        await readConnections(workspace, {});
        const [halting] = liveFindingsOf(workspace);
        assert.deepEqual([summary(halting), halting.pipeline], ["error schema-drift bin.label", "masked"]);
        assert.match(halting.message, /Pipeline masked: .*halt/);
        const afterEdit = (file, text) => (workspace.setText(file, text), liveFindingsOf(workspace).map(summary));
        assert.deepEqual(afterEdit("job.json", job("id", "size", "label")), ["warning schema-drift bin.label"]);
        assert.deepEqual(afterEdit("db/002_step.sql", "ALTER TABLE bin ADD IF NOT EXISTS label int"), [
          "info schema-drift bin.label",
        ]);
        assert.deepEqual(afterEdit("db/002_step.sql", HOTFIX), [
          "error fails-on-database bin.label",
          "warning schema-drift bin.label",
        ]);
      });
    }));

  for (const dialect of SERVERS)
    it(`adopts changes made by hand as a migration that runs on both kinds of database (${dialect})`, () =>
      withDatabase(dialect, async (drifted) => {
        const byHand =
          "ALTER TABLE bin ADD label varchar(9) NOT NULL DEFAULT 'it''s'; CREATE INDEX by_label ON bin (label); CREATE TABLE rack (id int PRIMARY KEY, bin_id int, FOREIGN KEY (bin_id) REFERENCES bin (id), CHECK (id > 0));";
        await query(drifted, BIN + byHand);
        const files = { ...migrationFiles([BIN]), ...configuration({ dialect }) };
        const { edits, remaining } = await withWorkspace(
          files,
          { after: migrationId(0), environment: { STAGING_URL: drifted } },
          async (workspace) => {
            await readConnections(workspace, {});
            return fixAll(workspace.analysis);
          },
        );
        assert.deepEqual([edits.length, remaining.map(({ message }) => message)], [1, []]);
        const [{ file, text }] = edits;
        const [adopted, after] = [{ ...files, [file]: text }, file.slice("db/".length)];
        await query(drifted, text);
        assert.deepEqual(await liveFindings(adopted, { after, environment: { STAGING_URL: drifted } }), []);
        assert.deepEqual(await findingsAfter(dialect, [BIN, text], adopted, { after }), []);
      }));
});

describe("choosing connections", () => {
  const files = {
    ...migrationFiles(STEPS),
    "dump.sql": STEPS[0],
    ...configuration({ connections: { staging: "${env:STAGING_URL}", dump: "dump.sql" } }),
  };

  it("stops at a variable that is not set", () =>
    assert.rejects(liveFindings(files), /connection staging.*STAGING_URL is not set/));
  it("stops at a name that is not there", () =>
    assert.rejects(liveFindings(files, { connection: "stagin" }), /Did you mean staging/));
  for (const options of [{ offline: true }, { connection: "dump" }])
    it(`reads only the file with ${JSON.stringify(options)}`, async () =>
      assert.deepEqual((await liveFindings(files, options)).map(summary), ["warning schema-drift bin.size"]));
});
