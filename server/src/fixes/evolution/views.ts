import type { DestinationColumn, DestinationTable } from "../../pipelines/destination";
import { safeCast } from "../../warehouses/casts";
import { columnRef, hasPlaceholder, suffixed, tableRef, type Target } from "./target";

interface ColumnPair {
  readonly table: DestinationTable;
  readonly from: DestinationColumn;
  readonly to: DestinationColumn;
  /** The name that readers knew `from` by, before the tool renamed it. */
  readonly readAs?: string;
}

const VIEW_SUFFIX = "_joined";

/**
 * The table with each split column whole, under each of its names and in that name's type. It joins every split of
 * the table, so that the scripts for two of them write the same view.
 */
export function joinedColumns(target: Target, { table, from, to, readAs }: ColumnPair): string {
  const others = table.columns.filter(
    (column) => column.name !== from.name && column.name !== to.name && !hasPlaceholder(column),
  );
  const familyOf = (column: DestinationColumn): DestinationColumn[] => {
    const isOwn = [from, to].some((own) => own.name === column.name || sameSource(own, column));
    // Columns are added at the end, so the newest values are in the live column, and then in the last.
    const relatives = others.filter((other) => other === column || sameSource(other, isOwn ? to : column)).reverse();
    const family = isOwn ? [to, from, ...relatives] : relatives;
    return family.sort((a, b) => Number(b.newRows === "values") - Number(a.newRows === "values"));
  };
  const items = table.columns.flatMap((column) => {
    const isFree = readAs !== undefined && !table.columns.some(({ name }) => name === readAs);
    const shown = column.name === from.name && isFree ? { ...column, name: readAs } : column;
    return hasPlaceholder(shown) ? [] : aliased(target, newestValue(target, familyOf(column), shown), shown);
  });
  // A script has one counter, so it cannot join the table's other backups, and must not replace their views.
  const stem = hasPlaceholder(from) ? `${table.name}_${to.name}` : table.name;
  const view = tableRef(target, table, suffixed(target, stem, VIEW_SUFFIX));
  return target.warehouse.statements.createView(view, select(items, tableRef(target, table).sql));
}

/** A newer value that does not convert gives NULL, never the stale one behind it. */
function newestValue(target: Target, family: readonly DestinationColumn[], shown: DestinationColumn): string {
  const { casts, statements } = target.warehouse;
  const result = columnRef(target, shown);
  if (family.length === 1) return result.sql;
  const branches = family.map((member, at) => {
    const column = columnRef(target, member);
    const value = safeCast(casts, column, result) ?? "NULL";
    return at === family.length - 1 ? `ELSE ${value}` : `WHEN ${statements.isFilled(column)} THEN ${value}`;
  });
  return `CASE\n    ${branches.join("\n    ")}\n  END`;
}

/** The rows of both tables, in the newer one's columns and then those that only the older has. */
export function joinedTables(target: Target, from: DestinationTable, to: DestinationTable, name: string): string {
  const pairs = pairColumns(from, to);
  const half = (table: DestinationTable, side: "old" | "current"): string =>
    select(
      pairs.map((pair) => aliased(target, valueAs(target, pair[side], pair.shown), pair.shown)),
      tableRef(target, table).sql,
    );
  const isTaken = [from, to].some((table) => table.name.toLowerCase() === name.toLowerCase());
  const view = tableRef(target, to, isTaken ? suffixed(target, name, VIEW_SUFFIX) : name);
  return target.warehouse.statements.createView(view, `${half(to, "current")}\nUNION ALL\n${half(from, "old")}`);
}

interface ViewColumn {
  readonly shown: DestinationColumn;
  readonly old?: DestinationColumn;
  readonly current?: DestinationColumn;
}

function pairColumns(from: DestinationTable, to: DestinationTable): ViewColumn[] {
  let unmatched = from.columns.filter((column) => !hasPlaceholder(column));
  const pairs = to.columns
    .filter((column) => !hasPlaceholder(column))
    .map((current) => {
      const old =
        unmatched.findLast((other) => sameSource(other, current)) ??
        unmatched.find(({ name }) => name === current.name);
      unmatched = unmatched.filter((other) => other !== old);
      return { shown: current, old, current };
    });
  const leftOver = unmatched.filter(({ name }) => !pairs.some(({ shown }) => shown.name === name));
  return [...pairs, ...leftOver.map((old) => ({ shown: old, old }))];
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
