import type { Frame, Jump } from "./frame";
import { runSteps } from "./interpreter";
import { valueOf } from "./query/evaluate";
import { assignRow, rowsOf, setFound } from "./rows";
import type { ForEach, Loop } from "./steps";
import { isKnown, Result, sameValue, UNKNOWN } from "./value";
import { VARIABLE_SLOTS, type Variables } from "./variables";

/**
 * Turns the loop for real while its course is known. Once it is not, whatever a turn changes becomes unknown,
 * until one more turn would change nothing.
 */
export function runLoop(frame: Frame, loop: Loop): void {
  const { execution, run } = frame;
  const since = frame.jumps.length;
  let settled = false;
  for (let turn = 0; frame.alive; turn++) {
    const [before, rowsTaken] = [VARIABLE_SLOTS.map((slot) => execution.get(slot)), run.rowsTaken];
    const mayHaveLeft = frame.jumps.length > since;
    if (loop.while)
      frame.branch(
        valueOf(frame, loop.while),
        () => undefined,
        () => frame.jump("exit"),
      );
    if (!runTurn(frame, loop)) break;
    const isExact = run.rowsTaken > rowsTaken || (!mayHaveLeft && run.followsTurns(turn));
    if (isExact || forgetChanges(frame, before)) settled = false;
    // The ways out of one more turn carry what this one did to the tables.
    else if (!settled) settled = true;
    else if (mayHaveLeft || frame.jumps.length > since || frame.lenient) frame.alive = false;
    else run.refuse("This loop never ends.");
  }
  frame.land(since, (jump) => aimsAt(jump, "exit", loop));
}

export function runForEach(frame: Frame, loop: ForEach): void {
  const since = frame.jumps.length;
  const result = rowsOf(frame, loop.rows);
  if (loop.counts) frame.declare(loop.targets.join(), { type: "integer", value: null });
  for (const row of result.rows) {
    // A row of unknown values stands for many, and a second turn may differ from the first.
    const turns = row.sure || (row.values.length > 0 && row.values.every(isKnown)) ? 1 : 2;
    for (let turn = 0; turn < turns && frame.alive; turn++)
      frame.perhaps(row.sure, () => {
        assignRow(frame, loop.targets, result, row);
        runTurn(frame, loop);
      });
  }
  frame.land(since, (jump) => aimsAt(jump, "exit", loop));
  setFound(frame, result.rows.some(({ sure }) => sure) || (result.rows.length > 0 && UNKNOWN));
}

/** False when no path reaches the next turn. */
function runTurn(frame: Frame, loop: Loop | ForEach): boolean {
  const since = frame.jumps.length;
  frame.run.turn();
  runSteps(frame, loop.body);
  frame.land(since, (jump) => aimsAt(jump, "continue", loop));
  return frame.alive;
}

function aimsAt(jump: Jump, kind: Jump["kind"], { label }: Loop | ForEach): boolean {
  return jump.kind === kind && (jump.target === undefined || jump.target === label);
}

/** Makes each variable that differs from `before` unknown. False when there is nothing left to forget. */
function forgetChanges(frame: Frame, before: readonly Variables[]): boolean {
  let forgot = false;
  for (const [at, slot] of VARIABLE_SLOTS.entries())
    for (const [name, { value }] of frame.execution.get(slot)) {
      const old = before[at]?.get(name)?.value;
      if (old === undefined || value instanceof Result || sameValue(old, value)) continue;
      frame.assign(name, UNKNOWN);
      forgot ||= old !== UNKNOWN;
    }
  return forgot;
}
