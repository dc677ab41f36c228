import { cases, QUIET, VAN } from "./support";

const level = (reflectionLevel) => ({ with: { reflectionLevel } });

describe("dlt", () => {
  cases({ tool: "dlt", warehouse: "postgres", cursor: "updated_at" }, [
    ['ALTER TABLE van ADD "maxLoadKG" int, ADD "2nd" int', QUIET, { "van.max_load_kg": "fresh", "van._2nd": "fresh" }],
    ["ALTER TABLE van ADD zone int DEFAULT 1", "column-not-backfilled van.zone"],
    [
      "ALTER TABLE van ADD zone int; UPDATE van SET zone = 1; ALTER TABLE van ALTER zone SET NOT NULL",
      ["pipeline-fails van.zone", "column-not-backfilled van.zone"],
    ],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
    ["ALTER TABLE van DROP plate", "pipeline-fails van.plate"],
    [
      "ALTER TABLE van DROP bay",
      "column-frozen van.bay",
      {},
      { applied: [VAN, "ALTER TABLE van ALTER bay SET NOT NULL"] },
    ],
    [
      "ALTER TABLE van DROP plate",
      "column-frozen van.plate",
      {},
      { applied: [VAN, "ALTER TABLE van ALTER plate DROP NOT NULL"] },
    ],
    ["ALTER TABLE van RENAME bay TO slot", "column-split van.bay"],
    ["ALTER TABLE van RENAME plate TO tag", "pipeline-fails van.plate"],
    ["ALTER TABLE van ALTER plate TYPE varchar(99), ALTER bay TYPE bigint", QUIET],
    ["ALTER TABLE van ALTER fee TYPE numeric(10,4)", "values-lost van.fee"],
    ["ALTER TABLE van ALTER fee TYPE numeric(12,2)", "fails-on-value van.fee", {}, { with: { warehouse: "bigquery" } }],
    [
      "ALTER TABLE van ALTER fee TYPE numeric(9,2)",
      QUIET,
      {},
      { applied: [VAN, "ALTER TABLE van ALTER fee TYPE numeric(12,2)"] },
    ],
    [
      "ALTER TABLE van ALTER bay TYPE text",
      "fails-on-value van.bay",
      { "van.bay": "filled", "van.bay__v_text": "absent" },
    ],
    ["ALTER TABLE van ALTER plate TYPE int USING 0", QUIET],
    ["ALTER TABLE van ALTER bay TYPE text", "column-split van.bay", { "van.bay__v_text": "fresh" }, level("minimal")],
    ["ALTER TABLE van ALTER fee TYPE numeric(12,2)", QUIET, {}, level("minimal")],
    ["ALTER TABLE van ALTER bay SET NOT NULL, DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)", QUIET],
    ["ALTER TABLE van RENAME updated_at TO seen_at", "pipeline-fails van.updated_at"],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "live" }],
    ["DROP TABLE van", "table-frozen van"],
    ["DROP TABLE van", "pipeline-fails van", {}, { with: { tables: ["van"] } }],
    ["ALTER TABLE van RENAME TO truck", "pipeline-fails van", {}, { with: { tables: ["van"] } }],
    ["ALTER TABLE van RENAME TO truck", "table-frozen van", { truck: "live" }],
    ["TRUNCATE van", "update-missed van"],
    ["ALTER TABLE van ADD zone int", "pipeline-halts van.zone", {}, { with: { contractColumns: "freeze" } }],
    ["ALTER TABLE van ADD zone int", "values-lost van.zone", {}, { with: { contractColumns: "discard_row" } }],
    ["ALTER TABLE van ADD zone int", QUIET, { "van.zone": "absent" }, { with: { contractColumns: "discard_value" } }],
    ["CREATE TABLE depot (id int)", "pipeline-halts depot", {}, { with: { contractTables: "freeze" } }],
    [
      "ALTER TABLE van ALTER bay TYPE text",
      "pipeline-halts van.bay",
      {},
      { with: { reflectionLevel: "minimal", contractDataType: "freeze" } },
    ],
  ]);
});

describe("dlt, into an integer column", () => {
  cases({ tool: "dlt", warehouse: "postgres" }, [
    ["ALTER TABLE van ALTER bay TYPE numeric(12,2)", "values-lost van.bay", {}, { says: /rounded/ }],
    ["ALTER TABLE van ALTER bay TYPE bigint", QUIET, {}, { with: { reflectionLevel: "full_with_precision" } }],
    ["ALTER TABLE flag MODIFY up int", QUIET, {}, { dialect: "mysql", applied: "CREATE TABLE flag (up boolean)" }],
  ]);
});
