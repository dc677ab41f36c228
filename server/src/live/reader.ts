import { isBookkeepingTable, type Observation } from "../findings/drift/observation";
import type { BookkeepingTable, Row } from "../runners/runner";
import { allTables, type Catalog } from "../schema/catalog";
import type { QualifiedName } from "../schema/table";
import type { Address } from "./address";
import type { Session, TextRow } from "./session";

/** How one family of servers is read. Each method is one read-only transaction. */
export interface Reader {
  observe(session: Session, address: Address, bookkeeping: readonly BookkeepingTable[]): Promise<Observation>;
  /** One query, whose answer changes when the schema does, or the rows of `bookkeeping`. */
  fingerprint(session: Session, bookkeeping: Observation["bookkeeping"]): Promise<string>;
  /** For a warehouse, which may speak the protocol and lack the catalogs. */
  select(session: Session, query: string): Promise<TextRow[]>;
}

/** More than any history has; a table of that name with more rows is not a runner's. */
export const MAX_BOOKKEEPING_ROWS = 100_000;
export const LOCK_WAIT_SECONDS = 2;
export const STATEMENT_SECONDS = 50;

export async function readerFor({ family }: Address): Promise<Reader> {
  return (await (family === "postgres" ? import("./postgres/reader") : import("./mysql/reader"))).reader;
}

/** The first of the runner's tables that exists. It is looked for in its own schema, then in `schemas`. */
export function findBookkeeping(
  catalog: Catalog,
  candidates: readonly BookkeepingTable[],
  schemas: readonly (string | null)[],
): QualifiedName | undefined {
  const tables = candidates.length > 0 ? allTables(catalog) : [];
  for (const candidate of candidates) {
    const { schema } = candidate;
    const fitting = tables.filter((table) => isBookkeepingTable(table, candidate));
    const [found] = [...(schema === undefined ? [] : [schema]), ...schemas].flatMap((wanted) =>
      fitting.filter((table) => table.schema === wanted),
    );
    if (found) return { schema: found.schema, name: found.name };
  }
  return undefined;
}

export function withLowerCaseKeys(row: TextRow): Row {
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key.toLowerCase(), value]));
}

export function lockedBookkeeping({ name }: QualifiedName): Error {
  return new Error(`${name} is locked by another session, so a migration may be running`);
}
