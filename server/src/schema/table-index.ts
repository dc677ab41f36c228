import { Map as ImmutableMap, Set as ImmutableSet } from "immutable";
import type { Catalog } from "./catalog";
import type { DialectName } from "./dialect-name";
import type { Table } from "./table";

/** Each table that was put or removed, newest first, with all the tables as that left them. */
export interface TableLog {
  readonly id: number;
  readonly tables: Catalog["tables"];
  readonly earlier: TableLog | undefined;
}

/** Table ids by key. Most keys have one table, which needs no set. */
type Entries = ImmutableMap<string, number | ImmutableSet<number>>;

/** An edit branches off a little before the last snapshot, so a long catch-up leaves indexes along its way. */
const FIRST_STRIDE = 8;
const STRIDE_GROWTH = 4;

interface Indexing {
  /** The fields that the keys come from: a table that keeps them keeps its keys. */
  readonly fields: readonly (keyof Table)[];
  keysOf(table: Table, dialect: DialectName): readonly string[];
}

/**
 * Finds the tables that have a key, oldest first, so that no statement has to scan them all. The index is built when it
 * is asked, from the nearest earlier snapshot that was asked and the tables that have changed since.
 */
export function tableIndex(indexing: Indexing): (catalog: Catalog, key: string) => Table[] {
  const built = new WeakMap<TableLog, Entries>();

  const entriesAt = (head: TableLog, dialect: DialectName, stride: number): Entries => {
    const known = built.get(head);
    if (known) return known;
    const changed = new Set<number>();
    let base: TableLog | undefined = head;
    for (let steps = 0; base && steps < stride && !built.has(base); steps++, base = base.earlier) changed.add(base.id);
    let entries: Entries = base ? entriesAt(base, dialect, stride * STRIDE_GROWTH) : ImmutableMap();
    for (const id of changed) entries = withKeysOf(entries, id, base?.tables.get(id), head.tables.get(id), dialect);
    built.set(head, entries);
    return entries;
  };

  const withKeysOf = (
    start: Entries,
    id: number,
    before: Table | undefined,
    after: Table | undefined,
    dialect: DialectName,
  ): Entries => {
    if (indexing.fields.every((field) => before?.[field] === after?.[field])) return start;
    const had = new Set(before && indexing.keysOf(before, dialect));
    const has = new Set(after && indexing.keysOf(after, dialect));
    let entries = start;
    for (const key of had) if (!has.has(key)) entries = withoutEntry(entries, key, id);
    for (const key of has) if (!had.has(key)) entries = withEntry(entries, key, id);
    return entries;
  };

  return ({ dialect, tables, lookup: { log } }, key) => {
    const ids = (log && entriesAt(log, dialect, FIRST_STRIDE).get(key)) ?? [];
    const sorted = typeof ids === "number" ? [ids] : [...ids].sort((a, b) => a - b);
    return sorted.map((id) => tables.get(id)).filter((table) => table !== undefined);
  };
}

function withEntry(entries: Entries, key: string, id: number): Entries {
  const ids = entries.get(key);
  return entries.set(key, ids === undefined ? id : (typeof ids === "number" ? ImmutableSet([ids]) : ids).add(id));
}

function withoutEntry(entries: Entries, key: string, id: number): Entries {
  const ids = entries.get(key);
  return typeof ids === "object" ? entries.set(key, ids.remove(id)) : entries.remove(key);
}
