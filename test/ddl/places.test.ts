import assert from "node:assert/strict";
import { replayed } from "./support";

const BASE = "CREATE TABLE boats (id int, draft int);";

describe("a wrong name in a query is refused where it stands", () => {
  for (const dialect of ["postgres", "mysql", "sqlserver"])
    for (const sql of [
      "UPDATE boats\nSET id = 1,\nwrong = 2",
      "UPDATE boats SET id = 1\nWHERE wrong IS NULL",
      "INSERT INTO boats (id,\nwrong) VALUES (1, 2)",
      "INSERT INTO boats (id)\nSELECT id FROM wrong",
      "CREATE VIEW fleet AS\nSELECT id, wrong FROM boats",
    ])
      it(`${dialect}: ${JSON.stringify(sql)}`, async () => {
        const { refusals } = await replayed(dialect, [BASE, sql]);
        assert.deepEqual(
          refusals.map(({ text }) => text),
          ["wrong"],
        );
      });
});
