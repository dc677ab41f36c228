import { cases, QUIET, VAN } from "./support";

const RETYPE = "ALTER TABLE van ALTER bay TYPE text";
const into = (warehouse) => ({ with: { warehouse } });
const LOG = { replicationMethod: "log" };

describe("Stitch", () => {
  cases({ tool: "stitch", warehouse: "bigquery" }, [
    ["ALTER TABLE van ADD zone int NOT NULL DEFAULT 1", "column-not-backfilled van.zone", { "van.zone": "fresh" }],
    ["ALTER TABLE van DROP plate", "column-frozen van.plate", { "van.plate": "frozen" }],
    ["ALTER TABLE van RENAME bay TO slot", "column-split van.bay", { "van.bay": "frozen", "van.slot": "fresh" }],
    ["ALTER TABLE van ALTER bay TYPE bigint, ALTER plate TYPE text, ALTER updated_at TYPE date", QUIET],
    ["ALTER TABLE van ALTER bay TYPE bigint", QUIET, { "van.bay": "filled" }, into("redshift")],
    [RETYPE, "column-split van.bay", { "van.bay": "frozen", "van.bay__st": "fresh" }],
    [RETYPE, "column-split van.bay", { "VAN.BAY": "frozen", "VAN.BAY__ST": "fresh" }, into("snowflake")],
    [
      RETYPE,
      "column-split van.bay",
      { "van.bay": "absent", "van.bay__it": "frozen", "van.bay__st": "fresh" },
      into("redshift"),
    ],
    [RETYPE, "column-split van.bay", { "van.bay__it": "frozen" }, { ...into("postgres"), says: /keeps the original/ }],
    ["ALTER TABLE van ALTER bay TYPE numeric", "column-split van.bay", { "van.bay__nu": "fresh" }],
    ["ALTER TABLE van ALTER bay TYPE numeric", "column-split van.bay", { "VAN.BAY__DE": "fresh" }, into("snowflake")],
    [
      "ALTER TABLE van ALTER fee TYPE bigint",
      "column-split van.fee",
      { "van.fee__de": "frozen", "van.fee__bi": "fresh" },
      into("redshift"),
    ],
    [
      "ALTER TABLE van ALTER bay TYPE real USING 0",
      "column-split van.bay",
      { "van.bay__st": "frozen", "van.bay__do": "fresh" },
      { ...into("redshift"), applied: [VAN, RETYPE] },
    ],
    ["ALTER TABLE van ALTER plate DROP NOT NULL", QUIET],
    ["ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)", "pipeline-fails van"],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "absent" }],
    ["ALTER TABLE van RENAME TO truck", "table-frozen van", { van: "frozen", truck: "absent" }],
    ["TRUNCATE van", "update-missed van"],
    ["ALTER TABLE van ADD zone int", "pipeline-fails van.zone", {}, { with: LOG, says: /Version 2/ }],
    [
      "ALTER TABLE van ADD zone int",
      "pipeline-fails van.zone",
      {},
      { with: { ...LOG, version: "2" }, dialect: "mysql" },
    ],
    ["ALTER TABLE van ADD zone int; UPDATE van SET zone = 1", QUIET, {}, { with: { ...LOG, version: "2" } }],
    ["ALTER TABLE van ADD zone int", QUIET, {}, { with: { ...LOG, overrides: { van: { sync: "full" } } } }],
  ]);
});
