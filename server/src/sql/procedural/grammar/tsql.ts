import { call, literal, type Expression } from "../../syntax/ast";
import { Cursor } from "../../syntax/cursor";
import { parseExpression } from "../../syntax/expression";
import { parseAssignment } from "../../syntax/query";
import { NOTHING, type Action, type Step } from "../steps";
import { UNKNOWN } from "../value";
import { queryOf, readExpression, readQuery, readWhole, selecting, spanned } from "./reading";
import { skipRest, skipSimpleStatement } from "./tsql-extent";

/** `RAISERROR` below this severity only prints. */
const ERROR_SEVERITY = 11;
const USER_ERROR = 50_000;
/** The system procedures that the dialect runs. The others change nothing that we follow. */
export const CHANGES_SCHEMA = /^sp_(?:rename|addtype)$/i;

export function parseBatch(sql: string): Step[] {
  const cursor = new Cursor("sqlserver", sql);
  const steps = parseSteps(cursor);
  cursor.expectEnd();
  return steps;
}

function parseSteps(cursor: Cursor): Step[] {
  const steps: Step[] = [];
  while (!cursor.atEnd() && !cursor.at("END")) if (!cursor.accept(";")) steps.push(parseStep(cursor));
  return steps;
}

export function parseStep(cursor: Cursor): Step {
  return spanned(cursor, () => parseStatement(cursor));
}

function rest(cursor: Cursor): string {
  const { start } = cursor.peek();
  skipRest(cursor);
  return cursor.slice(cursor.spanFrom(start));
}

function parseStatement(cursor: Cursor): Action {
  if (cursor.atName() && cursor.peek(1).key === ":") return skipLabel(cursor);
  if (cursor.at("BEGIN") && !/^(?:TRAN|TRANSACTION|DISTRIBUTED|DIALOG|CONVERSATION)$/.test(cursor.peek(1).key))
    return parseBlock(cursor);
  if (cursor.at("SET") && cursor.peek(1).kind === "variable") return parseSet(cursor);
  if (cursor.atAny("EXEC", "EXECUTE") && cursor.peek(1).key !== "AS") return parseExec(cursor);
  const word = cursor.acceptAny(
    "IF",
    "WHILE",
    "BREAK",
    "CONTINUE",
    "RETURN",
    "GOTO",
    "DECLARE",
    "OPEN",
    "FETCH",
    "CLOSE",
    "DEALLOCATE",
    "PRINT",
    "WAITFOR",
    "THROW",
    "RAISERROR",
  );
  switch (word) {
    case undefined:
      return parseSql(cursor);
    case "IF":
      return parseIf(cursor);
    case "WHILE":
      return { kind: "loop", while: parseCondition(cursor), body: [parseStep(cursor)] };
    case "BREAK":
    case "CONTINUE":
      return { kind: word === "BREAK" ? "exit" : "continue" };
    case "RETURN": {
      const value = rest(cursor);
      return { kind: "return", value: value ? readExpression("sqlserver", value) : undefined };
    }
    case "GOTO": {
      // Jumps are not followed, so whatever comes after one may be skipped.
      const leave: Step = { kind: "return", span: cursor.name().span };
      return { kind: "if", branches: [{ condition: literal(UNKNOWN), body: [leave] }], otherwise: [] };
    }
    case "DECLARE":
      return parseDeclare(cursor);
    case "OPEN": {
      const name = cursorName(rest(cursor));
      return { kind: "open", name, rows: { kind: "cursor", name, args: [] } };
    }
    case "FETCH": {
      const [source = "", targets = ""] = rest(cursor).split(/\bINTO\b/i);
      return {
        kind: "fetch",
        name: cursorName(source.replace(/^(?:NEXT\s+)?FROM\s/i, "")),
        into: targets.toLowerCase().match(/@[^\s,]+/g) ?? [],
      };
    }
    case "THROW":
    case "RAISERROR":
      return parseRaise(word, rest(cursor));
    default:
      rest(cursor);
      return NOTHING;
  }
}

function skipLabel(cursor: Cursor): Action {
  cursor.name();
  cursor.expect(":");
  return NOTHING;
}

function cursorName(text: string): string {
  return `cursor ${text.replace(/[[\]\s]/g, "").toLowerCase()}`;
}

function parseCondition(cursor: Cursor): Expression {
  return readExpression("sqlserver", rest(cursor) || cursor.fail("a condition"));
}

function parseIf(cursor: Cursor): Action {
  const branches = [];
  do {
    branches.push({ condition: parseCondition(cursor), body: [parseStep(cursor)] });
    if (cursor.at(";", "ELSE")) cursor.next();
  } while (cursor.accept("ELSE", "IF"));
  return { kind: "if", branches, otherwise: cursor.accept("ELSE") ? [parseStep(cursor)] : [] };
}

function parseBlock(cursor: Cursor): Action {
  cursor.expect("BEGIN");
  const tries = cursor.accept("TRY");
  const body = parseSteps(cursor);
  cursor.expect("END");
  if (!tries) return { kind: "sequence", body };
  cursor.expect("TRY");
  cursor.accept(";");
  cursor.expect("BEGIN", "CATCH");
  const handler = { conditions: [""], action: "exit" as const, body: parseSteps(cursor) };
  cursor.expect("END", "CATCH");
  return { kind: "block", declarations: [], body, handlers: [handler] };
}

function parseSql(cursor: Cursor): Action {
  if (cursor.atAny("ELSE", "END", ";", ")") || cursor.atEnd()) cursor.fail("a statement");
  const { start, key } = cursor.peek();
  skipSimpleStatement(cursor);
  const sql = cursor.slice(cursor.spanFrom(start));
  const query = key === "SELECT" || key === "WITH" ? readQuery("sqlserver", sql) : undefined;
  if (query && query.kind !== "unread") return selecting(query);
  const assigns = query !== undefined || key === "UPDATE";
  return {
    kind: "sql",
    sql,
    into: assigns ? [...sql.toLowerCase().matchAll(/(@\w+)\s*\+?=/g)].map(([, name = ""]) => name) : [],
  };
}

function parseSet(cursor: Cursor): Action {
  cursor.expect("SET");
  const name = cursor.peek().value.toLowerCase();
  if (cursor.peek(2).key === "CURSOR") return parseCursor(cursor, name);
  const assignment = readWhole("sqlserver", rest(cursor), parseAssignment);
  return { kind: "assign", name, value: assignment.kind === "assignment" ? assignment.value : assignment };
}

function parseCursor(cursor: Cursor, name: string): Action {
  cursor.skipTo("FOR");
  cursor.expect("FOR");
  const { start } = cursor.peek();
  skipSimpleStatement(cursor);
  const query = readQuery("sqlserver", cursor.slice(cursor.spanFrom(start)).replace(/\bFOR\s+READ\s+ONLY$/i, ""));
  return { kind: "declareCursor", name: cursorName(name), parameters: [], query };
}

function parseDeclare(cursor: Cursor): Action {
  if (cursor.atName()) return parseCursor(cursor, cursor.name().name);
  const { start } = cursor.peek();
  const list = new Cursor("sqlserver", rest(cursor));
  if (list.peek().kind !== "variable") cursor.fail("a variable");
  const body = list.list((): Step => {
    const name = list.next().value.toLowerCase();
    list.accept("AS");
    const type = list.slice(list.skipTo(",", "=")).toLowerCase();
    const value = list.accept("=") ? readExpression("sqlserver", list.slice(list.skipTo(","))) : literal(null);
    return { kind: "declare", name, type, value, span: cursor.spanFrom(start) };
  });
  return { kind: "sequence", body };
}

function parseRaise(word: "THROW" | "RAISERROR", text: string): Action {
  if (text === "") return { kind: "raise" };
  const parsed = readExpression("sqlserver", word === "THROW" ? `(${text})` : text.replace(/\sWITH\s+\w+$/i, ""));
  const [first = literal(""), second = literal(0)] = parsed.kind === "list" ? parsed.items : [];
  if (word === "THROW") return { kind: "raise", error: { message: second, sqlState: "", errorNumber: USER_ERROR } };
  const isError = second.kind === "literal" && Number(second.value) >= ERROR_SEVERITY;
  return isError ? { kind: "raise", error: { message: first, sqlState: "", errorNumber: USER_ERROR } } : NOTHING;
}

function parseExec(cursor: Cursor): Action {
  const { start } = cursor.next();
  const text = rest(cursor);
  const sql = cursor.slice(cursor.spanFrom(start));
  const inner = new Cursor("sqlserver", text);
  if (inner.at("(")) {
    inner.skip();
    const built = readExpression("sqlserver", inner.slice(inner.spanFrom(0)));
    return { kind: "select", rows: { kind: "dynamic", sql: built, using: [] }, into: [] };
  }
  const status = [acceptAssigned(inner) ?? []].flat();
  const called = inner.attempt(() => parseProcedureCall(inner));
  if (!called) return selecting({ kind: "unread", text: sql }, status);
  // The dialect places these on their own arguments, which it can only where no variable has to be filled in.
  const isDialects =
    CHANGES_SCHEMA.test(called.name) && status.length === 0 && called.args.every(({ kind }) => kind === "literal");
  if (isDialects) return { kind: "sql", sql, into: [] };
  const span = cursor.spanFrom(start);
  return {
    kind: "sequence",
    body: [
      { kind: "call", call: called, span },
      { ...selecting(queryOf(literal(0)), status), span },
    ],
  };
}

/** The variable of `@name =`. */
function acceptAssigned(cursor: Cursor): string | undefined {
  if (cursor.peek().kind !== "variable" || cursor.peek(1).key !== "=") return undefined;
  const name = cursor.variable();
  cursor.expect("=");
  return name;
}

function parseProcedureCall(cursor: Cursor): Expression & { kind: "call" } {
  const { name, qualifiers } = cursor.qualifiedName();
  const names: (string | undefined)[] = [];
  const argument = (): Expression => {
    names.push(acceptAssigned(cursor));
    // A bare word is a string here.
    const isWord = cursor.atName() && !cursor.atAny("NULL", "DEFAULT");
    const value = isWord ? literal(cursor.next().value) : parseExpression(cursor);
    cursor.acceptAny("OUTPUT", "OUT");
    return value;
  };
  const args = cursor.atEnd() || cursor.at("WITH") ? [] : cursor.list(argument);
  return { ...call(name, ...args), schema: qualifiers.at(-1), names };
}
