import type { Dialect, Statement } from "../sql/dialect";
import { Execution, type ExecutionOptions, type State } from "../sql/execution";
import { Refusal } from "../sql/refusal";
import type { Place, Span } from "../text/place";
import { UNFILLED_PLACEHOLDER, type Script } from "./placeholders";
import { doubtTablesIn } from "../sql/unreadable";

export interface ScriptStatement {
  readonly sql: string;
  readonly place: Place;
  readonly locate: (span: Span) => Place;
}

export interface Outcome {
  readonly state: State;
  readonly refusal?: Refusal;
}

export interface Server {
  readonly dialect: Dialect;
  readonly options: ExecutionOptions;
}

/** Begins the reason given when a fault of ours, not the user's SQL, stops a statement. */
export const INTERNAL_FAULT = "Schema Drift failed on it";

export function statementsOf(dialect: Dialect, file: string, script: Script): ScriptStatement[] {
  return dialect.split(script.sql).map(({ start, end }) => {
    const locate = (span: Span): Place => ({
      file,
      start: script.sourceOffset(start + span.start),
      end: script.sourceOffset(start + span.end),
    });
    return { sql: script.sql.slice(start, end), place: locate({ start: 0, end: end - start }), locate };
  });
}

/**
 * Runs one statement, all or nothing. `hasRun` says that a real server has accepted it: a refusal then shows that
 * our snapshot lacks something, so the table becomes uncertain.
 */
export function runStatement(
  server: Server,
  statement: ScriptStatement,
  compiled: Statement,
  state: State,
  hasRun: boolean,
): Outcome {
  const execution = new Execution(server.dialect, server.options, state, statement.place, statement.locate);
  try {
    compiled(execution);
    return { state: execution.state };
  } catch (error) {
    execution.state = state;
    if (!(error instanceof Refusal)) {
      const reason = `${INTERNAL_FAULT} (${String(error)})`;
      doubtTablesIn(execution, statement.sql, reason);
      execution.record({ kind: "doubt", reason });
      return { state: execution.state };
    }
    const reason = excuse(execution, error, statement.sql, hasRun);
    if (reason === undefined) return { state, refusal: withPastedCharacter(error, statement) };
    if (error.details.table) execution.doubt(error.details.table, reason);
    if (error.details.missingTable !== undefined && !execution.isDoubtful(error)) {
      execution.doubtNewTables(error.details.missingTable, reason);
      if (hasRun && !error.details.suggestion) execution.update({ tablesMadeElsewhere: true });
    }
    doubtTablesIn(execution, statement.sql, reason);
    return { state: execution.state };
  }
}

/** They come with text pasted from a web page or a document, and look like the characters that SQL wants. */
const PASTED_CHARACTERS: readonly (readonly [RegExp, string])[] = [
  [/[\u00A0\u202F]/, "a non-breaking space"],
  [/[\u200B\u2060]/, "a zero-width space"],
  [/[\u2018\u2019\u201C\u201D]/, "a curly quote"],
];

function withPastedCharacter(refusal: Refusal, { sql, place }: ScriptStatement): Refusal {
  const refused = sql.slice(Math.max(0, refusal.place.start - place.start - 1), refusal.place.end - place.start + 1);
  const pasted = PASTED_CHARACTERS.find(([pattern]) => pattern.test(refused))?.[1];
  if (pasted === undefined) return refusal;
  return new Refusal({ ...refusal.details, message: `${refusal.message} There is ${pasted} here.` }, refusal.place);
}

/** Why the refusal cannot be trusted, if it cannot. */
function excuse(execution: Execution, refusal: Refusal, sql: string, hasRun: boolean): string | undefined {
  if (execution.isDoubtful(refusal)) return "the statement rests on a table that is uncertain";
  const placeholder = UNFILLED_PLACEHOLDER.exec(sql)?.[0];
  const { code, missingTable, suggestion } = refusal.details;
  if (
    placeholder !== undefined &&
    (code === "syntax-error" || missingTable !== undefined || refusal.message.includes(placeholder))
  )
    return `${placeholder} has no value; give it one under placeholders in schema-drift.yaml`;
  if (missingTable !== undefined && !suggestion && execution.catalog.tablesMadeElsewhere)
    return `no migration creates ${missingTable}, and something else makes tables in this database; describe them in a setup file`;
  return hasRun ? `this applied statement does not replay (${refusal.message.replace(/\.$/, "")})` : undefined;
}
