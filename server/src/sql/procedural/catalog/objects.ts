// What the dialects' catalogs share.
import { displayName, findTable, keyOf } from "../../../schema/catalog";
import type { Routine } from "../../../schema/objects";
import { quoteIfNeeded } from "../../../schema/quote";
import {
  hasOwnIndex,
  type Column,
  type Constraint,
  type Index,
  type QualifiedName,
  type Table,
} from "../../../schema/table";
import { currentDatabase } from "../../ddl/lookup";
import type { Frame } from "../frame";
import { ObjectId, THIS_DATABASE, UNKNOWN, type Value } from "../value";

export function databaseName({ execution }: Frame): string {
  return currentDatabase(execution) ?? THIS_DATABASE;
}

/** `kind` tells apart objects that may share a name. `table` is the one that it is, or belongs to. */
export function idOf(frame: Frame, kind: string, name: QualifiedName, table?: Table): ObjectId {
  const { dialect } = frame;
  const parts = frame.schemas(undefined).includes(name.schema) ? [name.name] : [name.schema ?? "", name.name];
  const text =
    dialect === "postgres" ? parts.map((part) => quoteIfNeeded(dialect, part)).join(".") : displayName(dialect, name);
  return new ObjectId(`${kind} ${keyOf(dialect, name)}`, text, name, table);
}

export function tableId(frame: Frame, table: Table): ObjectId {
  return idOf(frame, "relation", table, table);
}

export function memberId(frame: Frame, kind: string, table: Table, name: string): ObjectId {
  return idOf(frame, kind, { schema: table.schema, name }, table);
}

export function idOfTableNamed(frame: Frame, name: QualifiedName): Value {
  const table = findTable(frame.execution.catalog, name);
  return table ? tableId(frame, table) : UNKNOWN;
}

export function schemaId(schema: string | null): ObjectId {
  const name = schema ?? "";
  return new ObjectId(`schema ${name}`, name, { schema: null, name });
}

export function columnNumber(table: Table | undefined, name: string | undefined): Value {
  return name === undefined ? 0 : (table?.columns.find((column) => column.name === name)?.id ?? UNKNOWN);
}

export function allRoutines({ execution }: Frame): Routine[] {
  return [...execution.catalog.routines.values()].flat();
}

export interface AnyIndex extends Index {
  readonly constraint?: Constraint;
}

/** With those that back a constraint. */
export function indexesOf({ constraints, indexes }: Table): AnyIndex[] {
  const backing = constraints.filter(hasOwnIndex).map((constraint) => ({
    name: constraint.name,
    unique: constraint.kind !== "exclusion",
    parts: constraint.columns.map((column) => ({ column })),
    included: constraint.included,
    nullsNotDistinct: constraint.nullsNotDistinct,
    constraint,
  }));
  return [...backing, ...indexes];
}

/** The numbers in a type's parentheses. */
export function modifiersOf({ type }: Pick<Column, "type">): number[] {
  return /\((\d+(?:, ?\d+)?)\)/.exec(type)?.[1]?.split(",").map(Number) ?? [];
}

/** A type without its length or precision. */
export function baseTypeOf(type: string): string {
  return type.startsWith('"') ? type : type.replace(/\(.*\)/s, "");
}
