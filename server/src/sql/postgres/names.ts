// The names that the server makes up, and how it quotes a name.
import type { Node } from "libpg-query";
import { findTable, keyOf, tablesWithMember, type Catalog } from "../../schema/catalog";
import { quoteIfNeeded } from "../../schema/quote";
import type { QualifiedName, Table } from "../../schema/table";
import { nodeOf, nodesOf, strings } from "./nodes";
import { findIndexOwner, hasIndexNamed } from "./search-path";

const MOST_BYTES = 63;

/** The server's `quote_ident`. */
export function quoteIdentifier(name: string): string {
  return quoteIfNeeded("postgres", name);
}

/** As the server prints a name when the search path is `public`. */
export function spellName({ schema, name }: QualifiedName): string {
  const bare = quoteIdentifier(name);
  return schema === null || schema === "public" ? bare : `${quoteIdentifier(schema)}.${bare}`;
}

function clip(name: string, bytes: number): string {
  if (Buffer.byteLength(name) === name.length) return name.slice(0, bytes);
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(bytes)).read);
}

/** `table_columns_label`, with the longer of the first two parts cut until the whole fits. */
function objectName(table: string, columns: readonly string[], label: string): string {
  const detail = columns.join("_");
  const room = MOST_BYTES - label.length - (columns.length > 0 ? 2 : 1);
  let [tableBytes, detailBytes] = [Buffer.byteLength(table), Buffer.byteLength(detail)];
  while (tableBytes + detailBytes > room) {
    if (tableBytes > detailBytes) tableBytes--;
    else detailBytes--;
  }
  return [clip(table, tableBytes), ...(columns.length > 0 ? [clip(detail, detailBytes)] : []), label].join("_");
}

export function freeName(
  table: string,
  columns: readonly string[],
  label: string,
  isTaken: (name: string) => boolean,
): string {
  for (let attempt = 0; ; attempt++) {
    const name = objectName(table, columns, attempt === 0 ? label : `${label}${attempt}`);
    if (!isTaken(name)) return name;
  }
}

/** Tables, views, indexes, sequences and composite types share their names. */
export function relationExists(catalog: Catalog, name: QualifiedName): boolean {
  const key = keyOf("postgres", name);
  return (
    findTable(catalog, name) !== undefined ||
    catalog.sequences.has(key) ||
    catalog.types.get(key)?.kind === "composite" ||
    findIndexOwner(catalog, name) !== undefined
  );
}

/** `table` may be a draft that the catalog does not hold yet. */
export function isRelationNameTaken(catalog: Catalog, table: Table, name: string): boolean {
  return table.name === name || hasIndexNamed(table, name) || relationExists(catalog, { schema: table.schema, name });
}

/** A made-up name avoids every constraint of the schema. */
export function isConstraintNameTaken(catalog: Catalog, table: Table, name: string): boolean {
  return [table, ...tablesWithMember(catalog, { schema: table.schema, name })].some(({ constraints }) =>
    constraints.some((constraint) => constraint.name === name),
  );
}

/** What an index calls its own columns: a repeated name gets a number. */
export function distinctNames(names: readonly string[]): string[] {
  const chosen = new Set<string>();
  for (const name of names) {
    let candidate = name;
    for (let count = 1; chosen.has(candidate); count++)
      candidate = `${clip(name, MOST_BYTES - String(count).length)}${count}`;
    chosen.add(candidate);
  }
  return [...chosen];
}

/** The name of an output column that has no alias. */
export function impliedName(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  const firm = firmName(node);
  if (firm !== undefined) return firm;
  if ("TypeCast" in node) return strings(node.TypeCast.typeName?.names).at(-1);
  if ("CollateClause" in node) return impliedName(node.CollateClause.arg);
  if ("A_Indirection" in node) return impliedName(node.A_Indirection.arg);
  return "CaseExpr" in node ? "case" : undefined;
}

const FIXED_NAMES: Readonly<Record<string, string>> = {
  A_ArrayExpr: "array",
  RowExpr: "row",
  CoalesceExpr: "coalesce",
  GroupingFunc: "grouping",
  JsonObjectConstructor: "json_object",
  JsonArrayConstructor: "json_array",
  JsonArrayQueryConstructor: "json_array",
  JsonObjectAgg: "json_objectagg",
  JsonArrayAgg: "json_arrayagg",
  JsonParseExpr: "json",
};

/** A name that a cast around the expression does not replace. */
function firmName(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if ("ColumnRef" in node) return strings(node.ColumnRef.fields).at(-1);
  if ("FuncCall" in node) return strings(node.FuncCall.funcname).at(-1);
  if ("A_Indirection" in node)
    return strings(node.A_Indirection.indirection).at(-1) ?? firmName(node.A_Indirection.arg);
  if ("TypeCast" in node) return firmName(node.TypeCast.arg);
  if ("CollateClause" in node) return firmName(node.CollateClause.arg);
  if ("CaseExpr" in node) return firmName(node.CaseExpr.defresult);
  if ("A_Expr" in node) return node.A_Expr.kind === "AEXPR_NULLIF" ? "nullif" : undefined;
  if ("MinMaxExpr" in node) return node.MinMaxExpr.op === "IS_GREATEST" ? "greatest" : "least";
  if ("SQLValueFunction" in node) return node.SQLValueFunction.op?.replace(/^SVFOP_|_N$/g, "").toLowerCase();
  if ("JsonFuncExpr" in node) return node.JsonFuncExpr.op?.replace(/_OP$/, "").toLowerCase();
  if (!("SubLink" in node)) return FIXED_NAMES[Object.keys(node)[0] ?? ""];
  const { subLinkType, subselect } = node.SubLink;
  if (subLinkType === "EXISTS_SUBLINK") return "exists";
  if (subLinkType === "ARRAY_SUBLINK") return "array";
  if (subLinkType !== "EXPR_SUBLINK") return undefined;
  let select = nodeOf(subselect, "SelectStmt");
  while (select?.larg) select = select.larg;
  const [target] = nodesOf(select?.targetList, "ResTarget");
  return target?.name ?? impliedName(target?.val) ?? "?column?";
}
