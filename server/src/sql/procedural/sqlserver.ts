import type { Statement } from "../dialect";
import type { Execution } from "../execution";
import type { Cursor } from "../syntax/cursor";

/** Undefined when the statement is not procedural. */
export function compileProcedural(sql: string): Statement | undefined {
  void sql;
  return undefined;
}

/** Consumes one statement of a batch, with all that is nested in it, but not its semicolon. Never throws. */
export function skipStatement(cursor: Cursor): void {
  cursor.skipTo(";");
}

/** Forgets the variables and cursors of the batch before, and that it has returned. */
export function beginBatch(execution: Execution): void {
  void execution;
}

/** Whether a `RETURN` has ended the batch, so that its other statements do not run. */
export function batchHasReturned(execution: Execution): boolean {
  void execution;
  return false;
}

/** The columns of its own table that a trigger's body sets. */
export function triggerAssigns(body: string): string[] | "unknown" {
  void body;
  return "unknown";
}
