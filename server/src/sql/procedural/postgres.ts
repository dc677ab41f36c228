import type { Routine } from "../../schema/objects";
import type { Execution } from "../execution";

/** Runs a `DO` block. `bodyStart` is where `body` stands in the statement, when it is there letter for letter. */
export function runBlock(execution: Execution, body: string, bodyStart: number | undefined, language: string): void {
  void [execution, body, bodyStart, language];
}

/** Runs the routines that a `SELECT` or a `CALL` names. */
export function runCalls(execution: Execution, sql: string): void {
  void [execution, sql];
}

/** The columns of the new row that a trigger function sets. */
export function triggerAssigns(routine: Routine): string[] | "unknown" {
  void routine;
  return "unknown";
}
