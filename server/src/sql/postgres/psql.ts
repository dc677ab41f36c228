// What psql does to a script before the server sees it. We follow none of it, so what it may change is uncertain.
import type { Statement } from "../dialect";
import type { Execution, SessionSlot } from "../execution";
import { runPerhaps } from "../procedural/postgres";
import { doubtAllTables, doubtTablesIn, UNREAD_SCRIPT } from "../unreadable";

/** The commands that bear on the schema. The splitter leaves out all others. */
export const FOLLOWED_COMMAND = /\\(?:ir?|include(?:_relative)?|if|endif)\b/y;
/** Ends a query whose rows are then run as statements. */
export const RUN_ROWS = "\\gexec";

/** A colon straight after a name or a value is rather half of a cast. */
const VARIABLE = /(?<=^|[\s(,=.]):(?:[A-Za-z_]\w*|'\w+'|"\w+")/g;
const CHANGES_NO_TABLE = /^(?:GRANT|REVOKE)\b|\bOWNER\s+TO\s+\S+$/i;
const NAMES_NO_TABLE = /^(?:ALTER|DROP)\s+TABLE\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?\$\{\}(?!\.)/i;
const OPEN_CONDITIONS: SessionSlot<number> = { initial: 0 };

/** Undefined for a statement that is the server's alone. */
export function compileCommand(sql: string): Statement | undefined {
  if (sql.endsWith(RUN_ROWS)) return (execution) => doubtTablesIn(execution, sql, "psql runs this query's rows");
  if (sql.startsWith("\\if")) return (execution) => countConditions(execution, 1);
  if (sql.startsWith("\\endif")) return (execution) => countConditions(execution, -1);
  return sql.startsWith("\\i") ? UNREAD_SCRIPT : undefined;
}

function countConditions(execution: Execution, change: number): void {
  execution.set(OPEN_CONDITIONS, Math.max(0, execution.get(OPEN_CONDITIONS) + change));
}

export function closeConditions(execution: Execution): void {
  if (execution.get(OPEN_CONDITIONS) > 0) execution.set(OPEN_CONDITIONS, 0);
}

/** Between `\if` and `\endif`, a statement may or may not run. */
export function runUnderConditions(execution: Execution, sql: string, run: () => void): void {
  if (execution.isNested || execution.get(OPEN_CONDITIONS) === 0) run();
  else runPerhaps(execution, sql, "psql's \\if", run);
}

/** For a statement that does not parse. Undefined unless the parser stopped at one of psql's variables. */
export function compileWithVariable(sql: string, errorAt: number): Statement | undefined {
  const variable = [...sql.matchAll(VARIABLE)].find(({ index }) => index === errorAt)?.[0];
  if (variable === undefined) return undefined;
  const reason = `${variable} has no value; give it one under placeholders in schema-drift.yaml`;
  const blanked = sql.replace(VARIABLE, "${}");
  return (execution) => {
    if (CHANGES_NO_TABLE.test(sql)) return;
    if (NAMES_NO_TABLE.test(blanked)) doubtAllTables(execution, reason);
    else doubtTablesIn(execution, blanked, reason);
  };
}
