// What may exist although the catalog lacks it, and what is certain not to.
import { keyOf, type Catalog } from "../../schema/catalog";
import { isStored, type QualifiedName } from "../../schema/table";
import { nearMiss } from "../../text/near-miss";
import type { Execution } from "../execution";
import { hasUnfamiliarExtension, isExtensionTable } from "./extensions";
import { refuse, shown } from "./refusals";
import { currentSchema, resolveRoutines, TEMPORARY_SCHEMA } from "./search-path";

/** A schema in which the files create no table belongs to the host. */
function isHostSchema({ tables }: Catalog, schema: string): boolean {
  if (schema === TEMPORARY_SCHEMA) return false;
  if (schema === "public" && tables.isEmpty()) return false;

  return !tables.some((table) => table.schema === schema);
}

/** Whether something that the catalog lacks may be there all the same. */
export function mayBeHosts(execution: Execution, { schema, name }: QualifiedName): boolean {
  const { catalog } = execution;
  if (catalog.outsideTables.has(name)) return true;
  if (isExtensionTable(name) || (schema === null && name.startsWith("pg_"))) return true;
  const home = schema ?? currentSchema(execution);
  if (home === undefined) return false;
  if (mayBeManagedPartition(catalog, name)) return true;
  if (schema === null && home === "public") return false;
  if (isHostSchema(catalog, home)) return true;
  // The files add to a schema that was there before them: only a slip for one of their own names is a mistake.
  const isShared = !catalog.schemas.has(home) && home !== TEMPORARY_SCHEMA && home !== currentSchema(execution);
  const ownNames = (): string[] =>
    [...catalog.tables.values()].filter((table) => table.schema === home).map((table) => table.name);
  return isShared && nearMiss(name, ownNames()) === undefined;
}

/** An extension such as pg_partman names the partitions that it makes after their table. */
function mayBeManagedPartition(catalog: Catalog, name: string): boolean {
  return (
    hasUnfamiliarExtension(catalog) &&
    catalog.tables.some((table) => table.partitionKey !== undefined && name.includes(`${table.name}_`))
  );
}

/** The name with the schema in which it was looked for first. */
export function assumedName(execution: Execution, { schema, name }: QualifiedName): QualifiedName {
  return { schema: schema ?? currentSchema(execution) ?? "public", name };
}

/** Something that we could not follow may have made an object that the catalog lacks. */
export function hasBlindSpots({ possibleTables, tables }: Catalog): boolean {
  return possibleTables.size > 0 || tables.some((table) => table.uncertain === true && isStored(table));
}

export function noteRemoved(execution: Execution, kind: "type" | "routine", name: QualifiedName): void {
  execution.update({ removed: execution.catalog.removed.add(kind + keyOf("postgres", name)) });
}

/** Whether a name that does not resolve is one that the files themselves took away. */
export function wasRemoved(execution: Execution, kind: "type" | "routine", name: QualifiedName): boolean {
  return execution.catalog.removed.has(kind + keyOf("postgres", assumedName(execution, name)));
}

/** Refuses a routine that the files took away. Any other that we do not know may be an extension's or the host's. */
export function requireNotRemoved(execution: Execution, name: QualifiedName): void {
  const { catalog } = execution;
  if (!wasRemoved(execution, "routine", name) || resolveRoutines(execution, name).length > 0) return;
  if (!hasBlindSpots(catalog) && !hasUnfamiliarExtension(catalog) && !catalog.extensions.has(name.name))
    refuse(execution, "undefined_function", `The routine ${shown(name)} no longer exists.`);
}
