import { cases, QUIET } from "./support";

const REKEY = "ALTER TABLE van DROP CONSTRAINT van_pkey";

describe("Datastream", () => {
  cases({ tool: "datastream" }, [
    ["ALTER TABLE van ADD zone int", QUIET, { "van.zone": "fresh", "van.datastream_metadata": "filled" }],
    ["ALTER TABLE van ADD zone int AFTER updated_at", QUIET, {}, { dialect: "mysql" }],
    ["ALTER TABLE van ADD zone int DEFAULT 1", "column-not-backfilled van.zone"],
    ["ALTER TABLE van ADD zone int DEFAULT 1; UPDATE van SET zone = 2", QUIET, { "van.zone": "filled" }],
    ["ALTER TABLE van ADD zone int DEFAULT 1; UPDATE van SET zone = 2 WHERE id = 1", "column-not-backfilled van.zone"],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", {}, { says: /wrong one/ }],
    ["ALTER TABLE van DROP updated_at", "column-frozen van.updated_at", {}, { says: /NULL\.$/ }],
    ["ALTER TABLE van RENAME bay TO slot", "column-split van.bay"],
    ["ALTER TABLE van ALTER bay TYPE text", "values-lost van.bay"],
    ["ALTER TABLE van ALTER bay TYPE bigint, ALTER plate TYPE text, ALTER plate DROP NOT NULL", QUIET],
    ["ALTER TABLE van ALTER updated_at TYPE timestamptz", QUIET, {}, { says: /cannot tell/ }],
    ["ALTER TABLE van MODIFY updated_at datetime(6)", "values-lost van.updated_at", {}, { dialect: "mysql" }],
    [
      "ALTER TABLE flag MODIFY raised int, MODIFY code varchar(9)",
      QUIET,
      {},
      { dialect: "mysql", applied: "CREATE TABLE flag (raised boolean, code varbinary(9))" },
    ],
    [REKEY, "pipeline-fails van"],
    [REKEY, QUIET, {}, { with: { writeMode: "append-only" } }],
    ['CREATE TABLE "a$b" (id int)', QUIET, { a_b: "live" }, { says: /append-only/ }],
    ["CREATE TABLE depot (id int)", QUIET, { public_depot: "live" }, { with: { singleDataset: true } }],
    ["CREATE TABLE depot (id float PRIMARY KEY)", "not-copied depot", { depot: "absent" }],
    ["DROP TABLE van", "table-frozen van"],
    ["ALTER TABLE van RENAME TO truck", QUIET, {}, { says: /does not document/ }],
    ["TRUNCATE van", "update-missed van"],
  ]);
});
