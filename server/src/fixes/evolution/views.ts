import type { DestinationColumn, DestinationTable } from "../../pipelines/destination";
import { safeCast } from "../../warehouses/casts";
import { columnRef, hasPlaceholder, suffixed, tableRef, type Target } from "./target";

const VIEW_SUFFIX = "_joined";

/**
 * The table with each split column whole, under each of its names and in that name's type. It joins every split of
 * the table, so that the scripts for two of them write the same view.
 */
export function joinedColumns(
  target: Target,
  table: DestinationTable,
  from: DestinationColumn,
  to: DestinationColumn,
): string {
  const others = table.columns.filter(({ name }) => name !== from.name && name !== to.name);
  const known = others.filter((column) => !hasPlaceholder(column));
  const familyOf = (column: DestinationColumn): DestinationColumn[] => {
    const isOwn = [from, to].some((own) => own.name === column.name || sameSource(own, column));
    const relatives = known.filter((other) => other === column || sameSource(other, isOwn ? to : column));
    // Columns are added at the end, so the newest values are in the live column, and then in the last.
    const family = isOwn ? [to, from, ...relatives.reverse()] : relatives.reverse();
    return family.sort((a, b) => Number(b.newRows === "values") - Number(a.newRows === "values"));
  };
  const listed = [
    ...table.columns,
    ...[from, to].filter(({ name }) => !table.columns.some((column) => column.name === name)),
  ];
  const items = listed
    .filter((column) => !hasPlaceholder(column))
    .map((column) => aliased(target, newestValue(target, familyOf(column), column), column));
  const view = tableRef(target, table, suffixed(target, table.name, VIEW_SUFFIX));
  return target.warehouse.statements.createView(view, select(items, tableRef(target, table).sql));
}

/** A newer value that does not convert gives NULL, never the stale one behind it. */
function newestValue(target: Target, family: readonly DestinationColumn[], shown: DestinationColumn): string {
  const { casts, statements } = target.warehouse;
  const result = columnRef(target, shown);
  if (family.length === 1) return result.sql;
  const branches = family.map((member) => {
    const column = columnRef(target, member);
    return `WHEN NOT (${statements.isUnfilled(column)}) THEN ${safeCast(casts, column, result) ?? "NULL"}`;
  });
  return `CASE\n    ${branches.join("\n    ")}\n  END`;
}

/** The rows of both tables, in the newer one's columns and then those that only the older has. */
export function joinedTables(target: Target, from: DestinationTable, to: DestinationTable, name: string): string {
  const [old, current] = [from, to].map(({ columns }) => columns.filter((column) => !hasPlaceholder(column)));
  const unmatched = new Set(old);
  const pairs = (current ?? []).map((column) => {
    const candidates = [...unmatched].filter((other) => sameSource(other, column));
    const match = candidates.at(-1) ?? [...unmatched].find((other) => other.name === column.name);
    if (match) unmatched.delete(match);
    return { shown: column, old: match, current: column as DestinationColumn | undefined };
  });
  for (const column of unmatched)
    if (!pairs.some(({ shown }) => shown.name === column.name))
      pairs.push({ shown: column, old: column, current: undefined });
  const half = (table: DestinationTable, side: "old" | "current"): string =>
    select(
      pairs.map((pair) => aliased(target, valueAs(target, pair[side], pair.shown), pair.shown)),
      tableRef(target, table).sql,
    );
  const isTaken = [from, to].some((table) => table.name.toLowerCase() === name.toLowerCase());
  const view = tableRef(target, to, isTaken ? suffixed(target, name, VIEW_SUFFIX) : name);
  return target.warehouse.statements.createView(view, `${half(to, "current")}\nUNION ALL\n${half(from, "old")}`);
}

/** Where a half has no such column, the other half gives NULL its type. */
function valueAs(target: Target, column: DestinationColumn | undefined, shown: DestinationColumn): string {
  return (column && safeCast(target.warehouse.casts, columnRef(target, column), columnRef(target, shown))) ?? "NULL";
}

function sameSource(a: DestinationColumn, b: DestinationColumn): boolean {
  return a.source !== undefined && a.source.id === b.source?.id;
}

function aliased({ warehouse }: Target, value: string, { name }: DestinationColumn): string {
  const alias = warehouse.quote(name);
  return value === alias ? value : `${value} AS ${alias}`;
}

function select(items: readonly string[], table: string): string {
  return `SELECT\n  ${items.join(",\n  ")}\nFROM ${table}`;
}
