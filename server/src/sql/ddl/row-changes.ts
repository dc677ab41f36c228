import { findColumn } from "../../schema/catalog";
import type { Table } from "../../schema/table";
import type { Statement } from "../dialect";
import type { Execution } from "../execution";
import type { Cursor } from "../syntax/cursor";
import { requireColumnAt } from "../tables";
import { mayHaveTable } from "../wildcards";
import { mustBeListed, type WrittenName } from "./expression";
import { requireTable, type DottedNameAt } from "./lookup";
import { shapeOf } from "./query-shape";
import { parseRowEdits, type Reading, type RowEdit, type RowSource } from "./row-syntax";

interface Target {
  readonly alias: string;
  /** Absent where we do not know the columns: a view, a subquery, or a table of the host's. */
  readonly table?: Table;
}

/** INSERT, REPLACE, UPDATE, DELETE or MERGE, with any WITH clause before it. */
export function parseRowChange(cursor: Cursor): Statement {
  const edits = parseRowEdits(cursor);
  return (execution) => {
    for (const edit of edits) execution.clause(edit.span, () => apply(execution, edit));
  };
}

function apply(execution: Execution, edit: RowEdit): void {
  const targets = targetsOf(execution, edit.sources);
  if (edit.reading) requireColumnsRead(execution, edit.reading);
  if (edit.kind === "insertRows" && edit.query) shapeOf(execution, edit.query, () => undefined);
  if (edit.kind === "updateRows") {
    for (const [table, columns] of assignedColumns(execution, targets, edit.columns))
      execution.record({ kind: "updateRows", table, columns, filtered: edit.filtered });
    return;
  }
  const table = targets[0]?.table;
  if (!table) return;
  if (edit.kind === "insertRows") for (const column of edit.columns) requireColumnAt(execution, table, column);
  execution.record({ kind: edit.kind, table });
}

function targetsOf(execution: Execution, sources: readonly RowSource[]): Target[] {
  return sources.map(({ alias, table: name }) => {
    const table = name && requireTable(execution, name);
    return table?.kind === "table" ? { alias, table } : { alias };
  });
}

function requireColumnsRead(execution: Execution, { sources, names }: Reading): void {
  // A joined table that may exist unseen must not hide what happens to the others.
  const isUnseen = ({ table }: RowSource): boolean =>
    table !== undefined && mayHaveTable(execution.catalog, table.name);
  if (sources.some(isUnseen)) return;
  const targets = targetsOf(execution, sources);
  for (const name of names) {
    const table = mustBeListed(execution, name.name) ? tableRead(execution, targets, name) : undefined;
    if (table) requireColumnAt(execution, table, name);
  }
}

function tableRead(execution: Execution, targets: readonly Target[], name: WrittenName): Table | undefined {
  const { qualifier, certain } = name;
  if (qualifier === undefined) return certain ? ownerOf(execution, targets, { ...name, qualifiers: [] }) : undefined;
  const table = targets.find(({ alias }) => alias === qualifier.toLowerCase())?.table;
  // In T-SQL, `place.Lat` may be a property of the column `place`.
  return table && !findColumn(execution.catalog.dialect, table, qualifier) ? table : undefined;
}

function assignedColumns(
  execution: Execution,
  targets: readonly Target[],
  columns: readonly DottedNameAt[],
): Map<Table, string[]> {
  const assigned = new Map<Table, string[]>();
  for (const column of columns) {
    const table = ownerOf(execution, targets, column);
    if (!table) continue;
    requireColumnAt(execution, table, column);
    const { name } = findColumn(execution.catalog.dialect, table, column.name) ?? column;
    assigned.set(table, [...(assigned.get(table) ?? []), name]);
  }
  return assigned;
}

function ownerOf({ catalog }: Execution, targets: readonly Target[], column: DottedNameAt): Table | undefined {
  if (targets.length === 1) return targets[0]?.table;
  const qualifier = column.qualifiers.at(-1)?.toLowerCase();
  if (qualifier !== undefined) return targets.find(({ alias }) => alias === qualifier)?.table;
  const owner = targets.find(({ table }) => table && findColumn(catalog.dialect, table, column.name));
  return (owner ?? targets.find(({ table }) => !table || table.uncertain) ?? targets[0])?.table;
}
