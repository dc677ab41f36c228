// Reads a query for the shape of its result, and for the tables, columns and other objects that it depends on.
import type { ColumnRef, JoinExpr, Node, RangeFunction, RangeVar, SelectStmt, WithClause } from "libpg-query";
import type { ObjectUse, Table, ViewSource } from "../../schema/table";
import { requireColumn } from "../tables";
import { SYSTEM_COLUMNS, useIn } from "./expressions";
import { impliedName } from "./names";
import { dottedName, nodeOf, nodesOf, relationName, strings, walk } from "./nodes";
import { refuseMissing } from "./refusals";
import { isOtherRelation, lookUpPossibleTable } from "./relations";
import { commonType, settled, typeOf, type MaybeType } from "./result-types";
import {
  aliased,
  findField,
  findRelation,
  levelsOf,
  relationOf,
  renamed,
  UNKNOWN_SHAPE,
  type Field,
  type Relation,
  type Scope,
  type Shape,
} from "./scope";
import { resolveRoutines, resolveTable } from "./search-path";
import type { Context } from "./source";
import { fieldsOf, spellType } from "./type-names";

export class QueryReader {
  readonly uses: ObjectUse[] = [];
  private readonly columnsRead = new Map<Table, Set<string>>();
  private readonly subqueries = new Map<Node, Shape>();

  constructor(
    private readonly context: Context,
    /** Runs an INSERT, UPDATE, DELETE or MERGE inside WITH. */
    private readonly write: (reader: QueryReader, node: Node, scope: Scope) => Shape = () => UNKNOWN_SHAPE,
  ) {}

  get reads(): ViewSource[] {
    return [...this.columnsRead].map(([{ schema, name }, columns]) => ({
      table: { schema, name },
      columns: [...columns],
    }));
  }

  query(node: Node | undefined, outer: Scope = { relations: [] }): Shape {
    if (!node) return UNKNOWN_SHAPE;
    let shape = this.subqueries.get(node);
    if (!shape) {
      const { fields, open } =
        "SelectStmt" in node ? this.select(node.SelectStmt, outer) : this.write(this, node, outer);
      shape = { fields: fields.map(({ name, type }) => ({ name, type: settled(type) })), open };
      this.subqueries.set(node, shape);
    }
    return shape;
  }

  withCommonTables(clause: WithClause | undefined, outer: Scope): Scope {
    if (!clause) return outer;
    const commonTables = new Map<string, Shape>();
    const scope = { relations: [], commonTables, outer };
    const expressions = nodesOf(clause.ctes, "CommonTableExpr");
    if (clause.recursive) for (const { ctename = "" } of expressions) commonTables.set(ctename, UNKNOWN_SHAPE);
    for (const { ctename = "", ctequery, aliascolnames, search_clause, cycle_clause } of expressions) {
      const names = strings(aliascolnames);
      const seed = clause.recursive ? nodeOf(ctequery, "SelectStmt") : undefined;
      if (seed?.larg && !seed.withClause && !search_clause && !cycle_clause)
        commonTables.set(ctename, renamed(this.query({ SelectStmt: seed.larg }, scope), names));
      const shape = renamed(this.query(ctequery, scope), names);
      commonTables.set(ctename, (search_clause ?? cycle_clause) ? { ...shape, open: true } : shape);
    }
    return scope;
  }

  /** The scope with the FROM list's relations after those of `start`. */
  from(items: readonly Node[] | undefined, outer: Scope, start: readonly Relation[] = []): Scope {
    const relations = [...start];
    for (const item of items ?? []) relations.push(...this.fromItem(item, { relations, outer }));
    return { relations, outer };
  }

  targets(list: readonly Node[] | undefined, scope: Scope): Shape {
    const shapes = nodesOf(list, "ResTarget").map(({ name, val }): Shape => {
      const expanded = this.expandStar(val, scope);
      if (expanded) return expanded;
      this.expression(val, scope);
      return { fields: [{ name: name ?? impliedName(val) ?? "?column?", type: this.typeOf(val, scope) }], open: false };
    });
    return { fields: shapes.flatMap(({ fields }) => fields), open: shapes.some(({ open }) => open) };
  }

  expression(tree: unknown, scope: Scope): void {
    walk(tree, (node) => {
      if ("SelectStmt" in node) this.query(node, scope);
      else if ("ColumnRef" in node) this.column(node.ColumnRef, scope);
      else {
        const use = useIn(this.context.execution, node);
        if (use) this.uses.push(use);
        return !("typemod" in node);
      }
      return false;
    });
  }

  /** The columns of `table` that an expression over one of its rows is known to read. */
  columnsReadFrom(table: Table, expression: Node | undefined): ReadonlySet<string> {
    const columns = new Set<string>();
    this.columnsRead.set(table, columns);
    this.expression(expression, { relations: [relationOf(table)] });
    return columns;
  }

  private select(statement: SelectStmt, enclosing: Scope): Shape {
    const outer = this.withCommonTables(statement.withClause, enclosing);
    if (statement.larg && statement.rarg)
      return merged([this.select(statement.larg, outer), this.select(statement.rarg, outer)]);
    if (statement.valuesLists) {
      this.expression(statement.valuesLists, outer);
      const row = (items: readonly Node[] = []): Field[] =>
        items.map((item, at) => ({ name: `column${at + 1}`, type: this.typeOf(item, outer) }));
      return merged(nodesOf(statement.valuesLists, "List").map(({ items }) => ({ fields: row(items), open: false })));
    }
    const scope = this.from(statement.fromClause, outer);
    const shape = this.targets(statement.targetList, scope);
    this.expression([statement.whereClause, statement.havingClause, statement.windowClause], scope);
    // These may name an output column. ORDER BY prefers one; GROUP BY falls back on one.
    const isOutput = (node: Node | undefined): boolean => {
      const [name, more] = strings(nodeOf(node, "ColumnRef")?.fields);
      return more === undefined && shape.fields.some((field) => field.name === name);
    };
    const order = [
      ...nodesOf(statement.sortClause, "SortBy").map(({ node }) => node),
      ...(statement.distinctClause ?? []),
    ];
    this.expression(
      order.filter((node) => !isOutput(node)),
      scope,
    );
    const outputs = { fields: shape.fields.map(({ name, type }) => ({ name, type })), open: shape.open };
    this.expression(statement.groupClause, { relations: [...scope.relations, outputs], outer });
    return shape;
  }

  typeOf(node: Node | undefined, scope: Scope): MaybeType {
    const columnType = (parts: readonly string[]): MaybeType => {
      const field = findField(scope, parts);
      return typeof field === "object" ? field.type : undefined;
    };
    const subqueryType = (query: Node | undefined): MaybeType => {
      const { fields, open } = this.query(query, scope);
      return open ? undefined : fields[0]?.type;
    };
    return typeOf({ execution: this.context.execution, columnType, subqueryType }, node);
  }

  private read({ origin }: Field): void {
    if (origin) this.columnsRead.get(origin.table)?.add(origin.column);
  }

  private column({ fields, location }: ColumnRef, scope: Scope): void {
    const { execution, source } = this.context;
    const parts = strings(fields);
    const field = parts.length === fields?.length ? findField(scope, parts) : "unsure";
    if (typeof field === "object") this.read(field);
    // In a block or a routine, the name may be a variable's.
    if (field !== undefined || execution.isNested) return;
    const [name = "", qualifier] = parts.toReversed();
    // `t.f` may call f(t).
    if (SYSTEM_COLUMNS.has(name) || (qualifier !== undefined && isRowFunction(this.context, name))) return;
    const named = qualifier === undefined ? undefined : findRelation(scope, qualifier);
    const relations = named ? [named] : scope.relations.filter(({ joined }) => !joined);
    const missing = { name, span: source.bareName(location) };
    const [{ table } = { table: undefined }, another] = relations;
    execution.at(execution.locate(missing.span), () => {
      if (table && !another) requireColumn(execution, table, missing);
      const names = relations.flatMap((relation) => relation.fields.map((each) => each.name));
      refuseMissing(execution, "undefined_column", `The query has no column ${parts.join(".")}.`, missing, names);
    });
  }

  private expandStar(node: Node | undefined, scope: Scope): Shape | undefined {
    const [reference, indirection] = [nodeOf(node, "ColumnRef"), nodeOf(node, "A_Indirection")];
    if (!nodeOf((reference?.fields ?? indirection?.indirection)?.at(-1), "A_Star")) return undefined;
    if (indirection) {
      this.expression(indirection.arg, scope);
      return UNKNOWN_SHAPE;
    }
    const [qualifier, schema] = strings(reference?.fields).toReversed();
    const shapes =
      qualifier === undefined
        ? scope.relations.filter(({ joined }) => !joined)
        : [findRelation(scope, qualifier, schema) ?? UNKNOWN_SHAPE];
    const fields = shapes.flatMap((shape) => shape.fields);
    for (const field of fields) this.read(field);
    return { fields, open: shapes.some(({ open }) => open) };
  }

  /** `beside` holds the relations to the left, which only LATERAL and functions see. */
  private fromItem(node: Node | undefined, beside: Required<Pick<Scope, "relations" | "outer">>): Relation[] {
    if (!node) return [];
    if ("RangeVar" in node) return [aliased(this.namedRelation(node.RangeVar, beside), node.RangeVar.alias)];
    if ("JoinExpr" in node) return this.join(node.JoinExpr, beside);
    if ("RangeFunction" in node) return [this.functionRelation(node.RangeFunction, beside)];
    if ("RangeTableSample" in node) return this.fromItem(node.RangeTableSample.relation, beside);
    if (!("RangeSubselect" in node))
      return [aliased(UNKNOWN_SHAPE, (nodeOf(node, "JsonTable") ?? nodeOf(node, "RangeTableFunc"))?.alias)];
    const { subquery, lateral, alias } = node.RangeSubselect;
    return [aliased(this.query(subquery, lateral ? beside : beside.outer), alias)];
  }

  private namedRelation(relation: RangeVar, scope: Scope): Relation {
    const { execution, source } = this.context;
    const name = relationName(relation);
    for (const { commonTables } of name.schema === null ? levelsOf(scope) : []) {
      const shape = commonTables?.get(name.name);
      if (shape) return { ...shape, alias: name.name };
    }
    const table = resolveTable(execution, name);
    if (!table && !isOtherRelation(execution, name))
      execution.at(execution.locate(source.bareName(relation.location)), () =>
        lookUpPossibleTable(this.context, relation),
      );
    if (!table) return { ...UNKNOWN_SHAPE, alias: name.name };
    if (!this.columnsRead.has(table)) this.columnsRead.set(table, new Set());
    return relationOf(table);
  }

  private join(
    { larg, rarg, quals, usingClause, isNatural, alias, join_using_alias, jointype }: JoinExpr,
    { relations, outer }: Required<Pick<Scope, "relations" | "outer">>,
  ): Relation[] {
    const lefts = this.fromItem(larg, { relations, outer });
    const rights = this.fromItem(rarg, { relations: [...relations, ...lefts], outer });
    const inner = [...lefts, ...rights];
    this.expression(quals, { relations: inner, outer: { relations, outer } });
    const [left = UNKNOWN_SHAPE, right = UNKNOWN_SHAPE] = [lefts, rights].map((side) =>
      side.find(({ joined }) => !joined),
    );
    const shared = isNatural
      ? left.fields.map(({ name }) => name).filter((name) => right.fields.some((field) => field.name === name))
      : strings(usingClause);
    const common = shared.map((name) => {
      const sides = [left, right].map(({ fields }) => fields.find((field) => field.name === name));
      for (const field of sides) if (field) this.read(field);
      return {
        name,
        type: commonType((jointype === "JOIN_RIGHT" ? sides.toReversed() : sides).map((field) => field?.type)),
      };
    });
    const rest = [...left.fields, ...right.fields].filter(({ name }) => !shared.includes(name));
    const whole = aliased({ fields: [...common, ...rest], open: left.open || right.open }, alias);
    const usingAlias = join_using_alias ? [{ fields: common, open: false, alias: join_using_alias.aliasname }] : [];
    return [whole, ...[...(alias ? [] : inner), ...usingAlias].map((relation) => ({ ...relation, joined: true }))];
  }

  private functionRelation({ functions, alias, coldeflist, ordinality }: RangeFunction, scope: Scope): Relation {
    const calls = nodesOf(functions, "List").map(({ items }) => items?.[0]);
    this.expression(calls, scope);
    const name = alias?.aliasname ?? impliedName(calls[0]) ?? "";
    const declared = nodesOf(coldeflist, "ColumnDef").map(({ colname = "", typeName }) => ({
      name: colname,
      type: spellType(this.context.execution, typeName),
    }));
    const fields = coldeflist ? declared : calls.length === 1 ? this.resultFields(calls[0], name, scope) : undefined;
    const numbered = fields && {
      fields: [...fields, ...(ordinality ? [{ name: "ordinality", type: "bigint" }] : [])],
      open: false,
    };
    return aliased({ ...(numbered ?? UNKNOWN_SHAPE), alias: name }, alias);
  }

  private resultFields(call: Node | undefined, alias: string, scope: Scope): readonly Field[] | undefined {
    const { execution } = this.context;
    const name = dottedName(strings(nodeOf(call, "FuncCall")?.funcname));
    const [routine, overload] = resolveRoutines(execution, name);
    const outputs = routine?.parameters.filter(({ mode }) => mode === "out" || mode === "inout") ?? [];
    if (overload ?? routine?.uncertain) return undefined;
    if (outputs.length > 0) return outputs.every((output) => output.name !== "") ? outputs : undefined;
    const type =
      routine || /^(?:unnest|generate_series|regexp_split_to_table)$/.test(name.name)
        ? this.typeOf(call, scope)
        : undefined;
    if (type === undefined) return undefined;
    return (
      fieldsOf(execution.catalog, type)?.map((field) => ({ name: field.name, type: field.type })) ??
      (isPlainType(type) ? [{ name: alias, type }] : undefined)
    );
  }
}

function isPlainType(type: string): boolean {
  return /^(?:text|uuid|integer|bigint|smallint|numeric|boolean|date|jsonb?|character varying|timestamp .*)$/.test(
    type,
  );
}

function isRowFunction({ execution }: Context, name: string): boolean {
  return (
    /^(?:count|row_to_json|to_jsonb?|jsonb?_agg|array_agg)$/.test(name) ||
    resolveRoutines(execution, { schema: null, name }).length > 0
  );
}

/** The branches of a UNION, or the rows of VALUES. */
function merged(shapes: readonly Shape[]): Shape {
  const typeAt = (position: number): MaybeType =>
    commonType(shapes.map(({ fields, open }) => (open ? undefined : fields[position]?.type)));
  const [first = UNKNOWN_SHAPE] = shapes;
  return { fields: first.fields.map(({ name }, position) => ({ name, type: typeAt(position) })), open: first.open };
}
