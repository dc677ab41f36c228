import assert from "node:assert/strict";
import { quoteIfNeeded } from "../../server/src/schema/quote";
import { connect, query, sharedServer, withDatabase } from "../support/servers";

describe("quoting", () => {
  for (const dialect of ["postgres", "mysql", "mariadb", "sqlserver"])
    it(`${dialect} leaves ordinary names bare, and no others`, () => {
      for (const name of ["orders", "note", "amount_eur", "status"]) assert.equal(quoteIfNeeded(dialect, name), name);
      for (const name of ["order", "Select", "2fa", "a b", "", "é"])
        assert.notEqual(quoteIfNeeded(dialect, name), name);
    });

  it("agrees with PostgreSQL's quote_ident on every keyword", async () => {
    const rows = await query(
      await sharedServer("postgres"),
      "SELECT word, quote_ident(word) AS quoted FROM pg_get_keywords()",
    );
    assert.deepEqual(
      rows.filter(({ word, quoted }) => quoteIfNeeded("postgres", word) !== quoted),
      [],
    );
  });

  for (const kind of ["mysql", "mariadb"])
    it(`makes a column name of each of ${kind}'s keywords`, () =>
      withDatabase(kind, async (url) => {
        const session = await connect(url);
        try {
          const rows = await session.query("SELECT DISTINCT LOWER(word) AS word FROM information_schema.keywords");
          const names = rows.map(({ word }) => quoteIfNeeded(kind, word));
          await session.query(`CREATE TABLE t (${names.map((name) => `${name} tinyint`).join(", ")})`);
          await session.query(`INSERT INTO t VALUES (${names.map(() => 7).join(", ")})`);
          const [row] = await session.query(`SELECT ${names.join(", ")} FROM t`);
          assert.deepEqual(
            Object.entries(row).filter(([, value]) => value !== 7),
            [],
          );
        } finally {
          await session.end();
        }
      }));
});
