import type { LimitedSight, Observation } from "../../findings/drift/observation";
import type { BookkeepingTable } from "../../runners/runner";
import type { Catalog } from "../../schema/catalog";
import { quoteName } from "../../schema/quote";
import type { QualifiedName } from "../../schema/table";
import {
  findBookkeeping,
  LOCK_WAIT_SECONDS,
  lockedBookkeeping,
  MAX_BOOKKEEPING_ROWS,
  STATEMENT_SECONDS,
  type Reader,
} from "../reader";
import { text } from "../rows";
import { codeOf, type Session } from "../session";
import { buildCatalog, type CatalogRows } from "./catalog";
import { catalogQueries, fingerprintQuery } from "./queries";

// MariaDB skips a comment that is meant for MySQL 5.7 or later, and MySQL one that is meant for MariaDB.
const BEGIN = [
  `SET SESSION lock_wait_timeout = ${LOCK_WAIT_SECONDS}, sql_mode = ''
    /*!50708 , max_execution_time = ${STATEMENT_SECONDS * 1000} */ /*M!100101 , max_statement_time = ${STATEMENT_SECONDS} */`,
  "START TRANSACTION READ ONLY",
];
const FACTS = "SELECT VERSION() AS version, DATABASE() AS home, @@lower_case_table_names AS folds";
const DENIED = new Set(["ER_TABLEACCESS_DENIED_ERROR", "ER_COLUMNACCESS_DENIED_ERROR", "ER_DBACCESS_DENIED_ERROR"]);

export const reader: Reader = {
  async observe(session, _, candidates) {
    const [facts] = (await session.run([...BEGIN, FACTS])).at(-1) ?? [];
    if (!facts?.home) throw new Error("The URL names no database");
    if (text(facts, "version").startsWith("5.")) throw new Error("MySQL 8.0.16 or later is needed");
    const flavour = text(facts, "version").includes("MariaDB") ? "mariadb" : "mysql";
    const queries = catalogQueries(flavour === "mariadb");
    const results = await session.run(Object.values(queries));
    const rows = Object.fromEntries(
      Object.keys(queries).map((name, at) => [name, results[at] ?? []]),
    ) as unknown as CatalogRows;
    const catalog = buildCatalog(flavour, rows);
    const withActions = new Set(rows.actions.map((row) => text(row, "owner")));
    const sight = await limitedSight(session, flavour, rows);
    const observation = {
      catalog,
      home: facts.home,
      foldsTableNames: facts.folds !== "0",
      limitedSight: sight,
      hiddenActions: new Set(rows.keys.map((row) => text(row, "owner")).filter((table) => !withActions.has(table))),
      locked: [...catalog.tables.values()]
        .filter((table) => table.uncertain && !sight)
        .map(({ schema, name }) => ({ schema, name })),
      bookkeeping: await readBookkeeping(session, catalog, candidates),
    };
    await session.run(["ROLLBACK"]);
    return observation;
  },

  async fingerprint(session, bookkeeping) {
    const columns = Object.keys(bookkeeping?.rows?.[0] ?? {}).map((name) => quoteName("mysql", name));
    const kept = bookkeeping?.rows && { table: quoted(bookkeeping.table), columns: ["1", ...columns] };
    return text((await session.run([...BEGIN, fingerprintQuery(kept)])).at(-1)?.[0], "fingerprint");
  },

  select: async (session, query) => (await session.run(["START TRANSACTION READ ONLY", query])).at(-1) ?? [],
};

/** Only a role with rights on the whole database is told that a table does not exist. */
async function limitedSight(session: Session, flavour: string, rows: CatalogRows): Promise<LimitedSight | undefined> {
  const refusal = await session.run(["SHOW CREATE TABLE `schema drift probe`"]).then(() => undefined, codeOf);
  // Some rights on the database show its tables, and none of their columns.
  if (!DENIED.has(refusal ?? "") && (rows.columns.length > 0 || rows.tables.length === 0)) return undefined;
  const [granted = []] = await session.run([
    `SELECT TABLE_NAME FROM information_schema.TABLE_PRIVILEGES
      WHERE TABLE_SCHEMA = DATABASE() AND PRIVILEGE_TYPE IN ('SELECT', 'INSERT', 'UPDATE', 'REFERENCES')`,
  ]);
  return { wholeTables: new Set(granted.map((row) => text(row, "table_name"))), checksHidden: flavour === "mariadb" };
}

async function readBookkeeping(
  session: Session,
  catalog: Catalog,
  candidates: readonly BookkeepingTable[],
): Promise<Observation["bookkeeping"]> {
  const here = findBookkeeping(catalog, candidates, [null]);
  // A runner's own schema is another database here, which the catalog does not cover.
  const elsewhere = candidates
    .slice(0, 1)
    .flatMap(({ schema, name }) => (schema === undefined ? [] : { schema, name }));
  const table = here ?? elsewhere.at(0);
  if (!table) return undefined;
  try {
    const [rows] = await session.run([`SELECT * FROM ${quoted(table)} LIMIT ${MAX_BOOKKEEPING_ROWS}`]);
    return { table, rows };
  } catch (error) {
    if (codeOf(error) === "ER_LOCK_WAIT_TIMEOUT") throw lockedBookkeeping(table);
    if (!here) return undefined;
    if (DENIED.has(codeOf(error) ?? "")) return { table };
    throw error;
  }
}

function quoted({ schema, name }: QualifiedName): string {
  return [...(schema === null ? [] : [schema]), name].map((part) => quoteName("mysql", part)).join(".");
}
