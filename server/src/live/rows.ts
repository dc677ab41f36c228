import { groupBy } from "../text/group";
import type { TextRow } from "./session";

/** A column that is never null. */
export function text(row: TextRow | undefined, column: string): string {
  return row?.[column] ?? "";
}

export function groupRows(rows: readonly TextRow[], column: string): Map<string, TextRow[]> {
  return groupBy(rows, (row) => text(row, column));
}

export function sortedBy(rows: readonly TextRow[] | undefined, column: string): TextRow[] {
  return (rows ?? []).toSorted((a, b) => Number(a[column]) - Number(b[column]));
}
