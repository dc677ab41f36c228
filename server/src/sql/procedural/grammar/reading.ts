// The grammars find where an expression or a query ends before they read it. One that cannot be read is unknown,
// and the program around it is still followed.
import type { DialectName } from "../../../schema/dialect-name";
import type { Span } from "../../../text/place";
import { literal, operation, type Expression, type Query, type Unread } from "../../syntax/ast";
import { Cursor } from "../../syntax/cursor";
import { parseExpression } from "../../syntax/expression";
import { parseQuery } from "../../syntax/query";
import { NOTHING, type Action, type Branch, type Step } from "../steps";
import { UNKNOWN } from "../value";

export function readWhole<T>(dialect: DialectName, text: string, rule: (cursor: Cursor) => T): T | Unread {
  const cursor = new Cursor(dialect, text);
  const parsed = cursor.attempt(() => rule(cursor));
  while (cursor.accept(";"));
  return parsed !== undefined && cursor.atEnd() ? parsed : { kind: "unread", text };
}

export function readExpression(dialect: DialectName, text: string): Expression {
  const expression = readWhole(dialect, text, parseExpression);
  if (expression.kind !== "unread" || dialect !== "postgres") return expression;
  // PL/pgSQL evaluates an expression by putting SELECT before it, so `count(*) FROM orders` is one.
  return { kind: "subquery", as: "scalar", query: readQuery(dialect, `SELECT ${text}`) };
}

export function readQuery(dialect: DialectName, text: string): Query {
  return readWhole(dialect, text, parseQuery);
}

/** Skips to the first of the keys that is outside parentheses, brackets and `CASE`, or to the end of the statement. */
export function textUpTo(cursor: Cursor, ...keys: string[]): string {
  const { start } = cursor.peek();
  for (
    let depth = 0;
    !cursor.atEnd() && !cursor.atAny(";", ")") && (depth > 0 || !cursor.atAny(...keys));
    cursor.skip()
  ) {
    if (cursor.previous().key === ".") continue;
    if (cursor.atAny("CASE", "[")) depth++;
    else if (cursor.atAny("END", "]") && depth > 0) depth--;
  }
  return cursor.slice(cursor.spanFrom(start));
}

export function expressionUpTo(cursor: Cursor, ...keys: string[]): Expression {
  return readExpression(cursor.dialect, textUpTo(cursor, ...keys) || cursor.fail("an expression"));
}

/** Skips a statement that changes nothing that we follow. */
export function ignoreRest(cursor: Cursor): Action {
  textUpTo(cursor);
  return NOTHING;
}

/** Runs a rule, and gives its result the span of what it read. */
export function spanned(cursor: Cursor, rule: () => Action): Step {
  const { start } = cursor.peek();
  return { ...cursor.nested(rule), span: cursor.spanFrom(start) };
}

export function selecting(query: Query, into: readonly string[] = []): Action {
  return { kind: "select", rows: { kind: "query", query }, into };
}

export function queryOf(expression: Expression): Query {
  return { kind: "select", items: [{ expression, text: "" }], from: [] };
}

/** The text with blanks in place of one part, so that the places of the rest do not move. */
export function blankedOut(cursor: Cursor, whole: Span, part: Span): string {
  return (
    cursor.text.slice(whole.start, part.start) +
    " ".repeat(part.end - part.start) +
    cursor.text.slice(part.end, whole.end)
  );
}

/** `IF` and `CASE` as PL/pgSQL and MySQL share them, after the first word. */
export function parseConditional(cursor: Cursor, kind: "IF" | "CASE", parseBody: () => Step[]): Action {
  const subject = kind === "CASE" && !cursor.at("WHEN") ? expressionUpTo(cursor, "WHEN") : undefined;
  const branches: Branch[] = [];
  if (kind === "CASE") cursor.expect("WHEN");
  do {
    const tests = cursor.list(() => expressionUpTo(cursor, "THEN", ...(subject ? [","] : [])));
    cursor.expect("THEN");
    branches.push({
      condition: operation("OR", ...tests.map((test) => (subject ? operation("=", subject, test) : test))),
      body: parseBody(),
    });
  } while (kind === "IF" ? cursor.acceptAny("ELSIF", "ELSEIF") : cursor.accept("WHEN"));
  const otherwise = cursor.accept("ELSE") ? parseBody() : [];
  cursor.expect("END", kind);
  return { kind: "if", branches, otherwise };
}

/** After `GET`. What the server reports of a statement is unknown. */
export function parseDiagnostics(cursor: Cursor): Action {
  const into: string[] = [];
  for (; !cursor.atEnd() && !cursor.at(";"); cursor.next())
    if (cursor.peek(1).key.endsWith("=")) into.push(cursor.peek().value.toLowerCase());
  return selecting(queryOf(literal(UNKNOWN)), into);
}

/** The columns that `NEW.column = …` sets in a trigger's body, where `follows` says that a statement or an item starts. */
export function assignedFields(cursor: Cursor, follows: (previous: string) => boolean): string[] {
  const names = new Set<string>();
  let previous = "";
  let inTargets = false;
  while (!cursor.atEnd()) {
    if (cursor.accept("NEW", ".") && cursor.atName()) {
      const { name } = cursor.name();
      if (inTargets || cursor.at(":=") || (cursor.at("=") && follows(previous))) names.add(name);
    }
    previous = cursor.next().key;
    inTargets = previous === "INTO" || (inTargets && (previous === "," || previous === "STRICT"));
  }
  return [...names];
}
