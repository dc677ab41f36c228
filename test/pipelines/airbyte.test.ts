import { cases, QUIET, SQLSERVER_VAN } from "./support";

const AIRBYTE = { tool: "airbyte", warehouse: "bigquery", cursor: "updated_at" };
const [ADD, DROP, RENAME] = [
  "ALTER TABLE van ADD zone text DEFAULT 'n'",
  "ALTER TABLE van DROP bay",
  "ALTER TABLE van RENAME bay TO slot",
];
const REKEY = "ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)";
const mode = (schemaChanges) => ({ with: { schemaChanges } });

describe("Airbyte", () => {
  cases(AIRBYTE, [
    [ADD, "column-not-backfilled van.zone", { "van.zone": "fresh" }],
    [ADD, QUIET, { "van.zone": "filled" }, { with: { backfill: true } }],
    [ADD, QUIET, { "van.zone": "absent" }, mode("ignore")],
    [ADD, "pipeline-halts van.zone", {}, mode("disable_connection")],
    [DROP, "column-frozen van.bay", { "van.bay": "frozen" }],
    [DROP, "column-frozen van.bay", { "van.bay": "empty" }, { with: { sync: "full" } }],
    [DROP, "copy-dropped van.bay", { "VAN.BAY": "absent" }, { with: { warehouse: "snowflake" }, says: /4\.0\.47/ }],
    [DROP, "copy-dropped van.bay", {}, { with: { warehouse: "snowflake", version: "4.0.9" } }],
    [DROP, "column-frozen van.bay", { "VAN.BAY": "frozen" }, { with: { warehouse: "snowflake", version: "4.0.47" } }],
    [DROP, "copy-dropped van.bay", {}, { with: { warehouse: "clickhouse", version: "9" } }],
    [RENAME, "column-split van.bay", { "van.bay": "frozen", "van.slot": "fresh" }],
    [RENAME, "copy-dropped van.bay", { "van.bay": "absent", "van.slot": "fresh" }, { with: { warehouse: "postgres" } }],
    [RENAME, "column-frozen van.bay", { "van.slot": "absent" }, mode("ignore")],
    [
      "ALTER TABLE van ALTER bay TYPE bigint, ALTER plate TYPE text, ALTER fee TYPE numeric(12,4)",
      QUIET,
      {},
      mode("disable_connection"),
    ],
    ["ALTER TABLE van ALTER bay TYPE text", QUIET],
    ["ALTER TABLE van ALTER fee TYPE float", QUIET],
    ["ALTER TABLE van ALTER plate TYPE int USING 0", "fails-on-value van.plate"],
    [
      "ALTER TABLE van ALTER plate TYPE int USING 0",
      "values-lost van.plate",
      {},
      { with: { directLoad: false }, says: /_airbyte_meta/ },
    ],
    ["ALTER TABLE van ALTER plate DROP NOT NULL", QUIET],
    ["ALTER TABLE van DROP updated_at", "pipeline-halts van.updated_at"],
    ["ALTER TABLE van RENAME updated_at TO seen_at", "pipeline-halts van.updated_at", {}, mode("ignore")],
    ["ALTER TABLE van DROP updated_at", "column-frozen van.updated_at", {}, { with: { sync: "full" } }],
    ["ALTER TABLE van RENAME id TO code", "pipeline-halts van.id"],
    [REKEY, "pipeline-halts van"],
    [REKEY, QUIET, {}, { with: { deduplicate: false } }],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "absent" }],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "live" }, mode("propagate_fully")],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "live" }, { with: { tables: ["van", "depot"] } }],
    ["DROP TABLE van", "table-frozen van", { van: "frozen" }],
    ["ALTER TABLE van RENAME TO truck", "table-frozen van", { van: "frozen", truck: "absent" }],
    ["TRUNCATE van", "update-missed van"],
    ["UPDATE van SET bay = 1", "update-missed van.bay"],
    ["SELECT 1", QUIET, { "van.bay_hashed": "filled", "van.bay": "absent" }, { with: { hash: ["van.bay"] } }],
  ]);

  describe("from the log", () => {
    cases({ tool: "airbyte", warehouse: "bigquery" }, [
      ["UPDATE van SET bay = 1; DELETE FROM van", QUIET],
      ["TRUNCATE van", "update-missed van"],
      ["ALTER TABLE van ADD zone int", QUIET],
      [
        "ALTER TABLE van ADD zone int",
        "values-lost van.zone",
        {},
        { dialect: "sqlserver", applied: SQLSERVER_VAN, with: { sync: "incremental" } },
      ],
      [
        "ALTER TABLE van ADD zone int",
        QUIET,
        {},
        { dialect: "sqlserver", applied: SQLSERVER_VAN, with: { replicationMethod: "cursor" } },
      ],
    ]);
  });
});

describe("Airbyte, on a new SQL Server column with a default", () => {
  cases(
    { tool: "airbyte", warehouse: "bigquery", replicationMethod: "cursor", sync: "incremental", cursor: "updated_at" },
    [
      ["ALTER TABLE van ADD zone int NULL DEFAULT 1 WITH VALUES", "column-not-backfilled van.zone"],
      ["ALTER TABLE van ADD zone int CONSTRAINT first_zone DEFAULT 1 WITH VALUES", "column-not-backfilled van.zone"],
      ["ALTER TABLE van ADD zone int NOT NULL DEFAULT 1", "column-not-backfilled van.zone"],
      ["ALTER TABLE van ADD zone int NULL DEFAULT 1", QUIET],
      ["ALTER TABLE van ADD zone int NULL DEFAULT NULL WITH VALUES", QUIET],
      ["ALTER TABLE van ADD zone int; ALTER TABLE van ADD DEFAULT 1 FOR zone WITH VALUES", QUIET],
    ],
    { dialect: "sqlserver", applied: SQLSERVER_VAN },
  );
});
