import type { History } from "../../history/history";
import { columnLives, tableLives, type ColumnLife, type TableLife } from "./lives";

export interface HistoryMatch {
  readonly table: TableLife;
  /** Absent when the table itself matches. */
  readonly columns?: readonly ColumnLife[];
}

/**
 * The tables and columns that have, or once had, the name `TABLE`, `COLUMN` or `TABLE.COLUMN`, in any letter case.
 * With "part", the text may be anywhere in the name. Tables come in order of name, the dropped ones last.
 */
export function searchHistory(history: History, query: string, match: "whole" | "part"): HistoryMatch[] {
  const wanted = query.trim().toLowerCase();
  const dot = wanted.lastIndexOf(".");
  const fits = (names: readonly string[], text: string): boolean =>
    names.some((name) => (match === "part" ? name.toLowerCase().includes(text) : name.toLowerCase() === text));
  return [...tableLives(history).values()].sort(byName).flatMap((table): HistoryMatch[] => {
    const { schema, name } = table.table;
    const names = [...table.names, name, ...(schema !== null && dot >= 0 ? [`${schema}.${name}`] : [])];
    if (wanted === "" || fits(names, wanted)) return [{ table }];
    if (dot >= 0 && !fits(names, wanted.slice(0, dot))) return [];
    const columns = columnLives(table).filter((column) => fits(column.names, wanted.slice(dot + 1)));
    return columns.length > 0 ? [{ table, columns }] : [];
  });
}

function byName(a: TableLife, b: TableLife): number {
  const key = ({ table }: TableLife): string => `${table.schema ?? ""}\0${table.name}`.toLowerCase();
  return Number(a.dropped) - Number(b.dropped) || Number(key(a) > key(b)) - Number(key(a) < key(b));
}
