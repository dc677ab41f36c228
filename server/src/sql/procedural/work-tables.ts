// Programs keep lists of names in temporary tables and table variables. Their rows are known for as long as every
// statement that names them is a plain INSERT or DELETE.
import type { Execution } from "../execution";
import { Cursor } from "../syntax/cursor";
import { parseExpression } from "../syntax/expression";
import { parseQuery } from "../syntax/query";
import type { Frame } from "./frame";
import { evaluate, scopeOf } from "./query/evaluate";
import { runQuery } from "./query/select";
import { orUnknown, Result, truthOf, UNKNOWN, type ResultRow } from "./value";
import { WORK_TABLE_PREFIX, WORK_TABLES } from "./variables";

const MOST_ROWS = 2000;
const WRITES =
  /^(?:insert|update|delete|merge|replace|truncate|with|select|create|alter|drop|rename|copy|load|bulk)\b/i;
const NOT_A_COLUMN = ["PRIMARY", "UNIQUE", "CONSTRAINT", "CHECK", "FOREIGN", "INDEX", "KEY"];

export function workTableRows(frame: Frame, name: string): Result | undefined {
  const value = frame.variable(WORK_TABLE_PREFIX + name)?.value;
  return value instanceof Result ? value : undefined;
}

/** `type` is `table (…)`. */
export function declareWorkTable(frame: Frame, name: string, type: string): void {
  const cursor = new Cursor(frame.dialect, type, "table".length);
  frame.assign(WORK_TABLE_PREFIX + name, cursor.attempt(() => parseColumns(frame, cursor)) ?? UNKNOWN);
}

export function mayTouchWorkTables(execution: Execution, sql: string): boolean {
  return execution.get(WORK_TABLES).size > 0 ? WRITES.test(sql) : /^create\s+(?:temp|table\s+#)/i.test(sql);
}

/** Notes what a statement is about to do to the work tables. */
export function trackWorkTables(frame: Frame, sql: string): void {
  if (!mayTouchWorkTables(frame.execution, sql)) return;
  const cursor = new Cursor(frame.dialect, sql);
  const outcome = cursor.attempt(() => {
    const followed = follow(frame, cursor);
    cursor.expectEnd();
    return followed;
  });
  if (outcome && outcome.rows.rows.length <= MOST_ROWS)
    return frame.assign(WORK_TABLE_PREFIX + outcome.name, outcome.rows);
  const text = sql.toLowerCase();
  for (const key of frame.execution.get(WORK_TABLES).keys())
    if (text.includes(key.slice(WORK_TABLE_PREFIX.length).toLowerCase())) frame.assign(key, UNKNOWN);
}

function follow(frame: Frame, cursor: Cursor): { name: string; rows: Result } {
  const verb = cursor.expectAny("CREATE", "INSERT", "DELETE");
  const temporary = cursor.acceptAny("TEMP", "TEMPORARY") !== undefined;
  cursor.acceptAny("TABLE", "INTO", "FROM");
  const name = cursor.peek().kind === "variable" ? cursor.variable() : cursor.name().name;
  if (verb === "CREATE" && (temporary || name.startsWith("#"))) return { name, rows: created(frame, cursor) };
  const before = workTableRows(frame, name);
  if (!before || verb === "CREATE") cursor.fail("a work table");
  return {
    name,
    rows: new Result(before.columns, (verb === "INSERT" ? inserted : remaining)(frame, cursor, before, name)),
  };
}

function created(frame: Frame, cursor: Cursor): Result {
  const empty = cursor.at("(") ? parseColumns(frame, cursor) : undefined;
  cursor.accept("ON", "COMMIT", "DROP");
  if (empty) return empty;
  cursor.expect("AS");
  return runQuery(scopeOf(frame), parseQuery(cursor));
}

function parseColumns(frame: Frame, cursor: Cursor): Result {
  const columns: string[] = [];
  cursor.parenthesized(() =>
    cursor.list(() => {
      if (!cursor.atAny(...NOT_A_COLUMN)) columns.push(frame.fold(cursor.name().name));
      cursor.skipTo(",");
    }),
  );
  return new Result(columns, []);
}

/** A column that the statement leaves out has a default or a counter, which stays unknown. */
function inserted(frame: Frame, cursor: Cursor, { columns, rows }: Result): ResultRow[] {
  const listed = cursor.at("(") && cursor.peek(1).key !== "SELECT";
  const targets = listed ? cursor.parenthesized(() => cursor.list(() => frame.fold(cursor.name().name))) : columns;
  const added = runQuery(scopeOf(frame), parseQuery(cursor)).rows;
  if (added.some(({ values }) => values.length !== targets.length)) cursor.fail("a value for each column");
  return [
    ...rows,
    ...added.map(({ values, sure }) => ({
      values: columns.map((column) => orUnknown(values[targets.indexOf(column)])),
      sure,
    })),
  ];
}

function remaining(frame: Frame, cursor: Cursor, before: Result, name: string): ResultRow[] {
  const condition = cursor.accept("WHERE") ? parseExpression(cursor) : undefined;
  const rows = before.rows.flatMap((row) => {
    const bound = { alias: frame.fold(name), fields: before.fieldsOf(row), open: false };
    const deleted = condition ? truthOf(evaluate({ ...scopeOf(frame), rows: [bound] }, condition)) : true;
    return deleted === UNKNOWN ? { ...row, sure: false } : deleted ? [] : row;
  });
  frame.run.spend(before.rows.length >> 3);
  if (rows.length < before.rows.length) frame.run.rowsTaken++;
  return rows;
}
