import type { TextRow } from "./session";

/** A column that is never null. */
export function text(row: TextRow | undefined, column: string): string {
  return row?.[column] ?? "";
}

export function groupRows(rows: readonly TextRow[], column: string): Map<string, TextRow[]> {
  const groups = new Map<string, TextRow[]>();
  for (const row of rows) {
    const group = groups.get(text(row, column));
    if (group) group.push(row);
    else groups.set(text(row, column), [row]);
  }
  return groups;
}

export function sortedBy(rows: readonly TextRow[] | undefined, column: string): TextRow[] {
  return (rows ?? []).toSorted((a, b) => Number(a[column]) - Number(b[column]));
}
