import type { QualifiedName, Table } from "../../schema/table";
import type { Execution } from "../execution";
import { newTable, type NameAt } from "../tables";
import { shapeOf, withAliases, type ExpressionTyping, type WrittenQuery } from "./query-shape";

interface ViewDefinition {
  readonly sql: string;
  readonly query: WrittenQuery;
  readonly columnNames: readonly NameAt[];
  readonly typing: ExpressionTyping;
}

/** A view whose columns cannot be told has none. */
export function putView(execution: Execution, name: QualifiedName, definition: ViewDefinition, old?: Table): void {
  const { sql, query, columnNames, typing } = definition;
  const { columns, reads } = shapeOf(execution, query, typing);
  const view = old ?? newTable(execution.catalog, name, "view");
  let { lastColumnId } = view;
  const ids = new Map(view.columns.map((column) => [column.name, column.id]));
  const aliases = columnNames.map((column) => column.name);
  const numbered = (withAliases(columns, aliases) ?? []).map(({ name: columnName, type, nullable }) => ({
    id: ids.get(columnName) ?? ++lastColumnId,
    name: columnName,
    type,
    nullable,
  }));
  execution.putTable({ ...view, columns: numbered, lastColumnId, view: { sql, reads } });
}
