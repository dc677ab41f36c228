// The tables and columns that a part of a query can see.
import type { Alias } from "libpg-query";
import type { Table } from "../../schema/table";
import { strings } from "./nodes";
import type { MaybeType } from "./result-types";

export interface Field {
  readonly name: string;
  readonly type: MaybeType;
  /** The stored column that reading it reads. */
  readonly origin?: { readonly table: Table; readonly column: string };
}

export interface Shape {
  readonly fields: readonly Field[];
  /** It may have further fields, or others. */
  readonly open: boolean;
}

export interface Relation extends Shape {
  readonly alias?: string;
  readonly table?: Table;
  /** Inside a join, whose own fields stand for these. */
  readonly joined?: boolean;
}

export interface Scope {
  readonly relations: readonly Relation[];
  readonly commonTables?: ReadonlyMap<string, Shape>;
  readonly outer?: Scope;
}

export const UNKNOWN_SHAPE: Shape = { fields: [], open: true };

export function relationOf(table: Table, alias = table.name): Relation {
  const fields = table.columns.map(({ name, type }) => ({
    name,
    type: type === "unknown" || table.uncertain ? undefined : type,
    origin: { table, column: name },
  }));
  return { alias, table, fields, open: table.uncertain ?? false };
}

export function renamed(shape: Shape, names: readonly string[]): Shape {
  if (names.length === 0) return shape;
  // Of an open shape we do not know which field a position is.
  if (shape.open) return { fields: names.map((name) => ({ name, type: undefined })), open: true };
  return {
    ...shape,
    fields: shape.fields.map((field, position) => ({ ...field, name: names[position] ?? field.name })),
  };
}

export function aliased(relation: Relation, alias: Alias | undefined): Relation {
  return alias ? { ...relation, ...renamed(relation, strings(alias.colnames)), alias: alias.aliasname } : relation;
}

export function* levelsOf(scope: Scope | undefined): Generator<Scope> {
  for (let level = scope; level; level = level.outer) yield level;
}

export function findRelation(scope: Scope, alias: string, schema?: string): Relation | undefined {
  for (const { relations } of levelsOf(scope)) {
    const relation = relations.find(
      ({ alias: own, table }) => own === alias && (schema === undefined || schema === table?.schema),
    );
    if (relation) return relation;
  }
  return undefined;
}

/** "unsure" where the name may be right though we cannot say what it means. */
export function findField(scope: Scope, parts: readonly string[]): Field | "unsure" | undefined {
  const [name = "", qualifier, schema] = parts.toReversed();
  if (qualifier !== undefined) {
    const relation = findRelation(scope, qualifier, schema);
    return relation?.fields.find((field) => field.name === name) ?? (relation?.open === false ? undefined : "unsure");
  }
  for (const { relations } of levelsOf(scope)) {
    const visible = relations.filter(({ joined }) => !joined);
    for (const { fields } of visible) {
      const field = fields.find((candidate) => candidate.name === name);
      if (field) return field;
    }
    if (visible.some(({ open }) => open)) return "unsure";
  }
  return findRelation(scope, name) && "unsure";
}
