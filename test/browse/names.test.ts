import assert from "node:assert/strict";
import fc from "fast-check";
import { completeAt } from "../../server/src/analysis/browse/complete";
import { completeSetting } from "../../server/src/analysis/browse/configuration-help";
import { Scope } from "../../server/src/analysis/browse/scope";
import { replayTexts } from "../support/replay";

const SCHEMAS = {
  postgres: `CREATE SCHEMA billing; CREATE TYPE mood AS ENUM ('ok');
    CREATE TABLE users (id int PRIMARY KEY, orders int); CREATE TABLE orders (id int, user_id int, "Total" int);
    CREATE TABLE billing.orders (number int);`,
  mysql: "CREATE TABLE orders (id int, `net total` int);",
  sqlserver: "CREATE TABLE Orders (Id int, [Net Total] int);",
};

/** `|` is the cursor. */
async function at(marked: string, dialect = "postgres") {
  const text = marked.replace("|", "");
  const { pending } = await replayTexts(dialect, [SCHEMAS[dialect], text], { applied: 1 });
  return [pending[0], text, marked.indexOf("|")] as const;
}

describe("the name under the cursor", () => {
  for (const [marked, expected, dialect] of [
    ["ALTER TABLE or|ders ADD x int", "public.orders"],
    ["ALTER TABLE billing.or|ders ADD x int", "billing.orders"],
    ["ALTER TABLE users DROP or|ders", "public.users.orders"],
    ["ALTER TABLE ORDERS DROP USER_|ID", "public.orders.user_id"],
    ['CREATE INDEX ON orders ("To|tal")', "public.orders.Total"],
    ["ALTER TABLE orders ADD FOREIGN KEY (user_id) REFERENCES users (i|d)", "public.users.id"],
    ["ALTER TABLE orders ADD FOREIGN KEY (i|d) REFERENCES users (id)", "public.orders.id"],
    ["UPDATE orders o SET id = u.i|d FROM users AS u", "public.users.id"],
    ["UPDATE orders o SET id = |u.id FROM users AS u", "public.users"],
    ["ALTER TABLE orders RENAME user_id TO buy|er", "public.orders.buyer"],
    ["ALTER TABLE orders RENAME user|_id TO buyer", "public.orders.user_id"],
    ["CREATE TABLE fresh (na|me text)", "public.fresh.name"],
    ["DROP TABLE IF EXISTS us|ers CASCADE", "public.users"],
    ["DO $$ BEGIN NULL; ALTER TABLE orders DROP user|_id; END $$", "public.orders.user_id"],
    ["DROP TABLE users; SELECT FROM us|ers", undefined],
    ["SELECT 'or|ders' FROM orders", undefined],
    ["-- or|ders", undefined],
    ["SET search_path TO billing, public;\nSELECT FROM or|ders", "billing.orders"],
    ["SET search_path = billing; RESET search_path; ALTER TABLE or|ders ADD x int", "public.orders"],
    ["SELECT set_config('search_path', 'billing', false); ALTER TABLE orders DROP num|ber", "billing.orders.number"],
    ["CREATE SCHEMA old; CREATE TABLE old.users AS SELECT id FROM us|ers", "public.users"],
    ["ALTER TABLE users ADD\nALTER TABLE orders DROP i|d;", "public.orders.id"],
    ["SELECT E'it\\'s', '\\'; DROP TABLE us|ers", "public.users"],
    ["# don't\nSELECT 'it\\'s'; DROP TABLE or|ders", "orders", "mysql"],
    ["CREATE TABLE Carts (Id int)\r\nGO\r\nUPDATE Orders SET I|d = 1", "dbo.Orders.Id", "sqlserver"],
    ["ALTER TABLE orders DROP `net t|otal`", "orders.net total", "mysql"],
    ["ALTER TABLE [dbo].[orders] DROP COLUMN [net t|otal]", "dbo.Orders.Net Total", "sqlserver"],
  ])
    it(marked, async () => {
      const [step, text, offset] = await at(marked, dialect);
      const found = Scope.at(step, text, offset)?.referenceAt(offset);
      assert.equal(
        found && [found.table.schema, found.table.name, found.column?.name].filter(Boolean).join("."),
        expected,
      );
    });

  it("is looked for in any text, and what a completion replaces holds the cursor", async () => {
    const [step] = await at("|");
    const piece = fc.constantFrom(
      "orders",
      "TABLE",
      " ",
      ".",
      '"',
      "`",
      "[",
      "]",
      "'",
      "(",
      ")",
      ";",
      "/*",
      "--",
      "\n",
      "é",
    );
    fc.assert(
      fc.property(fc.array(piece), fc.array(piece), (before, after) => {
        const [text, offset] = [[...before, ...after].join(""), before.join("").length];
        Scope.at(step, text, offset)?.referenceAt(offset);
        const span = completeAt(step, text, offset)?.span;
        return !span || (span.start <= offset && offset <= span.end);
      }),
    );
  });
});

describe("completion", () => {
  for (const [marked, expected] of Object.entries({
    "ALTER TABLE |": "users orders billing.orders",
    "ALTER TABLE billing.|": "orders",
    "SET search_path = billing;\nALTER TABLE |": "public.users public.orders orders",
    "UPDATE users SET |\nALTER TABLE orders ADD x int;": "id orders users orders billing.orders mood",
    "ALTER TABLE orders DROP |": 'id user_id "Total" users orders billing.orders mood',
    "SELECT u.| FROM users u": "id orders",
    'SELECT orders."|" FROM orders': '"id" "user_id" "Total"',
    "DROP TABLE users; CREATE TABLE later (); DROP TABLE |": "orders billing.orders later",
    "TRUNCATE |; CREATE TABLE later ();": "users orders billing.orders",
    "-- ALTER TABLE |": undefined,
  }))
    it(marked, async () => {
      assert.equal(
        completeAt(...(await at(marked)))
          ?.candidates.map(({ sql }) => sql)
          .join(" "),
        expected,
      );
    });
});

describe("completion in the configuration", () => {
  for (const [marked, offered, withheld] of [
    ["|", "sources", "tool"],
    ["sources: {}\npi|", "pipelines", "sources"],
    ["sources:\r\n  app:\r\n    migrations: db\r\n    |\r\n", "dialect", "migrations"],
    ["sources:\n  app:\n    dialect: |", "mariadb", "dialect"],
    ["sources: { app: { dialect: my| } }", "mysql", "dialect"],
    ["pipelines:\n  a:\n    tool: wh|", "zuora", "cursor"],
    ["pipelines:\n  a:\n    tool: neosync\n    |", "job", "reservedNames"],
    ["pipelines:\n  a:\n    |\n    tool: zuora", "reservedNames", "job"],
    ["accept:\n  - |", "reason", "sources"],
  ])
    it(JSON.stringify(marked), () => {
      const names = completeSetting(marked.replace("|", ""), marked.indexOf("|")).candidates.map(({ name }) => name);
      assert.ok(names.includes(offered) && !names.includes(withheld), String(names));
    });
});
