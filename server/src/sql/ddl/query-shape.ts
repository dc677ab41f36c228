// The columns that a query yields: what a view, CREATE TABLE … AS and SELECT … INTO are made of.
import type { Column, Table, ViewSource } from "../../schema/table";
import type { Span } from "../../text/place";
import type { Execution } from "../execution";
import type { Expression, Query, Select, SelectItem, Source } from "../syntax/ast";
import type { Cursor } from "../syntax/cursor";
import { parseQuery } from "../syntax/query";
import { requireColumnAt } from "../tables";
import { mustBeListed } from "./expression";
import { findMember, requireTable, sameLetters } from "./lookup";

export const UNKNOWN_TYPE = "unknown";

export type QueryColumn = Omit<Column, "id">;

export interface WrittenQuery {
  /** Absent where it goes beyond our grammar. */
  readonly tree?: Query;
  readonly span: Span;
  /** Where each name stands last, since the tree has no spans. */
  readonly names: ReadonlyMap<string, Span>;
}

export interface QueryShape {
  /** Absent when not even their names can be told. */
  readonly columns?: readonly QueryColumn[];
  readonly reads: readonly ViewSource[];
}

/** The column that a dialect makes of an expression that is not itself a column, where it can tell. */
export type ExpressionTyping = (expression: Expression) => Omit<QueryColumn, "name"> | undefined;

interface Scope {
  readonly alias: string;
  readonly columns?: readonly QueryColumn[];
  /** Where it is a table whose columns are certain. */
  readonly table?: Table;
}

/** Reads up to the end of the statement, or to one of `endings`. */
export function readQuery(cursor: Cursor, ...endings: string[][]): WrittenQuery {
  if (cursor.atEnd()) cursor.fail("a query");
  const [{ start }, from] = [cursor.peek(), cursor.position];
  const parsed = cursor.attempt(() => parseQuery(cursor));
  const isWhole = cursor.atEnd() || cursor.at(";") || endings.some((keys) => cursor.at(...keys));
  while (!cursor.atEnd()) cursor.skip();
  const names = new Map<string, Span>();
  for (let at = from - cursor.position; at < 0; at++)
    if (cursor.atName(at) && cursor.peek(at + 1).key !== ".") names.set(cursor.peek(at).value, cursor.peek(at));
  return { tree: isWhole ? parsed : undefined, span: cursor.spanFrom(start), names };
}

export function shapeOf(execution: Execution, written: WrittenQuery, typing: ExpressionTyping): QueryShape {
  const shaper = new Shaper(execution, written, typing);
  return { columns: written.tree && shaper.columnsOf(written.tree, []), reads: shaper.reads };
}

export function isFullyKnown({ columns }: Pick<QueryShape, "columns">): boolean {
  return columns?.every(({ type }) => type !== UNKNOWN_TYPE) === true;
}

export function withAliases(
  columns: readonly QueryColumn[] | undefined,
  aliases: readonly string[] = [],
): readonly QueryColumn[] | undefined {
  if (aliases.length === 0) return columns;
  return aliases.map((name, at) => ({ type: UNKNOWN_TYPE, nullable: true, ...columns?.[at], name }));
}

class Shaper {
  readonly reads: ViewSource[] = [];

  constructor(
    private readonly execution: Execution,
    private readonly written: WrittenQuery,
    private readonly typing: ExpressionTyping,
  ) {}

  columnsOf(query: Query, outer: readonly Scope[]): readonly QueryColumn[] | undefined {
    let common = outer;
    for (const { name: alias, columnAliases, query: body } of query.with ?? []) {
      const columns = withAliases(this.columnsOf(body, [{ alias }, ...common]), columnAliases);
      common = [{ alias, columns }, ...common];
    }
    if (query.kind === "select") return this.selected(query, common);
    if (query.kind === "values" || query.kind === "unread") return undefined;
    let first: Query = query;
    while ("left" in first && (first === query || !first.with)) {
      this.columnsOf(first.right, common);
      first = first.left;
    }
    return this.columnsOf(first, common)?.map(({ name }) => ({ name, type: UNKNOWN_TYPE, nullable: true }));
  }

  private selected(query: Select, common: readonly Scope[]): readonly QueryColumn[] | undefined {
    const { from, items, groupBy } = query;
    let scopes: Scope[] = [];
    for (const source of from) {
      const [scope, { join }] = [this.scopeOf(source, common), source];
      if (join === "right" || join === "full") scopes = scopes.map(optional);
      scopes.push(join === "left" || join === "full" ? optional(scope) : scope);
    }
    if (query === this.written.tree) this.requireItems(items, scopes);
    const mergesColumns = from.some(({ using }) => using !== undefined);
    if (mergesColumns && items.some(({ expression }) => expression.kind === "star" && !expression.qualifier))
      return undefined;
    // Beside an aggregate, a column is NULL when there is no row.
    const mayAggregate = !groupBy && items.some(({ text }) => /^(?:count|sum|min|max|avg)\s*\(/i.test(text));
    const columns = items.map((item) => this.itemColumns(item, mayAggregate ? scopes.map(optional) : scopes));
    return columns.every((part) => part !== undefined) ? columns.flat() : undefined;
  }

  /** Only for the outermost query: an inner one may read the tables around it. */
  private requireItems(items: readonly SelectItem[], scopes: readonly Scope[]): void {
    const { execution, written } = this;
    for (const { expression, text } of items) {
      const [name, qualifier] = expression.kind === "name" && !text.includes('"') ? expression.parts.toReversed() : [];
      if (name === undefined || !mustBeListed(execution, name)) continue;
      const tables = within(scopes, qualifier).map(({ table }) => table);
      if (
        !tables[0] ||
        tables.some((table) => !table || findMember(table.columns, name) || findMember(table.columns, qualifier ?? ""))
      )
        continue;
      requireColumnAt(execution, tables[0], { name, span: written.names.get(name) ?? written.span });
    }
  }

  private scopeOf({ relation, alias, columnAliases }: Source, common: readonly Scope[]): Scope {
    if (relation.kind === "function") return { alias: alias ?? "" };
    if (relation.kind === "query")
      return { alias: alias ?? "", columns: withAliases(this.columnsOf(relation.query, common), columnAliases) };
    const { name, qualifiers } = relation;
    const own = qualifiers.length === 0 ? common.find((scope) => sameLetters(scope.alias, name)) : undefined;
    if (own !== undefined || name.startsWith("@")) return { alias: alias ?? name, columns: own?.columns };
    const { execution, written } = this;
    let known: Table | undefined;
    const { start, end } = written.names.get(name) ?? written.span;
    execution.clause({ start, end }, () => {
      const table = requireTable(execution, { ...relation, span: { start, end } });
      if (!table) return;
      const named = table.columns.map((column) => column.name).filter((column) => written.names.has(column));
      this.reads.push({ table: { schema: table.schema, name: table.name }, columns: named });
      if (!table.uncertain && table.columns.length > 0) known = table;
    });
    return { alias: alias ?? name, columns: known?.columns, table: known?.kind === "table" ? known : undefined };
  }

  private itemColumns(
    { expression, alias, text }: SelectItem,
    scopes: readonly Scope[],
  ): readonly QueryColumn[] | undefined {
    if (expression.kind === "star") {
      const parts = within(scopes, expression.qualifier).map(({ columns }) => columns);
      return parts.length > 0 && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
    }
    const unknown = { type: UNKNOWN_TYPE, nullable: true };
    if (expression.kind !== "name") return [{ ...(this.typing(expression) ?? unknown), name: alias ?? text }];
    const name = expression.parts.at(-1) ?? text;
    const [found] = within(scopes, expression.parts.at(-2)).flatMap(
      ({ columns }) => findMember(columns ?? [], name) ?? [],
    );
    return [{ ...(found ?? unknown), name: alias ?? name }];
  }
}

function within(scopes: readonly Scope[], qualifier: string | undefined): readonly Scope[] {
  return scopes.filter(({ alias }) => qualifier === undefined || sameLetters(alias, qualifier));
}

function optional(scope: Scope): Scope {
  return { ...scope, columns: scope.columns?.map((column) => ({ ...column, nullable: true })) };
}
