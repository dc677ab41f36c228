import type { DestinationColumn, DestinationTable } from "../../pipelines/destination";
import type { ColumnRef, TableRef } from "../../warehouses/statements";
import { fitsNameLimit, type Warehouse } from "../../warehouses/warehouse";

/** The destination that a script is written for. */
export interface Target {
  readonly warehouse: Warehouse;
  /** For a table that does not give its own. */
  readonly schema?: string;
}

/** Stands in a name for a counter that cannot be known. */
export const PLACEHOLDER = "<n>";

export function hasPlaceholder({ name, source }: DestinationTable | DestinationColumn): boolean {
  return name.endsWith(PLACEHOLDER) && source?.name.toLowerCase().endsWith(name.slice(-PLACEHOLDER.length)) !== true;
}

/** The table, or another of that name beside it. */
export function tableRef(target: Target, table: DestinationTable, name = table.name): TableRef {
  const { warehouse } = target;
  const stated = target.schema === undefined ? undefined : warehouse.fold(target.schema);
  const schema = table.schema ?? stated ?? warehouse.schemaPlaceholder ?? null;
  return { schema, name, sql: (schema === null ? "" : `${warehouse.quote(schema)}.`) + warehouse.quote(name) };
}

export function columnRef(
  { warehouse }: Target,
  column: Pick<DestinationColumn, "name" | "type" | "nullable">,
): ColumnRef {
  const { name, type, nullable } = column;
  return { name, type, nullable, sql: warehouse.quote(name), shape: warehouse.shapeOf(type) };
}

/** The name with a suffix, cut short where the two would pass the warehouse's limit. */
export function suffixed({ warehouse }: Target, name: string, suffix: string): string {
  const characters = Array.from(name);
  const ending = warehouse.fold(suffix);
  while (!fitsNameLimit(warehouse, characters.join("") + ending)) characters.pop();
  return characters.join("") + ending;
}
