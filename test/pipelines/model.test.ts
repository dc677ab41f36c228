import assert from "node:assert/strict";
import { InputError } from "../../server/src/text/input-error";
import { replayTexts } from "../support/replay";
import { alarmsOf, cases, inputFor, predict, QUIET, toolOf, VAN } from "./support";

const POLLING = { tool: "whaly", warehouse: "bigquery" };
const LOG = { tool: "peerdb", warehouse: "bigquery" };
const DROP = "ALTER TABLE van DROP bay";
const TWO = `${VAN} CREATE TABLE depot (id int, town text);`;

describe("the model of a destination", () => {
  describe("a polling tool sees the net effect", () => {
    cases(POLLING, [
      [["ALTER TABLE van ADD zone int DEFAULT 1", "ALTER TABLE van DROP zone"], QUIET, { "van.zone": "absent" }],
      ["ALTER TABLE van RENAME bay TO x; ALTER TABLE van RENAME x TO bay", QUIET, { "van.x": "absent" }],
      ["ALTER TABLE van RENAME TO x; ALTER TABLE x RENAME TO van", QUIET, { x: "absent" }],
      [
        "ALTER TABLE van RENAME bay TO x; ALTER TABLE van RENAME x TO y; ALTER TABLE van ALTER y TYPE text",
        "column-split van.bay",
        { "van.y": "fresh", "van.y_STRING": "absent" },
      ],
      [
        "ALTER TABLE van ADD x text; UPDATE van SET x = fee; ALTER TABLE van DROP fee; ALTER TABLE van RENAME x TO fee",
        "column-split van.fee",
        { "van.fee": "frozen", "van.fee_STRING": "fresh", "van.x": "absent" },
      ],
      [`${DROP}; ALTER TABLE van ADD bay int`, "update-missed van.bay", { "van.bay": "filled" }],
      ["ALTER TABLE van ADD bay int", QUIET, { "van.bay": "filled" }, { applied: [VAN, DROP] }],
      ["ALTER TABLE van ADD zone int; ALTER TABLE van ALTER zone SET DEFAULT 1", QUIET],
      [
        "ALTER TABLE van ADD zone int DEFAULT 1; ALTER TABLE van ALTER zone DROP DEFAULT",
        "column-not-backfilled van.zone",
      ],
      ["ALTER TABLE van ADD zone int NOT NULL", "column-not-backfilled van.zone", {}, { dialect: "mysql" }],
    ]);
  });

  describe("a log reader sees every statement", () => {
    cases(LOG, [
      ["ALTER TABLE van ADD zone int; ALTER TABLE van DROP zone", QUIET, { "van.zone": "empty" }],
      ["ALTER TABLE van ADD x int; ALTER TABLE van RENAME x TO y", QUIET, { "van.y": "fresh" }],
      ["ALTER TABLE van ADD zone int; UPDATE van SET zone = 1 WHERE id > 0", QUIET, { "van.zone": "filled" }],
      [`${DROP}; ALTER TABLE van ADD bay int`, "update-missed van.bay"],
    ]);
  });

  describe("an update and the cursor", () => {
    const trigger = (body, events = "UPDATE") =>
      `${VAN} CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${body}; RETURN NEW; END $$;
       CREATE TRIGGER touch BEFORE ${events} ON van FOR EACH ROW EXECUTE FUNCTION touch();`;
    const UPDATE = "UPDATE van SET bay = 1";
    cases({ ...POLLING, cursor: "updated_at" }, [
      [UPDATE, "update-missed van.bay", { "van.bay": "filled" }, { says: /leaves updated_at alone/ }],
      [`${UPDATE}, updated_at = now()`, QUIET],
      [`${UPDATE}, updated_at = now()`, QUIET, {}, { with: { cursor: undefined } }],
      [`${UPDATE}; UPDATE van SET updated_at = now()`, QUIET],
      [`UPDATE van SET updated_at = now(); ${UPDATE}`, QUIET],
      [`${UPDATE}; ${DROP}`, "column-frozen van.bay"],
      ["ALTER TABLE van ADD zone int DEFAULT 1; UPDATE van SET updated_at = now()", QUIET, { "van.zone": "filled" }],
      [UPDATE, QUIET, {}, { applied: trigger("NEW.updated_at := now()") }],
      [UPDATE, "update-missed van.bay", {}, { applied: trigger("NEW.fee := 0") }],
      [UPDATE, "update-missed van.bay", {}, { applied: trigger("NEW.updated_at := now()", "INSERT") }],
      [UPDATE, "update-missed van.bay", {}, { applied: trigger("NEW.updated_at := now()", "UPDATE OF fee") }],
      [
        `ALTER TABLE van DISABLE TRIGGER touch; ${UPDATE}`,
        "update-missed van.bay",
        {},
        { applied: trigger("NEW.updated_at := now()") },
      ],
      [
        UPDATE,
        QUIET,
        {},
        { dialect: "mysql", applied: VAN.replace("timestamp(6)", "timestamp ON UPDATE CURRENT_TIMESTAMP") },
      ],
      [UPDATE, QUIET, {}, { dialect: "sqlserver", applied: VAN.replace("timestamp(6)", "rowversion") }],
      [
        UPDATE,
        "update-missed van.bay",
        {},
        { dialect: "sqlserver", applied: VAN.replace("timestamp(6)", "datetime2") },
      ],
      ["UPDATE depot SET town = ''", QUIET, {}, { applied: TWO, says: /cannot tell/ }],
    ]);
  });

  describe("what stays quiet", () => {
    const PARTS =
      "CREATE TABLE trip (id int, km int) PARTITION BY RANGE (id); CREATE TABLE trip_1 PARTITION OF trip FOR VALUES FROM (0) TO (9)";
    for (const pipeline of [POLLING, LOG])
      cases(pipeline, [
        ["SELECT 1", QUIET, { "van.bay": "frozen" }, { applied: [VAN, DROP] }],
        [
          "CREATE TABLE x (id int PRIMARY KEY, n int); ALTER TABLE x RENAME id TO code; UPDATE x SET n = 1; TRUNCATE x; ALTER TABLE x RENAME TO y",
          QUIET,
          { x: "absent" },
        ],
        [
          "DROP VIEW v; CREATE TEMP TABLE t (id int); DROP TABLE schema_migrations",
          QUIET,
          { v: "absent", t: "absent" },
          { applied: `${VAN} CREATE VIEW v AS SELECT 1; CREATE TABLE schema_migrations (v int)` },
        ],
        [`DO $$ BEGIN IF (SELECT count(*) FROM van) > 0 THEN ${DROP}; END IF; END $$; ALTER TABLE van DROP fee`, QUIET],
        ["ALTER TABLE trip DROP km", "column-frozen trip.km", { trip_1: "absent" }, { applied: PARTS }],
        [
          "ALTER TABLE depot DROP town",
          "column-frozen depot.town",
          {},
          { applied: [VAN, "CREATE TABLE depot (id int, town text)"] },
        ],
        [
          "ALTER TABLE trip_1 ADD stops int",
          QUIET,
          { trip_1: "live" },
          { applied: [PARTS, "ALTER TABLE trip DETACH PARTITION trip_1"] },
        ],
        [
          "DROP TABLE van; CREATE TABLE van (code text PRIMARY KEY)",
          "update-missed van",
          { "van.code": "fresh", "van.bay": "frozen" },
        ],
        [[VAN, DROP], QUIET, { "van.bay": "absent" }, { applied: [] }],
      ]);
  });

  describe("settings", () => {
    const BILLING = `${VAN} CREATE SCHEMA billing; CREATE TABLE billing.van (bay int);`;
    const BOTH_DROPPED = [TWO, `${DROP}; ALTER TABLE depot DROP town`];
    cases(POLLING, [
      [DROP, QUIET, { van: "absent" }, { applied: TWO, with: { tables: ["depot"] } }],
      [DROP, QUIET, {}, { applied: BILLING, with: { tables: ["billing.*"] } }],
      [
        "ALTER TABLE billing.van DROP bay",
        "column-frozen van.bay",
        {},
        { applied: BILLING, with: { tables: ["billing.*"] } },
      ],
      [DROP, "column-frozen van.bay", {}, { dialect: "mysql", database: "fleet", with: { tables: ["Fleet.van"] } }],
      [
        "ALTER TABLE van RENAME TO truck",
        "table-frozen van",
        { truck: "absent" },
        { with: { tables: ["van"] }, says: /does not copy/ },
      ],
      ["SELECT 1", "unmatched-setting", {}, { with: { tables: ["vann"] }, says: /Did you mean van/ }],
      ["CREATE TABLE depot (id int)", QUIET, {}, { with: { tables: ["depot"] } }],
      ["SELECT 1", "unmatched-setting", {}, { with: { overrides: { lorry: { sync: "full", cursor: "id" } } } }],
      ["SELECT 1", "unmatched-setting", {}, { with: { cursor: "update_at" }, says: /Did you mean updated_at/ }],
      ["SELECT 1", "unmatched-setting", {}, { applied: TWO, with: { overrides: { depot: { cursor: "bay" } } } }],
      [
        "TRUNCATE van, depot",
        "update-missed depot",
        {},
        { applied: TWO, with: { overrides: { van: { sync: "full" }, "*": { sync: "incremental" } } } },
      ],
      [
        "SELECT 1",
        QUIET,
        { "van.bay": "absent", "depot.town": "absent" },
        { applied: BOTH_DROPPED, with: { since: "002_step.sql" } },
      ],
      [
        "SELECT 1",
        QUIET,
        { "van.bay": "absent", "depot.town": "frozen" },
        { applied: BOTH_DROPPED, with: { overrides: { van: { since: "002_step.sql" } } } },
      ],
      [
        "SELECT 1",
        QUIET,
        { "van.bay": "frozen", "depot.town": "absent" },
        { applied: BOTH_DROPPED, with: { since: "002_step.sql", overrides: { van: { since: "001_step.sql" } } } },
      ],
      [
        [DROP, "ALTER TABLE van DROP fee"],
        "column-frozen van.fee",
        { "van.bay": "absent" },
        { with: { since: "002_step.sql" } },
      ],
      ["SELECT 1", QUIET, {}, { with: { warehouse: "duckdb" }, says: /not known to load DuckDB/ }],
      ["SELECT 1", QUIET, {}, { with: { tool: "peerdb", sync: "full" }, says: /no effect/ }],
    ]);

    it("refuses a since that names no migration", async () => {
      await assert.rejects(
        predict({ ...POLLING, since: "001_stop.sql" }, DROP),
        (error) => error instanceof InputError && /Did you mean 001_step/.test(error.message),
      );
    });
  });

  describe("a real destination", () => {
    const real = (columns, name = "van") => ({
      observed: [
        {
          schema: "public",
          name,
          columns: columns.split(", ").map((text) => ({ name: text.split(" ")[0], type: text.split(" ")[1] })),
        },
      ],
    });
    const AS_TEXT = [VAN.replace("numeric(8,2)", "text")];
    cases(POLLING, [
      [
        "ALTER TABLE van DROP fee",
        "column-frozen van.fee",
        { "van.fee": "frozen" },
        { applied: AS_TEXT, ...real("id INT64, fee NUMERIC, fee_STRING STRING"), says: /fee_STRING/ },
      ],
      [
        "ALTER TABLE van ALTER id TYPE text",
        "column-split van.id",
        { "van.fee__STRING": "filled", "van.id__STRING": "fresh" },
        { applied: AS_TEXT, ...real("id INT64, fee NUMERIC, fee__STRING STRING") },
      ],
      ["ALTER TABLE van ALTER fee TYPE text", QUIET, { "van.old": "frozen" }, real("id INT64, fee STRING, old DATE")],
      [DROP, QUIET, {}, real("id INT64")],
    ]);
    cases({ tool: "pg-logical" }, [
      ["ALTER TABLE van ADD zone int", QUIET, { "van.zone": "fresh" }, real("id integer, zone integer")],
      ["ALTER TABLE van ADD zone bigint", "fails-on-value van.zone", {}, real("id integer, zone integer")],
      ["ALTER TABLE van ALTER bay TYPE bigint", QUIET, {}, real("id integer, bay bigint")],
      ["CREATE TABLE depot (id int PRIMARY KEY)", QUIET, { depot: "live" }, real("id integer", "depot")],
    ]);
  });

  it("offers to fill in a default only while old rows hold it", async () => {
    const ADD = "ALTER TABLE van ADD zone int NOT NULL DEFAULT 7;";
    const firstStep = async (sql) => alarmsOf(await predict(POLLING, sql))[0].remedies[0].steps[0].step.kind;
    const later = ["", "UPDATE van SET zone = 8", "ALTER TABLE van ALTER zone TYPE text"];
    assert.deepEqual(await Promise.all(later.map((sql) => firstStep(ADD + sql))), ["fillConstant", "manual", "manual"]);
  });

  it("puts a finding on its clause", async () => {
    const sql = "ALTER TABLE van ADD zone int, RENAME COLUMN bay TO slot, ADD more int";
    const [{ at }] = alarmsOf(await predict(POLLING, sql, { dialect: "mysql" }));
    assert.equal(sql.slice(at.start, at.end), "RENAME COLUMN bay TO slot");
  });

  it("plays the applied files once, however often it predicts", async () => {
    const history = await replayTexts("postgres", [VAN, DROP, "ALTER TABLE van DROP fee"], { applied: 2 });
    let reads = 0;
    const applied = history.applied.map((step) => ({
      ...step,
      get changes() {
        return (reads++, step.changes);
      },
    }));
    const input = inputFor({ ...history, applied }, POLLING);
    const first = toolOf(POLLING).predict(input);
    reads = 0;
    const second = toolOf(POLLING).predict({ ...input, history: { ...input.history } });
    assert.deepEqual([reads, second.before(), second.after()], [0, first.before(), first.after()]);
  });
});

describe("a pipeline that names no cursor", () => {
  cases(
    { tool: "whaly", warehouse: "bigquery" },
    [
      ["UPDATE stop SET bay = 1", "update-missed stop.bay"],
      ["UPDATE stop SET bay = 1, touched = now()", QUIET, {}, { says: /may move touched/ }],
      ["ALTER TABLE stop ADD left_at timestamp; UPDATE stop SET left_at = now()", "column-not-backfilled stop.left_at"],
    ],
    { applied: "CREATE TABLE stop (id int PRIMARY KEY, bay int, touched timestamp)" },
  );
});

describe("a text column that keeps its length", () => {
  cases(
    { tool: "pg-logical" },
    [
      ["ALTER TABLE tag ALTER code TYPE uuid USING code::uuid", QUIET],
      ["ALTER TABLE tag ALTER short TYPE smallint USING short::smallint", QUIET],
      ["ALTER TABLE tag ALTER short TYPE int USING short::int", "fails-on-value tag.short"],
    ],
    { applied: "CREATE TABLE tag (id int PRIMARY KEY, code varchar(36), short varchar(8))" },
  );
});

describe("a change that a later one makes harmless", () => {
  cases({ tool: "debezium", warehouse: "postgres", schemaEvolution: "basic" }, [
    ["TRUNCATE van; ALTER TABLE van DROP bay; DROP TABLE van", "table-frozen van"],
    ["ALTER TABLE van RENAME TO van_old; DROP TABLE van_old", "table-split van"],
    ["ALTER TABLE van ALTER plate DROP NOT NULL; ALTER TABLE van ALTER plate SET NOT NULL", QUIET],
    ["ALTER TABLE van ALTER bay TYPE bigint; ALTER TABLE van ALTER bay TYPE int", QUIET],
  ]);
});

describe("values that USING computes", () => {
  const CENTS = "ALTER TABLE van ALTER fee TYPE numeric(8,2) USING fee * 100";
  cases({ tool: "whaly", warehouse: "bigquery", cursor: "updated_at" }, [
    [CENTS, "update-missed van.fee", {}, { says: /USING/ }],
    [CENTS, "update-missed van.fee", {}, { with: { tool: "pg-logical", warehouse: undefined, cursor: undefined } }],
    ["ALTER TABLE van ALTER plate TYPE text USING upper(plate)", "update-missed van.plate"],
    [CENTS, QUIET, {}, { with: { sync: "full" } }],
    [`${CENTS}; UPDATE van SET updated_at = now()`, QUIET],
    ["ALTER TABLE van ALTER bay TYPE bigint USING bay::text::bigint", QUIET],
    ["ALTER TABLE van ALTER updated_at TYPE timestamptz USING updated_at AT TIME ZONE 'UTC'", QUIET],
    ["ALTER TABLE van ALTER fee TYPE int USING fee * 100", "column-split van.fee"],
  ]);
});
