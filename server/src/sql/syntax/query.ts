import {
  call,
  literal,
  operation,
  type CommonTable,
  type Expression,
  type Ordering,
  type Query,
  type Relation,
  type Select,
  type SelectItem,
  type Source,
} from "./ast";
import type { Cursor } from "./cursor";
import { parseExpression } from "./expression";
import { parseCall, parsePrimary } from "./primary";

/** Words that follow a select item or a table, and so are not its alias. */
const NOT_AN_ALIAS = new Set(
  `FROM WHERE GROUP HAVING ORDER LIMIT OFFSET FETCH FOR UNION EXCEPT INTERSECT INTO WINDOW ON USING JOIN INNER LEFT RIGHT
   FULL CROSS OUTER NATURAL STRAIGHT_JOIN WITH OPTION LOCK USE FORCE IGNORE`.split(/\s+/),
);
const MYSQL_HINT = /^(?:HIGH_PRIORITY|STRAIGHT_JOIN|SQL_(?:(?:NO_)?CACHE|\w+_RESULT|CALC_FOUND_ROWS))$/;
const NEVER_LAST = ["SELECT", "FROM", "JOIN", "ON", "WHERE", "AND", "OR", "BY", ",", "="];

export function atQuery(cursor: Cursor, ahead = 0): boolean {
  return ["SELECT", "WITH", "VALUES"].includes(cursor.peek(ahead).key);
}

/** For a query that was skipped, not parsed: a half-typed one shows by its last word. */
export function requireFinished(cursor: Cursor): void {
  const { key, start } = cursor.previous();
  if (NEVER_LAST.includes(key) && cursor.text[start - 1] !== ".") cursor.fail("the rest of the query");
}

export function parseQuery(cursor: Cursor): Query {
  const common = cursor.accept("WITH") ? parseCommonTables(cursor) : undefined;
  let query = parseTerm(cursor);
  for (let kind; (kind = cursor.acceptAny("UNION", "EXCEPT", "INTERSECT"));)
    query = { kind, all: cursor.acceptAny("ALL", "DISTINCT") === "ALL", left: query, right: parseTerm(cursor) };
  const orderBy = parseOrderBy(cursor);
  if (cursor.accept("FOR", "XML", "PATH")) return concatenated(cursor, query, orderBy);
  const { limit = query.limit, offset = query.offset } = parseLimits(cursor);
  if (cursor.accept("FOR", "UPDATE") || cursor.accept("FOR", "SHARE") || cursor.accept("OPTION")) cursor.skipTo(";");
  return { ...query, with: common ?? query.with, orderBy: orderBy ?? query.orderBy, limit, offset };
}

/** `FOR XML PATH('')` is how T-SQL joined strings before it had `STRING_AGG`. */
function concatenated(cursor: Cursor, query: Query, orderBy: Ordering[] | undefined): Query {
  const separator = cursor.parenthesized(() => cursor.string());
  if (separator !== "" || query.kind !== "select" || query.items.length > 1 || query.limit || query.groupBy)
    cursor.fail("a list of strings");
  const { distinct, items } = query;
  const joined = (item: Expression): Expression => ({
    ...call("string_agg", item, literal("")),
    orderBy,
    distinct: distinct === true,
  });
  return { ...query, items: items.map(({ expression, text }) => ({ expression: joined(expression), text })) };
}

export function parseOrderBy(cursor: Cursor): Ordering[] | undefined {
  if (!cursor.accept("ORDER", "BY")) return undefined;
  return cursor.list(() => {
    const ordering = { expression: parseExpression(cursor), descending: cursor.acceptAny("ASC", "DESC") === "DESC" };
    if (cursor.accept("NULLS")) cursor.next();
    return ordering;
  });
}

function parseCommonTables(cursor: Cursor): CommonTable[] {
  cursor.accept("RECURSIVE");
  return cursor.list(() => {
    const { name } = cursor.name();
    const columnAliases = parseColumnAliases(cursor);
    cursor.expect("AS");
    cursor.accept("NOT");
    cursor.accept("MATERIALIZED");
    return { name, columnAliases, query: cursor.parenthesized(() => parseQuery(cursor)) };
  });
}

function parseLimits(cursor: Cursor): Pick<Query, "limit" | "offset"> {
  let limit: Expression | undefined;
  let offset: Expression | undefined;
  for (;;) {
    if (cursor.accept("LIMIT")) {
      limit = parseExpression(cursor);
      if (cursor.accept(",")) [offset, limit] = [limit, parseExpression(cursor)];
    } else if (cursor.accept("OFFSET")) offset = parseExpression(cursor);
    else if (cursor.accept("FETCH", "FIRST") || cursor.accept("FETCH", "NEXT")) limit = parseExpression(cursor);
    else return { limit, offset };
    if (cursor.acceptAny("ROW", "ROWS")) cursor.accept("ONLY");
  }
}

function parseTerm(cursor: Cursor): Query {
  if (cursor.at("(")) return cursor.parenthesized(() => parseQuery(cursor));
  if (cursor.expectAny("SELECT", "VALUES") === "SELECT") return parseSelect(cursor);
  const rows = cursor.list(() => {
    cursor.accept("ROW");
    return cursor.parenthesized(() => cursor.list(() => parseExpression(cursor)));
  });
  return { kind: "values", rows };
}

function parseSelect(cursor: Cursor): Select {
  const distinct = cursor.accept("DISTINCT", "ON")
    ? cursor.parenthesized(() => cursor.list(() => parseExpression(cursor)))
    : cursor.acceptAny("DISTINCT", "ALL") === "DISTINCT";
  while (cursor.isMysql && MYSQL_HINT.test(cursor.peek().key)) cursor.next();
  const limit = cursor.dialect === "sqlserver" && cursor.accept("TOP") ? parsePrimary(cursor) : undefined;
  const items = cursor.at("FROM") ? [] : cursor.list(() => parseItem(cursor));
  const from = cursor.accept("FROM") && !(cursor.isMysql && cursor.accept("DUAL")) ? parseSources(cursor) : [];
  const where = cursor.accept("WHERE") ? parseExpression(cursor) : undefined;
  const groupBy = cursor.accept("GROUP", "BY") ? cursor.list(() => parseExpression(cursor)) : undefined;
  const having = cursor.accept("HAVING") ? parseExpression(cursor) : undefined;
  return { kind: "select", distinct, limit, items, from, where, groupBy, having };
}

function parseItem(cursor: Cursor): SelectItem {
  const { start, kind } = cursor.peek();
  const assigns = cursor.dialect === "sqlserver" && ["=", "+=", "-="].includes(cursor.peek(1).key);
  if (assigns && kind === "variable")
    return { expression: parseAssignment(cursor), text: cursor.slice(cursor.spanFrom(start)) };
  const leadingAlias = assigns ? cursor.next().value : undefined;
  if (assigns) cursor.next();
  const expression = parseExpression(cursor);
  return { expression, text: cursor.slice(cursor.spanFrom(start)), alias: leadingAlias ?? parseAlias(cursor) };
}

/** T-SQL's `@total = …` and `@total += …`. */
export function parseAssignment(cursor: Cursor): Expression {
  const name = cursor.variable();
  const operator = cursor.expectAny("=", "+=", "-=", "*=", "/=", "%=").slice(0, -1);
  const value = parseExpression(cursor);
  return { kind: "assignment", name, value: operator ? operation(operator, { kind: "variable", name }, value) : value };
}

function parseAlias(cursor: Cursor): string | undefined {
  const announced = cursor.accept("AS");
  if (cursor.peek().kind === "string") return cursor.string();
  return announced || (cursor.atName() && !NOT_AN_ALIAS.has(cursor.peek().key)) ? cursor.name().name : undefined;
}

function parseColumnAliases(cursor: Cursor): string[] | undefined {
  if (!cursor.at("(")) return undefined;
  return cursor.parenthesized(() =>
    cursor.list(() => {
      const { name } = cursor.name();
      cursor.skipTo(",");
      return name;
    }),
  );
}

function parseSources(cursor: Cursor): Source[] {
  const sources: Source[] = [];
  let natural = false;
  for (let join: Source["join"] | undefined = "inner"; join; join = parseJoin(cursor)) {
    const joined = parseJoined(cursor, join);
    const last = joined.pop();
    if (last)
      sources.push(...joined, { ...last, ...(natural ? { using: "natural" } : parseJoinCondition(cursor, last.on)) });
    natural = cursor.accept("NATURAL");
  }
  return sources;
}

function parseJoin(cursor: Cursor): Source["join"] | undefined {
  if (cursor.acceptAny(",", "JOIN", "STRAIGHT_JOIN")) return "inner";
  const side = cursor.acceptAny("INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER");
  if (side === undefined) return undefined;
  cursor.accept("OUTER");
  cursor.expectAny("JOIN", "APPLY");
  return side === "RIGHT" ? "right" : side === "FULL" ? "full" : side === "LEFT" || side === "OUTER" ? "left" : "inner";
}

function parseJoinCondition(cursor: Cursor, inner: Expression | undefined): Pick<Source, "on" | "using"> {
  if (cursor.accept("USING")) return { using: parseColumnAliases(cursor) };
  if (!cursor.accept("ON")) return {};
  const on = parseExpression(cursor);
  return { on: inner ? operation("AND", inner, on) : on };
}

/** One source, or the several of a join in parentheses. */
function parseJoined(cursor: Cursor, join: Source["join"]): Source[] {
  cursor.acceptAny("LATERAL", "ONLY");
  let depth = 0;
  while (cursor.peek(depth).key === "(") depth++;
  if (depth > 0 && !atQuery(cursor, depth) && join === "inner") return cursor.parenthesized(() => parseSources(cursor));
  const relation = parseRelation(cursor);
  const alias = parseAlias(cursor);
  const columnAliases = parseColumnAliases(cursor);
  if (cursor.at("WITH", "(")) cursor.next();
  else if (cursor.peek(2).key === "(" && cursor.acceptAny("USE", "FORCE", "IGNORE")) cursor.next();
  if (cursor.at("(")) cursor.skip();
  return [{ relation, alias, columnAliases, join }];
}

function parseRelation(cursor: Cursor): Relation {
  if (cursor.at("(")) return { kind: "query", query: cursor.parenthesized(() => parseQuery(cursor)) };
  if (cursor.peek().kind === "variable") return { kind: "table", qualifiers: [], name: cursor.variable() };
  const { name, qualifiers } = cursor.qualifiedName("a table");
  if (!cursor.at("(") || cursor.at("(", "NOLOCK")) return { kind: "table", qualifiers, name };
  const call = parseCall(cursor, name, qualifiers.at(-1));
  return { kind: "function", call, ordinality: cursor.accept("WITH", "ORDINALITY") };
}
