import { Map as ImmutableMap, Set as ImmutableSet } from "immutable";
import type { Catalog } from "./catalog";
import type { DialectName } from "./dialect-name";
import type { Table } from "./table";

/** The ids of the tables that were put or removed, newest first. */
export interface TableLog {
  readonly id: number;
  readonly earlier: TableLog | undefined;
}

/** Table ids by key. Most keys have one table, which needs no set. */
type Entries = ImmutableMap<string, number | ImmutableSet<number>>;

interface Built {
  readonly tables: Catalog["tables"];
  readonly entries: Entries;
}

export interface Indexing {
  /** The fields that the keys come from: a table that keeps them keeps its keys. */
  readonly fields: readonly (keyof Table)[];
  keysOf(table: Table, dialect: DialectName): readonly string[];
}

/**
 * Finds the tables that have a key, oldest first, so that no statement has to scan them all. The index is built when it
 * is asked, from the nearest earlier snapshot that was asked and the tables that have changed since.
 */
export function tableIndex(indexing: Indexing): (catalog: Catalog, key: string) => Table[] {
  const built = new WeakMap<TableLog, Built>();
  return (catalog, key) => {
    const { tables, lookup } = catalog;
    if (!lookup.log) return [];
    let index = built.get(lookup.log);
    if (!index) built.set(lookup.log, (index = { tables, entries: catchUp(catalog, indexing, built) }));
    const ids = index.entries.get(key) ?? [];
    const sorted = typeof ids === "number" ? [ids] : [...ids].sort((a, b) => a - b);
    return sorted.map((id) => tables.get(id)).filter((table) => table !== undefined);
  };
}

function catchUp({ dialect, tables, lookup }: Catalog, indexing: Indexing, built: WeakMap<TableLog, Built>): Entries {
  const changed = new Set<number>();
  let base: Built | undefined;
  for (let log = lookup.log; log && !(base = built.get(log)); log = log.earlier) changed.add(log.id);
  let entries: Entries = base?.entries ?? ImmutableMap();
  for (const id of changed) {
    const [before, after] = [base?.tables.get(id), tables.get(id)];
    if (indexing.fields.every((field) => before?.[field] === after?.[field])) continue;
    const [had, has] = [
      new Set(before && indexing.keysOf(before, dialect)),
      new Set(after && indexing.keysOf(after, dialect)),
    ];
    for (const key of had) if (!has.has(key)) entries = withoutEntry(entries, key, id);
    for (const key of has) if (!had.has(key)) entries = withEntry(entries, key, id);
  }
  return entries;
}

function withEntry(entries: Entries, key: string, id: number): Entries {
  const ids = entries.get(key);
  return entries.set(key, ids === undefined ? id : (typeof ids === "number" ? ImmutableSet([ids]) : ids).add(id));
}

function withoutEntry(entries: Entries, key: string, id: number): Entries {
  const ids = entries.get(key);
  return typeof ids === "object" ? entries.set(key, ids.remove(id)) : entries.remove(key);
}
