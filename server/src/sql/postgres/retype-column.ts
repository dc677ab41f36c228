// ALTER COLUMN … TYPE.
import type { ColumnDef, Node } from "libpg-query";
import { policiesUsing } from "../../schema/catalog";
import { keysReferringTo } from "../../schema/foreign-keys";
import type { Column, Table } from "../../schema/table";
import type { Execution } from "../execution";
import { cannotAssign, cannotCast } from "./casts";
import { changeColumn, columnOf, forbid, requireNoChildren, requireUntyped, type Clause } from "./clause";
import { collationOf, requireIdentityType } from "./columns";
import { findConstraint } from "./constraints";
import { readExpression, rowExpressionType } from "./expressions";
import { requireComparable } from "./foreign-keys";
import { nodeOf, strings } from "./nodes";
import { publicationsListing } from "./publications";
import { shown } from "./refusals";
import { familyOf, parentsOf, viewsReading } from "./relations";
import { LITERAL } from "./result-types";
import { declaredType } from "./type-names";

export function retypeColumn(clause: Clause): void {
  const { execution, table, command } = clause;
  const definition = nodeOf(command.def, "ColumnDef") ?? {};
  requireUntyped(clause);
  if (definition.raw_default) readExpression(clause, definition.raw_default, clause.span, clause.original);
  const column = columnOf(clause);
  if (column.inherited) forbid(clause, "invalid_table_definition", "is inherited: change it in the parent");
  const before = clause.original.columns.find(({ id }) => id === column.id) ?? column;
  if (before.type !== column.type)
    forbid(clause, "feature_not_supported", "cannot change its type twice in one statement");
  const type = declaredType(clause, definition.typeName);
  if (/^(?:small|big)?serial[248]?$/.test(type))
    forbid(clause, "undefined_object", `cannot become ${type}, which is only a shorthand for new columns`);
  if (column.identity) requireIdentityType(execution, table, { ...column, type });
  requireConvertible(clause, before, definition, type);
  requireNoChildren(clause);
  changeColumn(clause, column, (own, owner) => {
    requireUnused({ ...clause, table: owner }, own);
    const { type: defaultType } = own.default ?? {};
    if (defaultType !== undefined && cannotAssign(execution.catalog, defaultType, type))
      forbid(
        clause,
        "datatype_mismatch",
        `has a default that cannot become ${type}: drop the default first, and set it again afterwards`,
      );
    return { ...own, type, collation: collationOf(definition) };
  });
  for (const child of familyOf(execution.catalog, table).slice(1)) dropOrphanedChecks(execution, child, column);
  const retyped = execution.catalog.tables.get(table.id);
  if (retyped && definition.raw_default && !onlyCasts(definition.raw_default, column))
    execution.record({ kind: "updateRows", table: retyped, columns: [column.name], filtered: false, rewrite: true });
}

function onlyCasts(using: Node, column: Column): boolean {
  const inner = (nodeOf(using, "TypeCast") ?? nodeOf(using, "CollateClause"))?.arg;
  return inner ? onlyCasts(inner, column) : strings(nodeOf(using, "ColumnRef")?.fields).at(-1) === column.name;
}

/** The server makes a child's inherited checks again from its parent's, so one that the parent has lost goes too. */
function dropOrphanedChecks(execution: Execution, child: Table, column: Column): void {
  const parents = parentsOf(execution.catalog, child);
  const constraints = child.constraints.filter(
    ({ kind, inherited, declaredToo, columns, name }) =>
      kind !== "check" ||
      !inherited ||
      declaredToo ||
      !columns.includes(column.name) ||
      parents.some((parent) => findConstraint(parent, name)),
  );
  if (constraints.length < child.constraints.length) execution.putTable({ ...child, constraints });
}

function requireConvertible(clause: Clause, column: Column, { raw_default: using }: ColumnDef, type: string): void {
  const { execution, original: table } = clause;
  if (using && column.generated) forbid(clause, "invalid_column_definition", "is generated, so it takes no USING");
  const cast = nodeOf(using, "TypeCast");
  const given = using ? rowExpressionType(execution, using, table) : column.type;
  const before = cast && rowExpressionType(execution, cast.arg, table);
  if (given === undefined || given === LITERAL) return;
  if (before !== undefined && cannotCast(execution.catalog, before, given))
    forbid(clause, "cannot_coerce", `cannot be cast from ${before} to ${given}`);
  if (cannotAssign(execution.catalog, given, type))
    forbid(clause, "datatype_mismatch", `cannot go from ${given} to ${type} by itself: say how, with a cast in USING`);
}

function requireUnused(clause: Clause, column: Column): void {
  const { execution, table } = clause;
  const { name } = column;
  if (table.partitionKey?.columns.includes(name)) forbid(clause, "invalid_table_definition", "is in the partition key");
  const [user] = [
    ...viewsReading(execution, table, name)
      .filter(({ uncertain }) => !uncertain)
      .map((view) => `the ${view.kind} ${shown(view)}`),
    ...table.columns
      .filter(({ generated }) => generated?.columns?.includes(name))
      .map((other) => `the generated column ${other.name}`),
    ...table.triggers.filter(({ columns }) => columns?.includes(name)).map((trigger) => `the trigger ${trigger.name}`),
    ...policiesUsing(execution.catalog, table, column).map((policy) => `the policy ${policy.name}`),
    ...publicationsListing(execution.catalog, table, column).map(
      (publication) => `the publication ${publication.name}`,
    ),
  ];
  if (user !== undefined) forbid(clause, "feature_not_supported", `cannot change its type while ${user} uses it`);
}

/** The server makes the foreign keys again once every type has changed. */
export function recheckKeys({ execution, table, command: { name = "" } }: Clause): void {
  for (const constraint of table.constraints)
    if (constraint.references && constraint.columns.includes(name)) requireComparable(execution, table, constraint);
  for (const { child, key } of keysReferringTo(execution.catalog, table))
    if (key.references.columns.includes(name)) requireComparable(execution, child, key);
}
