import type { Consequence, Severity } from "../consequence";
import type { DestinationTable } from "../destination";
import { presented, type Copy } from "./copy";

const RANKS: Readonly<Record<Severity, number>> = { info: 0, warning: 1, error: 2 };

/** What the pending migrations do to a pipeline, gathered while they are played. */
export class Ledger {
  private readonly entries: { consequence: Consequence; holds?: () => boolean }[] = [];
  /** By source table: its copy as the first stop found it, or undefined if it had none. */
  readonly stopped = new Map<number, DestinationTable | undefined>();

  add(consequence: Consequence, holds?: () => boolean): void {
    this.entries.push({ consequence, holds });
  }

  include(other: Ledger): void {
    for (const entry of other.entries) this.entries.push(entry);
  }

  markStopped(tableId: number, copy: Copy | undefined): void {
    if (!this.stopped.has(tableId)) this.stopped.set(tableId, copy && presented({ ...copy, state: "frozen" }));
  }

  /** Those that still hold, without any that another on the same clause makes needless. */
  consequences(): Consequence[] {
    const standing = this.entries.filter(({ holds }) => holds?.() ?? true).map(({ consequence }) => consequence);
    const byClause = new Map<string, Consequence[]>();
    for (const consequence of standing.toSorted((a, b) => RANKS[b.severity] - RANKS[a.severity])) {
      const { at, table } = consequence;
      const clause = `${"setting" in at ? at.setting.join() : `${at.file} ${at.start} ${at.end}`} ${table ?? ""}`;
      const kept = byClause.get(clause) ?? [];
      if (!kept.some((other) => outweighs(other, consequence))) kept.push(consequence);
      byClause.set(clause, kept);
    }
    const kept = new Set([...byClause.values()].flat());
    // Whatever else helps a leaking column on its way must wait until the leak is closed.
    const leaking = new Set(standing.flatMap(({ code, cause }) => (code === "data-leak" && cause) || []));
    const mustWait = ({ code, cause }: Consequence): boolean => code !== "data-leak" && !!cause && leaking.has(cause);
    return standing
      .filter((consequence) => kept.has(consequence))
      .map((consequence) => (mustWait(consequence) ? { ...consequence, remedies: [] } : consequence));
  }
}

function outweighs(first: Consequence, second: Consequence): boolean {
  // That one is about the source, and remains once the destination is put right.
  if (second.code === "missing-replica-identity") return false;
  if (second.table === null) return false;
  if (first.column !== second.column && (second.column !== null || first.stops === undefined)) return false;
  return RANKS[first.severity] > RANKS[second.severity] || first.code === second.code;
}
