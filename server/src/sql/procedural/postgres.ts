import type { Routine } from "../../schema/objects";

import type { Execution } from "../execution";
import { searchPath, setSearchPath, TEMPORARY_SCHEMA } from "../postgres/search-path";
import { Cursor, parseOrRefuse } from "../syntax/cursor";
import { doubtTablesIn } from "../unreadable";
import { doubtCallsIn } from "./calls";
import { PG_FUNCTIONS } from "./catalog/pg-functions";
import { PG_CATALOG, PG_INFORMATION_SCHEMA } from "./catalog/pg-views";
import { viewNamed } from "./catalog/view";
import { parsePlpgsql, parseSqlBody } from "./grammar/plpgsql";
import { sqlAction } from "./grammar/plpgsql-rows";
import { assignedFields } from "./grammar/reading";
import { inFrame, runProgram } from "./interpreter";
import type { Language } from "./language";

const POSTGRES: Language = {
  parseDynamic: ({ dialect }, sql) =>
    dialect.split(sql).map((span) => ({ ...sqlAction(sql.slice(span.start, span.end)), span })),
  parseBody: (_, { language, body }) =>
    language === "plpgsql" ? parsePlpgsql(body) : language === "sql" ? parseSqlBody(body) : undefined,
  schemas: (execution, qualifier) =>
    qualifier === undefined
      ? [TEMPORARY_SCHEMA, ...searchPath(execution).filter((schema) => !["", "$user", "pg_catalog"].includes(schema))]
      : [qualifier],
  view(qualifier = "pg_catalog", name) {
    if (qualifier === "information_schema") return viewNamed(PG_INFORMATION_SCHEMA, name);
    return qualifier === "pg_catalog" ? viewNamed(PG_CATALOG, name) : undefined;
  },
  functions: PG_FUNCTIONS,
  around(execution, routine, run) {
    const outer = searchPath(execution);
    if (routine.searchPath) setSearchPath(execution, routine.searchPath, true);
    run();
    if (routine.searchPath) setSearchPath(execution, outer, true);
  },
};

/** Runs a `DO` block. `bodyStart` is where `body` stands in the statement, when it is there letter for letter. */
export function runBlock(execution: Execution, body: string, bodyStart: number | undefined, language: string): void {
  if (language !== "plpgsql") return doubtTablesIn(execution, body, `this block is written in ${language}`);
  const { locate, place } = execution;
  const steps = parseOrRefuse(() => parsePlpgsql(body));
  execution.nested(
    ({ start, end }) => (bodyStart === undefined ? place : locate({ start: bodyStart + start, end: bodyStart + end })),
    () =>
      typeof steps === "function" ? steps(execution) : runProgram(execution, { language: POSTGRES, text: body }, steps),
  );
}

/** Runs the routines that a `SELECT` or a `CALL` names. */
export function runCalls(execution: Execution, sql: string): void {
  const action = parseOrRefuse(() => sqlAction(sql));
  if (typeof action === "function" || action.kind === "sql") doubtCallsIn(execution, sql);
  else runProgram(execution, { language: POSTGRES, text: sql }, [{ ...action, span: { start: 0, end: sql.length } }]);
}

/** Runs a statement that the server may or may not be sent, depending on `condition`. */
export function runPerhaps(execution: Execution, sql: string, condition: string, run: () => void): void {
  inFrame(execution, { language: POSTGRES, text: sql }, (frame) => {
    frame.run.unknownSource = condition;
    frame.perhaps(false, run);
  });
}

/** The columns of the new row that a trigger function sets. */
export function triggerAssigns({ language, body }: Routine): string[] | "unknown" {
  if (language !== "plpgsql" || /\bnew\s*:=|\binto\s+new\b(?!\.)/i.test(body)) return "unknown";
  return assignedFields(new Cursor("postgres", body), (previous) =>
    [";", "BEGIN", "THEN", "ELSE", "LOOP"].includes(previous),
  );
}
