import type { Migration } from "../runners/runner";
import type { Catalog } from "../schema/catalog";
import type { PlacedChange } from "../sql/execution";
import type { Refusal } from "../sql/refusal";
import type { Place } from "../text/place";

export interface RefusedStatement {
  readonly refusal: Refusal;
  readonly statement: Place;
}

/** One migration, replayed. It stays the same object until it, or one before it, changes. */
export interface Step {
  readonly migration: Migration;
  readonly before: Catalog;
  readonly after: Catalog;
  readonly changes: readonly PlacedChange[];
  readonly refused: readonly RefusedStatement[];
}

/** The applied files and then the pending ones, as production runs them. */
export interface History {
  /** What the `setup` file leaves. */
  readonly initial: Catalog;
  /** The same array for as long as only pending files change: key caches on it. */
  readonly applied: readonly Step[];
  readonly pending: readonly Step[];
}

export function appliedCatalog({ initial, applied }: History): Catalog {
  return applied.at(-1)?.after ?? initial;
}

export function finalCatalog(history: History): Catalog {
  return history.pending.at(-1)?.after ?? appliedCatalog(history);
}

export function allSteps({ applied, pending }: History): Step[] {
  return [...applied, ...pending];
}
