import { call, literal, type Expression } from "../../syntax/ast";
import type { Cursor } from "../../syntax/cursor";
import { parseCall } from "../../syntax/primary";
import { atQuery, requireFinished } from "../../syntax/query";
import { NOTHING, type Action, type Block, type Handler, type Step } from "../steps";
import {
  blankedOut,
  expressionUpTo,
  ignoreRest,
  parseConditional,
  parseDiagnostics,
  readQuery,
  selecting,
  spanned,
  textUpTo,
} from "./reading";

const LIST_ENDS = ["END", "ELSE", "ELSEIF", "WHEN", "UNTIL"];
const SCOPES = ["GLOBAL", "SESSION", "LOCAL", "PERSIST", "PERSIST_ONLY"];
const CLASSES = new Map([
  ["SQLEXCEPTION", ""],
  ["SQLWARNING", "01"],
]);

/** A prepared statement is kept like a user variable, under a name that none can have. */
const prepared = (name: string): string => `@ ${name.toLowerCase()}`;

/** MySQL's and MariaDB's statements, in a routine or on their own. */
export class MysqlGrammar {
  private readonly conditions = new Map<string, string | number>();
  private readonly locals: Set<string>;

  constructor(
    private readonly cursor: Cursor,
    parameters: readonly string[] = [],
  ) {
    this.locals = new Set(parameters.map((name) => name.toLowerCase()));
  }

  whole(): Step {
    const step = this.step();
    this.cursor.expectEnd();
    return step;
  }

  private step(): Step {
    return spanned(this.cursor, () => this.compound() ?? this.simple());
  }

  private steps(): Step[] {
    const steps: Step[] = [];
    while (!this.cursor.atEnd() && !this.cursor.atAny(...LIST_ENDS)) {
      steps.push(this.step());
      this.cursor.expect(";");
    }
    return steps;
  }

  private compound(): Action | undefined {
    const { cursor } = this;
    const label = cursor.atName() && cursor.peek(1).key === ":" ? this.name() : undefined;
    if (label !== undefined) cursor.next();
    const word = cursor.acceptAny("BEGIN", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR");
    if (word === undefined) return undefined;
    if (word === "IF" || word === "CASE") return parseConditional(cursor, word, () => this.steps());
    const action = word === "BEGIN" ? this.block() : word === "FOR" ? this.forLoop() : this.loop(word);
    cursor.expect("END", ...(word === "BEGIN" ? [] : [word]));
    if (label !== undefined && cursor.atName()) cursor.next();
    return { ...action, label };
  }

  private block(): Block {
    const { cursor } = this;
    cursor.accept("NOT", "ATOMIC");
    const [declarations, handlers]: [Step[], Handler[]] = [[], []];
    while (cursor.accept("DECLARE")) {
      if (cursor.peek(1).key === "HANDLER") handlers.push(this.handler());
      else declarations.push(...this.declaration());
      cursor.expect(";");
    }
    return { kind: "block", declarations, handlers, body: this.steps() };
  }

  private handler(): Handler {
    const action = this.cursor.expectAny("CONTINUE", "EXIT", "UNDO") === "CONTINUE" ? "continue" : "exit";
    this.cursor.expect("HANDLER", "FOR");
    return { action, conditions: this.cursor.list(() => this.condition()), body: [this.step()] };
  }

  private condition(): string | number {
    const { cursor } = this;
    if (cursor.peek().kind === "number") return cursor.number();
    if (cursor.accept("NOT", "FOUND")) return "02";
    if (cursor.accept("SQLSTATE", "VALUE") || cursor.accept("SQLSTATE")) return cursor.string();
    const { key } = cursor.peek();
    const name = this.name();
    return CLASSES.get(key) ?? this.conditions.get(name) ?? name;
  }

  private declaration(): Step[] {
    const { cursor } = this;
    const { start } = cursor.peek();
    const names = cursor.list(() => this.name());
    let declare: (name: string) => Action = () => NOTHING;
    if (cursor.accept("CONDITION", "FOR")) this.conditions.set(names.join(), this.condition());
    else if (cursor.accept("CURSOR", "FOR")) {
      const query = readQuery(cursor.dialect, textUpTo(cursor));
      declare = (name) => ({ kind: "declareCursor", name: cursorNamed(name), parameters: [], query });
    } else {
      const type = textUpTo(cursor, "DEFAULT").toLowerCase();
      const value = cursor.accept("DEFAULT") ? expressionUpTo(cursor) : literal(null);
      for (const name of names) this.locals.add(name);
      declare = (name) => ({ kind: "declare", name, type, value });
    }
    return names.map((name) => ({ ...declare(name), span: cursor.spanFrom(start) }));
  }

  private loop(word: "LOOP" | "WHILE" | "REPEAT"): Action & { kind: "loop" } {
    const { cursor } = this;
    const condition = word === "WHILE" ? expressionUpTo(cursor, "DO") : undefined;
    if (condition) cursor.expect("DO");
    const body = this.steps();
    if (word === "REPEAT") {
      cursor.expect("UNTIL");
      const exit: Step = { kind: "exit", span: cursor.spanFrom(cursor.previous().start) };
      body.push({
        kind: "if",
        branches: [{ condition: expressionUpTo(cursor, "END"), body: [exit] }],
        otherwise: [],
        span: exit.span,
      });
    }
    return { kind: "loop", while: condition, body };
  }

  /** MariaDB's, over a range, a query or a cursor. */
  private forLoop(): Action & { kind: "for" } {
    const { cursor } = this;
    const targets = [this.name()];
    cursor.expect("IN");
    const reverse = cursor.accept("REVERSE");
    const [first = "", last] = textUpTo(cursor, "DO").split("..");
    cursor.expect("DO");
    const bounds = reverse ? `${last}, ${first}, -1` : `${first}, ${last}`;
    const query = readQuery(cursor.dialect, last === undefined ? first : `SELECT generate_series(${bounds})`);
    const rows =
      /^\w+$/.test(first) && last === undefined
        ? ({ kind: "cursor", name: cursorNamed(first), args: [] } as const)
        : ({ kind: "query", query } as const);
    return { kind: "for", targets, rows, counts: last !== undefined, body: this.steps() };
  }

  private simple(): Action {
    const { cursor } = this;
    if (cursor.accept("DEALLOCATE") || cursor.accept("DROP", "PREPARE") || cursor.accept("CLOSE"))
      return ignoreRest(cursor);
    if (atQuery(cursor) || cursor.at("(")) return this.select();
    if (cursor.at("SET")) return this.set();
    const word = cursor.acceptAny(
      "LEAVE",
      "ITERATE",
      "RETURN",
      "PREPARE",
      "EXECUTE",
      "CALL",
      "DO",
      "OPEN",
      "FETCH",
      "SIGNAL",
      "RESIGNAL",
      "GET",
    );
    switch (word) {
      case undefined:
        return { kind: "sql", sql: textUpTo(cursor) || cursor.fail("a statement"), into: [] };
      case "LEAVE":
      case "ITERATE":
        return { kind: word === "LEAVE" ? "exit" : "continue", label: this.name() };
      case "RETURN":
        return { kind: "return", value: expressionUpTo(cursor) };
      case "PREPARE": {
        const name = prepared(this.name());
        cursor.expect("FROM");
        return { kind: "assign", name, value: expressionUpTo(cursor) };
      }
      case "EXECUTE":
        return this.execute();
      case "CALL": {
        const { name, qualifiers } = cursor.qualifiedName();
        return {
          kind: "call",
          call: cursor.at("(") ? parseCall(cursor, name, qualifiers[0]) : { ...call(name), schema: qualifiers[0] },
        };
      }
      case "DO":
        return selecting(readQuery(cursor.dialect, `SELECT ${textUpTo(cursor)}`));
      case "OPEN": {
        const name = cursorNamed(this.name());
        return { kind: "open", name, rows: { kind: "cursor", name, args: [] } };
      }
      case "FETCH": {
        if (!cursor.accept("NEXT", "FROM")) cursor.accept("FROM");
        const name = cursorNamed(this.name());
        cursor.expect("INTO");
        return { kind: "fetch", name, into: cursor.list(() => this.target()) };
      }
      case "SIGNAL":
        return this.signal();
      case "RESIGNAL":
        textUpTo(cursor);
        return { kind: "raise" };
      case "GET":
        return parseDiagnostics(cursor);
    }
  }

  private select(): Action {
    const { cursor } = this;
    const { start } = cursor.peek();
    textUpTo(cursor, "INTO", "UPDATE", "DELETE");
    const writes = cursor.atAny("UPDATE", "DELETE") && cursor.previous().key !== "FOR";
    textUpTo(cursor, "INTO");
    const intoStart = cursor.peek().start;
    const into = cursor.accept("INTO") ? cursor.list(() => this.target()) : [];
    const clause = into.length > 0 ? cursor.spanFrom(intoStart) : { start, end: start };
    textUpTo(cursor);
    requireFinished(cursor);
    const sql = blankedOut(cursor, cursor.spanFrom(start), clause);
    return writes ? { kind: "sql", sql, into } : selecting(readQuery(cursor.dialect, sql), into);
  }

  /** The items that set a system variable go to the dialect, with the values that we know filled in. */
  private set(): Action {
    const { cursor } = this;
    const { position } = cursor;
    const sql = textUpTo(cursor);
    const end = cursor.position;
    cursor.position = position + 1;
    const items = cursor.attempt(() =>
      cursor.at("STATEMENT") ? undefined : cursor.list(() => spanned(cursor, () => this.setItem())),
    );
    cursor.position = end;
    return items?.some(({ kind }) => kind !== "sql")
      ? { kind: "sequence", body: items }
      : { kind: "sql", sql, into: [] };
  }

  private setItem(): Action {
    const { cursor } = this;
    const { start } = cursor.peek();
    const scoped = cursor.acceptAny(...SCOPES) !== undefined;
    const name = this.target();
    const target = cursor.slice(cursor.spanFrom(start));
    cursor.expectAny("=", ":=");
    const value = expressionUpTo(cursor, ",");
    if (!scoped && (/^@(?!@)/.test(name) || this.locals.has(name))) return { kind: "assign", name, value };
    if (value.kind !== "variable") return { kind: "sql", sql: `SET ${cursor.slice(cursor.spanFrom(start))}`, into: [] };
    const spelled: Expression = call("concat", literal(`SET ${target} = `), call(" setting", value));
    return { kind: "select", rows: { kind: "dynamic", sql: spelled, using: [] }, into: [] };
  }

  private execute(): Action {
    const { cursor } = this;
    const sql: Expression = cursor.accept("IMMEDIATE")
      ? expressionUpTo(cursor, "USING")
      : { kind: "variable", name: prepared(this.name()) };
    const using = cursor.accept("USING") ? cursor.list(() => expressionUpTo(cursor, ",")) : [];
    return { kind: "select", rows: { kind: "dynamic", sql, using }, into: [] };
  }

  private signal(): Action {
    const { cursor } = this;
    const sqlState = String(this.condition());
    let [message, errorNumber] = [literal(sqlState), 1644];
    while (cursor.acceptAny("SET", ",")) {
      const item = cursor.next().key;
      cursor.expect("=");
      const value = expressionUpTo(cursor, ",");
      if (item === "MESSAGE_TEXT") message = value;
      else if (item === "MYSQL_ERRNO" && value.kind === "literal") errorNumber = Number(value.value);
    }
    return sqlState.startsWith("01") ? NOTHING : { kind: "raise", error: { sqlState, errorNumber, message } };
  }

  private name(): string {
    return this.cursor.name().name.toLowerCase();
  }

  private target(): string {
    return this.cursor.peek().kind === "variable"
      ? this.cursor.variable()
      : this.cursor.qualifiedName("a variable").name.toLowerCase();
  }
}

/** Cursors have names of their own, which must not hide a column. */
function cursorNamed(name: string): string {
  return `cursor ${name.toLowerCase()}`;
}
