import { memoize } from "../text/memo";
import type { Catalog } from "./catalog";
import type { DialectName } from "./dialect-name";
import type { Table } from "./table";

/** Each table that was put, newest first. */
export interface TableLog {
  readonly table: Table;
  readonly replaced: Table | undefined;
  readonly earlier: TableLog | undefined;
  /** A bit for each index that has read this entry, and so every earlier one. */
  readBy: number;
}

interface Indexing {
  /** The fields that the keys come from: a table that keeps them keeps its keys. */
  readonly fields: readonly (keyof Table)[];
  readonly keysOf: (table: Table, dialect: DialectName) => readonly string[];
}

let indexCount = 0;

/**
 * Finds the tables that have a key, oldest first, so that no statement has to scan them all. Snapshots of one origin
 * share a list of the tables that have ever had each key. It only grows, so it needs no copy for a rollback or an edit:
 * each candidate is checked against the snapshot that asks.
 */
export function tableIndex({ fields, keysOf }: Indexing): (catalog: Catalog, key: string) => Table[] {
  const bit = 1 << indexCount++;
  const holdersOf = memoize<object, Map<string, Set<number>>>(() => new Map());
  return ({ dialect, tables, lookup }, key) => {
    const holders = holdersOf(lookup.origin);
    for (let entry = lookup.log; entry && (entry.readBy & bit) === 0; entry = entry.earlier) {
      const { table, replaced } = entry;
      entry.readBy |= bit;
      if (fields.every((field) => table[field] === replaced?.[field])) continue;
      for (const held of keysOf(table, dialect))
        holders.set(held, (holders.get(held) ?? new Set<number>()).add(table.id));
    }
    const candidates = [...(holders.get(key) ?? [])].sort((a, b) => a - b).map((id) => tables.get(id));
    return candidates.filter((table): table is Table => table !== undefined && keysOf(table, dialect).includes(key));
  };
}
