import type { WarehouseStep } from "../pipelines/consequence";
import type { DestinationTable, ObservedTable } from "../pipelines/destination";
import { widens } from "../schema/type-shape";
import type { Warehouse } from "../warehouses/warehouse";

/** The step as a sentence. */
export function describeStep(step: WarehouseStep): string {
  switch (step.kind) {
    case "backfill":
      return `Fill ${step.table.name}.${step.to.name} from ${step.from.name}, where it is empty.`;
    case "joinColumns":
      return `Create a view of ${step.table.name} that joins ${step.from.name} and ${step.to.name}.`;
    case "fillConstant":
      return `Fill ${step.table.name}.${step.column.name} with its default, ${step.constant}, where it is empty.`;
    case "joinTables":
      return `Create the view ${step.view} over ${step.from.name} and ${step.to.name}.`;
    case "addColumn":
      return `Add ${step.table.name}.${step.column.name}, as ${step.column.type}.`;
    case "widenColumn":
      return `Change ${step.table.name}.${step.column.name} to ${step.column.type}.`;
    case "dropNotNull":
      return `Allow NULL in ${step.table.name}.${step.column.name}.`;
    case "renameColumn":
      return `Rename ${step.table.name}.${step.from} to ${step.to}.`;
    case "renameTable":
      return `Rename ${step.table.name} to ${step.to}.`;
    case "createTable":
      return `Create the table ${step.table.name}.`;
    case "statement":
      return `Run ${step.sql.replace(/;\s*$/, "")}.`;
    case "manual":
      return step.instruction;
  }
}

/** Whether the real destination shows that the step has not been taken. A step that leaves no mark there never is. */
export function isVisiblyUndone(
  step: WarehouseStep,
  observed: readonly ObservedTable[],
  warehouse: Warehouse,
): boolean {
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  const tableLike = ({ schema }: DestinationTable, name: string): ObservedTable | undefined =>
    observed.find((real) => same(real.name, name) && same(real.schema ?? schema ?? "", schema ?? real.schema ?? ""));
  const columnOf = (table: DestinationTable, name: string): ObservedTable["columns"][number] | undefined =>
    tableLike(table, table.name)?.columns.find((real) => same(real.name, name));
  switch (step.kind) {
    case "createTable":
      return tableLike(step.table, step.table.name) === undefined;
    case "renameTable":
      return tableLike(step.table, step.to) === undefined;
    case "addColumn":
      return columnOf(step.table, step.column.name) === undefined;
    case "renameColumn":
      return columnOf(step.table, step.to) === undefined;
    case "dropNotNull":
      return columnOf(step.table, step.column.name)?.nullable === false;
    case "widenColumn": {
      const real = columnOf(step.table, step.column.name);
      return real === undefined || !widens(warehouse.shapeOf(step.column.type), warehouse.shapeOf(real.type));
    }
    default:
      return false;
  }
}
