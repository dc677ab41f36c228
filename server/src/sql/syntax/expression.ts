import { literal, operation, type Expression } from "./ast";
import type { Cursor } from "./cursor";
import { parsePrimary, parseTypeName } from "./primary";
import { atQuery, parseQuery } from "./query";

const [OR, AND, NOT, IS, COMPARISON, PATTERN, OTHER, SUM, PRODUCT, SIGN] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

const PRECEDENCE = new Map(
  (
    [
      [OR, "OR XOR"],
      [AND, "AND"],
      [IS, "IS ISNULL NOTNULL"],
      [COMPARISON, "= <> != < > <= >= <=>"],
      [PATTERN, "IN BETWEEN LIKE ILIKE SIMILAR REGEXP RLIKE"],
      [OTHER, "|| ~ ~* !~ !~* ~~ ~~* !~~ !~~* -> ->> #> #>> @> <@ && ? ?| ?& @@ & | << >>"],
      [SUM, "+ -"],
      [PRODUCT, "* / % DIV MOD ^"],
    ] as const
  ).flatMap(([level, keys]) => keys.split(" ").map((key) => [key, level] as const)),
);
const SYNONYMS: Readonly<Record<string, string>> = {
  "!=": "<>",
  "~~": "LIKE",
  "~~*": "ILIKE",
  MOD: "%",
  REGEXP: "~*",
  RLIKE: "~*",
};
const MYSQL_LOGIC: Readonly<Record<string, string>> = { "||": "OR", "&&": "AND" };

export function parseExpression(cursor: Cursor): Expression {
  return parseAbove(cursor, 0);
}

/** An expression that stops before `IN`, `AND` and comparisons. */
export function parseOperand(cursor: Cursor): Expression {
  return parseAbove(cursor, PATTERN);
}

function parseAbove(cursor: Cursor, floor: number): Expression {
  let left = cursor.nested(() => parsePrefixed(cursor));
  for (;;) {
    const negated = cursor.at("NOT") && PRECEDENCE.get(cursor.peek(1).key) === PATTERN;
    // OPERATOR(pg_catalog.~) is how psql, and those who copy its queries, spell ~.
    const spelledOut = cursor.at("OPERATOR", "(", "PG_CATALOG", ".");
    const { key } = cursor.peek(spelledOut ? 4 : Number(negated));
    const operator = (cursor.isMysql ? MYSQL_LOGIC[key] : undefined) ?? key;
    const level = PRECEDENCE.get(operator) ?? 0;
    if (level <= floor) return left;
    cursor.position += spelledOut ? 6 : negated ? 2 : 1;
    left = parseInfix(cursor, left, operator, level);
    if (negated) left = operation("NOT", left);
  }
}

function parseInfix(cursor: Cursor, left: Expression, key: string, level: number): Expression {
  if (key === "IS") return parseTest(cursor, left);
  if (key === "ISNULL") return operation("IS NULL", left);
  if (key === "NOTNULL") return operation("NOT", operation("IS NULL", left));
  if (key === "IN")
    return { kind: "quantified", operator: "=", all: false, operand: left, candidates: parseCandidates(cursor) };
  if (key === "BETWEEN") {
    const low = parseOperand(cursor);
    cursor.expect("AND");
    return operation("AND", operation(">=", left, low), operation("<=", left, parseOperand(cursor)));
  }
  if (key.startsWith("!~")) return operation("NOT", parseInfix(cursor, left, key.slice(1), level));
  if (key === "SIMILAR") cursor.expect("TO");
  const operator = SYNONYMS[key] ?? key;
  const quantifier = cursor.peek(1).key === "(" ? cursor.acceptAny("ANY", "SOME", "ALL") : undefined;
  if (quantifier) {
    const candidates = atQuery(cursor, 1)
      ? parseCandidates(cursor)
      : cursor.parenthesized(() => parseExpression(cursor));
    return { kind: "quantified", operator, all: quantifier === "ALL", operand: left, candidates };
  }
  const right = parseAbove(cursor, level);
  return cursor.accept("ESCAPE")
    ? operation(operator, left, right, parseOperand(cursor))
    : operation(operator, left, right);
}

function parseCandidates(cursor: Cursor): Expression {
  return cursor.parenthesized(() =>
    atQuery(cursor)
      ? { kind: "subquery", as: "array", query: parseQuery(cursor) }
      : { kind: "list", items: cursor.list(() => parseExpression(cursor)) },
  );
}

function parseTest(cursor: Cursor, operand: Expression): Expression {
  let negated = cursor.accept("NOT");
  let test: Expression;
  if (cursor.accept("DISTINCT", "FROM")) {
    negated = !negated;
    test = operation("<=>", operand, parseAbove(cursor, IS));
  } else {
    const what = cursor.expectAny("NULL", "UNKNOWN", "TRUE", "FALSE");
    test =
      what === "TRUE" || what === "FALSE"
        ? operation("<=>", operand, literal(what === "TRUE"))
        : operation("IS NULL", operand);
  }
  return negated ? operation("NOT", test) : test;
}

function parsePrefixed(cursor: Cursor): Expression {
  if (cursor.accept("NOT")) return operation("NOT", parseAbove(cursor, NOT));
  if (cursor.accept("!")) return operation("NOT", parseAbove(cursor, SIGN));
  if (cursor.accept("-")) return operation("-", literal(0), parseAbove(cursor, SIGN));
  if (cursor.accept("+")) return parseAbove(cursor, SIGN);
  if (cursor.isMysql && cursor.accept("BINARY")) return operation("BINARY", parseAbove(cursor, SIGN));
  if (cursor.peek().kind === "variable" && cursor.peek(1).key === ":=") {
    const name = cursor.variable();
    cursor.next();
    return { kind: "assignment", name, value: parseExpression(cursor) };
  }
  return parseSuffixes(cursor, parsePrimary(cursor));
}

function parseSuffixes(cursor: Cursor, primary: Expression): Expression {
  for (let operand = primary; ;) {
    if (cursor.accept("::")) operand = { kind: "cast", operand, type: parseTypeName(cursor) };
    else if (cursor.accept("COLLATE")) cursor.qualifiedName();
    else if (cursor.accept("AT", "TIME", "ZONE")) operand = operation("AT TIME ZONE", operand, parsePrimary(cursor));
    else if (cursor.accept(".")) operand = operation(".", operand, literal(cursor.name().name));
    else if (cursor.accept("[")) {
      operand = operation("[]", operand, parseExpression(cursor));
      cursor.expect("]");
    } else return operand;
  }
}
