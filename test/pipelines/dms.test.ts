import { cases, QUIET, SQLSERVER_VAN } from "./support";

const MYSQL = { dialect: "mysql" };
const SQLSERVER = { dialect: "sqlserver", applied: SQLSERVER_VAN };
const rule = (type, action, table, more = {}) => ({
  "rule-type": type,
  "rule-action": action,
  "object-locator": { "schema-name": "public", "table-name": table },
  ...more,
});
const mappings = (...rules) => ({
  with: { tableMappings: "map.json" },
  files: { "map.json": JSON.stringify({ rules }) },
});

describe("DMS", () => {
  cases({ tool: "dms", warehouse: "postgres" }, [
    ["ALTER TABLE van ADD zone int DEFAULT 1", QUIET, { "van.zone": "fresh" }],
    ["DO $$ BEGIN ALTER TABLE van ADD zone int; END $$", "values-lost van.zone", { "van.zone": "absent" }],
    ["ALTER TABLE van DROP bay", "copy-dropped van.bay", { "van.bay": "absent" }],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", {}, { with: { handleAltered: false } }],
    ["ALTER TABLE van RENAME id TO code", QUIET, { "van.id": "absent", "van.code": "filled" }],
    ["ALTER TABLE van ALTER bay TYPE text", QUIET],
    ["ALTER TABLE van ALTER bay TYPE bigint", "values-lost van.bay", {}, { with: { warehouse: "redshift" } }],
    ["ALTER TABLE van ALTER plate DROP NOT NULL", "values-lost van.plate"],
    ["ALTER TABLE van ALTER bay SET NOT NULL", QUIET],
    ["ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)", "table-frozen van", { van: "frozen" }],
    ["ALTER TABLE van DROP PRIMARY KEY, ADD PRIMARY KEY (plate)", QUIET, { van: "live" }, MYSQL],
    [
      "UPDATE log SET line = ''; DELETE FROM log",
      ["update-missed log.line", "update-missed log"],
      {},
      { applied: "CREATE TABLE log (line text)" },
    ],
    ["UPDATE van SET bay = 1; DELETE FROM van", QUIET],
    ["CREATE TABLE depot (id int); ALTER TABLE depot ADD PRIMARY KEY (id)", QUIET, { depot: "live" }],
    ["CREATE TABLE depot (id int)", "update-missed depot", { depot: "live" }],
    ["DO $$ BEGIN CREATE TABLE depot (id int); END $$", "values-lost depot", {}, { says: /depot is not copied/ }],
    [
      "DO $$ BEGIN CREATE TABLE trip_1 (id int); ALTER TABLE trip ATTACH PARTITION trip_1 DEFAULT; END $$",
      QUIET,
      { trip_1: "absent" },
      { applied: "CREATE TABLE trip (id int) PARTITION BY LIST (id)" },
    ],
    ["DROP TABLE van; CREATE TABLE van (id int PRIMARY KEY)", "copy-dropped van", { van: "live, empty" }],
    ["DROP TABLE van", "copy-dropped van", { van: "absent" }],
    ["DROP TABLE van", "table-frozen van", { van: "frozen" }, MYSQL],
    ["DROP TABLE van", "table-frozen van", {}, { with: { warehouse: "mysql" } }],
    ["ALTER TABLE van RENAME TO truck", QUIET, { van: "absent", truck: "live" }],
    ["RENAME TABLE van TO truck", "table-frozen van", { van: "frozen" }, MYSQL],
    ["TRUNCATE van", "update-missed van"],
    ["TRUNCATE van", QUIET, { van: "live, empty" }, MYSQL],
    ["TRUNCATE TABLE van", "update-missed van", {}, { ...SQLSERVER, with: { handleTruncated: false } }],
    ["ALTER TABLE van DROP bay", "copy-dropped van.bay", {}, mappings(rule("selection", "include", "v%"))],
    ["ALTER TABLE van DROP bay", QUIET, {}, mappings(rule("selection", "include", "V%"))],
    [
      "ALTER TABLE van DROP bay",
      QUIET,
      {},
      mappings(rule("selection", "include", "%"), rule("selection", "exclude", "van")),
    ],
    [
      "SELECT 1",
      QUIET,
      { "raw_van.BAY": "filled" },
      mappings(
        rule("transformation", "add-prefix", "%", { "rule-target": "table", value: "raw_" }),
        rule("transformation", "convert-uppercase", "%", { "rule-target": "column" }),
      ),
    ],
  ]);
});
