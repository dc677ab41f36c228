import assert from "node:assert/strict";
import { alarmsOf, cases, predict, QUIET, VAN } from "./support";

const ZUORA = { tool: "zuora", warehouse: "redshift" };
const DROPPED = [VAN, "ALTER TABLE van DROP bay"];
const RESERVED = { with: { reservedNames: ["Contact"] } };

describe("Zuora", () => {
  cases(ZUORA, [
    [
      "ALTER TABLE van ADD zone text DEFAULT 'n'",
      "column-not-backfilled van.zone",
      { "van.zone": "fresh" },
      { says: /backfill/ },
    ],
    ["ALTER TABLE van ADD zone text", QUIET],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
    [
      "ALTER TABLE van RENAME bay TO slot",
      "column-split van.bay",
      { "van.bay": "frozen", "van.slot": "fresh" },
      { says: /refresh/ },
    ],
    [
      "ALTER TABLE van ALTER fee TYPE text",
      "column-frozen van.fee",
      { "van.fee": "frozen" },
      { says: /manual refresh/ },
    ],
    ["ALTER TABLE van ALTER bay TYPE bigint", "column-frozen van.bay"],
    ["ALTER TABLE van ALTER bay TYPE bigint", QUIET, {}, { with: { warehouse: "bigquery" } }],
    ["ALTER TABLE van ALTER plate TYPE text", QUIET],
    [
      "ALTER TABLE van ADD bay int",
      "name-conflict van.bay",
      { "van.bay": "frozen" },
      { applied: DROPPED, says: /002_step/ },
    ],
    ["ALTER TABLE van RENAME fee TO bay", ["column-frozen van.fee", "name-conflict van.bay"], {}, { applied: DROPPED }],
    ["ALTER TABLE van ADD slot int", QUIET, {}, { applied: DROPPED }],
    ["ALTER TABLE van ADD bay int", QUIET, {}, { applied: DROPPED, with: { since: "002_step.sql" } }],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", {}, { applied: [...DROPPED, "ALTER TABLE van ADD bay int"] }],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "live" }, RESERVED],
    ["CREATE TABLE contact (id int)", "name-conflict contact", { contact: "absent" }, RESERVED],
    ["ALTER TABLE van RENAME TO contact", "name-conflict van", { van: "frozen", contact: "absent" }, RESERVED],
    ["ALTER TABLE van RENAME TO truck", "table-frozen van", { van: "frozen", truck: "live" }],
    ["DROP TABLE van", "table-frozen van", { van: "frozen" }],
    [
      "CREATE TABLE van (id uuid)",
      "name-conflict van",
      { van: "frozen" },
      { applied: [VAN, "DROP TABLE van"], says: /002_step/ },
    ],
    ["UPDATE van SET bay = 1", "update-missed van.bay"],
    ["TRUNCATE van; DELETE FROM van", QUIET],
  ]);

  it("writes the refresh request", async () => {
    const [{ remedies }] = alarmsOf(await predict(ZUORA, "ALTER TABLE van ALTER fee TYPE text"));
    assert.match(remedies[0].steps[0].step.instruction, /manual refresh of the object van.*van\.fee becomes text/);
  });
});
