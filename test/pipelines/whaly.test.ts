import assert from "node:assert/strict";
import { alarmsOf, cases, predict, QUIET, VAN } from "./support";

const WHALY = { tool: "whaly", warehouse: "bigquery" };
const RETYPE = "ALTER TABLE van ALTER fee TYPE text";

describe("Whaly", () => {
  describe("an incremental table", () => {
    cases(WHALY, [
      [
        "ALTER TABLE van ADD zone text DEFAULT 'n'",
        "column-not-backfilled van.zone",
        { "van.zone": "fresh" },
        { says: /resync van in Whaly/ },
      ],
      ["ALTER TABLE van ADD zone text", QUIET, { "van.zone": "fresh" }],
      [
        RETYPE,
        "column-split van.fee",
        { "van.fee": "frozen", "van.fee_STRING": "fresh" },
        { says: /^Whaly will create van.fee_STRING; fee stops updating/ },
      ],
      [RETYPE, "column-split van.fee", { "van.fee__STRING": "fresh" }, { with: { typeSeparator: "__" } }],
      [
        RETYPE,
        "column-split van.fee",
        { "VAN.FEE_STRING": "fresh" },
        { with: { warehouse: "snowflake" }, says: /unconfirmed/ },
      ],
      ["ALTER TABLE van ALTER bay TYPE numeric", "column-split van.bay", { "van.bay_NUMERIC": "fresh" }],
      ["ALTER TABLE van ALTER bay TYPE bigint, ALTER plate TYPE text, ALTER updated_at TYPE timestamptz", QUIET],
      ["ALTER TABLE van ALTER fee TYPE double precision", QUIET],
      ["ALTER TABLE van ALTER fee TYPE numeric(60,20)", QUIET],
      ["ALTER TABLE van ALTER plate TYPE jsonb USING to_jsonb(plate)", QUIET],
      ["ALTER TABLE van ALTER updated_at TYPE date", QUIET, {}, { says: /does not document/ }],
      [
        "ALTER TABLE van ALTER fee TYPE int USING 0",
        "column-split van.fee",
        { "van.fee_STRING": "frozen", "van.fee_INTEGER": "fresh" },
        { applied: [VAN, RETYPE] },
      ],
      [
        "ALTER TABLE van ALTER fee TYPE numeric USING 0",
        "column-split van.fee",
        { "van.fee": "filled", "van.fee_STRING": "frozen", "van.fee_NUMERIC": "absent" },
        { applied: [VAN, RETYPE] },
      ],
      ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
      ["ALTER TABLE van RENAME bay TO slot", "column-split van.bay", { "van.bay": "frozen", "van.slot": "fresh" }],
      ['ALTER TABLE van RENAME bay TO "Bay"', QUIET, { "van.bay": "filled" }],
      ["ALTER TABLE van ALTER plate DROP NOT NULL, ALTER bay SET NOT NULL", QUIET],
      ["ALTER TABLE van DROP CONSTRAINT van_pkey", QUIET, {}, { says: /does not document/ }],
      ["CREATE TABLE depot (id int)", QUIET, { depot: "live" }],
      ["DROP TABLE van", "table-frozen van", { van: "frozen" }],
      ["ALTER TABLE van RENAME TO truck", "table-frozen van", { van: "frozen", truck: "live", "truck.bay": "filled" }],
      ["TRUNCATE van", "update-missed van", { van: "live" }],
      ["DELETE FROM van WHERE bay = 1", "update-missed van"],
    ]);
  });

  describe("a full table", () => {
    cases({ ...WHALY, sync: "full" }, [
      ["ALTER TABLE van ADD zone text DEFAULT 'n'", QUIET, { "van.zone": "filled" }],
      ["ALTER TABLE van ADD zone text; UPDATE van SET zone = 'n'", QUIET, { "van.zone": "filled" }],
      [RETYPE, "column-split van.fee", { "van.fee": "frozen", "van.fee_STRING": "filled" }, { says: /SDK empties/ }],
      ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
      ["DELETE FROM van; UPDATE van SET bay = 1", QUIET],
      ["TRUNCATE van", QUIET, { van: "live, empty" }],
    ]);
  });

  it("makes names safe, and numbers those that clash", async () => {
    const applied = `CREATE TABLE "9 Lives" ("3rd Côté" int, "_TABLE_x" int, "a-b" int, "a b" int)`;
    const [table] = (await predict(WHALY, `ALTER TABLE "9 Lives" ADD "a+b" int`, { applied })).after();
    assert.deepEqual(
      [table.name, ...table.columns.map(({ name }) => name)],
      ["9_lives", "rd_cote", "x", "a_b_1", "a_b", "a_b_2"],
    );
  });

  it("offers a backfill and a view first, and names what readers lose", async () => {
    const [{ remedies, affects }] = alarmsOf(await predict(WHALY, RETYPE));
    assert.deepEqual(
      remedies[0].steps.map(({ step }) => [step.kind, step.from.name, step.to.name]),
      [
        ["backfill", "fee", "fee_STRING"],
        ["joinColumns", "fee", "fee_STRING"],
      ],
    );
    assert.deepEqual([affects.table.name, affects.column, affects.successor], ["van", "fee", "fee_STRING"]);
  });
});
