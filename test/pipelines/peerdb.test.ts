import { cases, QUIET, VAN } from "./support";

const CLICKHOUSE = { with: { warehouse: "clickhouse" } };
const metadata = (binlogRowMetadata) => ({ dialect: "mysql", with: { binlogRowMetadata } });

describe("PeerDB", () => {
  cases({ tool: "peerdb", warehouse: "snowflake" }, [
    ['ALTER TABLE van ADD zone text, ADD "maxKg" int', QUIET, { "VAN.ZONE": "fresh", "VAN.maxKg": "fresh" }],
    ["ALTER TABLE van ADD luck float DEFAULT random()", "column-not-backfilled van.luck", {}, CLICKHOUSE],
    ["ALTER TABLE van ALTER bay TYPE bigint, ALTER plate TYPE text", QUIET],
    ["ALTER TABLE van ALTER bay TYPE bigint", "fails-on-value van.bay", {}, CLICKHOUSE],
    ["ALTER TABLE van ALTER fee TYPE numeric(12,2)", "values-lost van.fee", {}, { says: /becomes NULL/ }],
    ["ALTER TABLE van ALTER bay TYPE text", "fails-on-value van.bay"],
    ["ALTER TABLE van ALTER plate DROP NOT NULL", QUIET],
    ["ALTER TABLE van ALTER plate DROP NOT NULL", "fails-on-value van.plate", {}, { with: { nullable: true } }],
    ["ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)", "key-mismatch van"],
    ["CREATE TABLE depot (id int)", QUIET, { DEPOT: "absent" }],
    ["DROP TABLE van", "table-frozen van"],
    ["ALTER TABLE van RENAME TO truck", QUIET, { VAN: "live", TRUCK: "absent" }, { with: { tables: ["van"] } }],
    [
      "ALTER TABLE truck DROP bay",
      "column-frozen truck.bay",
      { "VAN.BAY": "frozen" },
      { applied: [VAN, "ALTER TABLE van RENAME TO truck"] },
    ],
    ["RENAME TABLE van TO truck", "table-frozen van", {}, { dialect: "mysql" }],
    ["TRUNCATE van", "update-missed van"],
    ["ALTER TABLE van ADD zone int FIRST", QUIET, {}, metadata(true)],
    ["ALTER TABLE van ADD zone int FIRST", "pipeline-fails van.zone", {}, metadata(false)],
    ["ALTER TABLE van ADD zone int", QUIET, {}, metadata(false)],
    ["ALTER TABLE van DROP bay", "pipeline-fails van.bay", {}, metadata(false)],
  ]);
});
