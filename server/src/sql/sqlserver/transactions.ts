import type { Statement } from "../dialect";
import type { Execution, SessionSlot, State } from "../execution";
import type { Cursor } from "../syntax/cursor";

interface Transaction {
  /** Only the outermost COMMIT commits, and any ROLLBACK ends them all. */
  readonly depth: number;
  readonly start: State;
  readonly savepoints: readonly { readonly name: string; readonly state: State }[];
}

const TRANSACTION: SessionSlot<Transaction | undefined> = { initial: undefined };

export function endTransaction(execution: Execution): void {
  if (execution.get(TRANSACTION)) execution.set(TRANSACTION, undefined);
}

/** BEGIN TRANSACTION, COMMIT, ROLLBACK or SAVE. One that the runner began is out of sight, and is left alone. */
export function parseTransaction(cursor: Cursor): Statement {
  const verb = cursor.next().key;
  cursor.accept("DISTRIBUTED");
  const name = cursor.acceptAny("TRAN", "TRANSACTION") ? cursor.peek().value : "";
  return (execution) => {
    const { state } = execution;
    const open = execution.get(TRANSACTION);
    if (verb === "BEGIN")
      execution.set(TRANSACTION, { start: state, savepoints: [], ...open, depth: (open?.depth ?? 0) + 1 });
    else if (!open) return;
    else if (verb === "SAVE")
      execution.set(TRANSACTION, { ...open, savepoints: [...open.savepoints, { name, state }] });
    else if (verb === "COMMIT")
      execution.set(TRANSACTION, open.depth > 1 ? { ...open, depth: open.depth - 1 } : undefined);
    else rollBack(execution, open, name);
  };
}

function rollBack(execution: Execution, open: Transaction, name: string): void {
  const savepoint = open.savepoints.findLast((other) => other.name === name);
  execution.state = { ...(savepoint?.state ?? open.start), session: execution.state.session };
  if (!savepoint) endTransaction(execution);
}
