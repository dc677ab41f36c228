import assert from "node:assert/strict";
import { withNameReplaced } from "../../server/src/sql/names-in-sql";

describe("a column's name in an expression", () => {
  for (const [dialect, sql, expected] of [
    [
      "postgres",
      `DATE > date(t."date") AND "Date"::date <> 'date'`,
      `"New one" > date(t."New one") AND "Date"::date <> 'date'`,
    ],
    ["mysql", "CAST(`Date` AS date) > date.other", "CAST(`New one` AS date) > date.other"],
    ["sqlserver", "[DATE] > dated -- date", "[New one] > dated -- date"],
  ])
    it(`follows a rename on ${dialect}`, () =>
      assert.equal(withNameReplaced(dialect, sql, "date", "New one"), expected));
});
