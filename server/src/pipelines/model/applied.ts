import type { History, Step } from "../../history/history";
import { allTables } from "../../schema/catalog";
import type { Table } from "../../schema/table";
import { groupBy } from "../../text/group";
import { Copies } from "./copies";
import { startFromObserved } from "./observed";
import { playSteps, refresh } from "./play";
import type { Scope } from "./scope";
import type { Since } from "./since";

/** A source table had a name that is copied to `key`. */
interface Naming {
  readonly id: number;
  readonly key: string;
}

/** The destination once the applied migrations are synced. A table's past is played only when it is asked for. */
export class AppliedCopies {
  private copies = new Copies();
  private requested = new Set<number>();
  private queue: Generator<undefined>[] = [];
  private readonly byId: ReadonlyMap<number, readonly Naming[]>;
  private readonly byKey: ReadonlyMap<string, readonly Naming[]>;

  constructor(
    private readonly scope: Scope,
    private readonly history: Pick<History, "initial" | "applied">,
    private readonly since: Since,
  ) {
    const named = allTables(history.initial).concat(history.applied.flatMap(tablesNamedIn));
    const namings = named.map((table) => ({ id: table.id, key: scope.placeOf(table).key }));
    this.byId = groupBy(namings, ({ id }) => id);
    this.byKey = groupBy(namings, ({ key }) => key);
  }

  /** Right for the tables that have been requested, once `advance` is done. */
  soFar(): Copies {
    return this.copies;
  }

  including(table: Table): Copies {
    this.request([table]);
    this.advance(() => false);
    return this.copies;
  }

  requestAll(): void {
    this.enqueue(this.byId.keys());
  }

  whole(): Copies {
    this.requestAll();
    this.advance(() => false);
    return this.copies;
  }

  /** Asks for these tables, and for every table that has shared a place in the destination with one of them. */
  request(tables: readonly Table[]): void {
    const ids = new Set<number>();
    const addHolders = (key: string): void => this.byKey.get(key)?.forEach(({ id }) => ids.add(id));
    for (const table of tables) {
      if (this.byId.has(table.id)) ids.add(table.id);
      addHolders(this.scope.placeOf(table).key);
    }
    // The loop also meets the ids that it adds.
    for (const id of ids) for (const { key } of this.byId.get(id) ?? []) addHolders(key);
    this.enqueue(ids);
  }

  /** Works on what has been requested. False when `shouldPause` stops it early. */
  advance(shouldPause: () => boolean): boolean {
    try {
      for (let work = this.queue[0]; work; work = this.queue[0])
        if (work.next().done) this.queue.shift();
        else if (shouldPause()) return false;
      return true;
    } catch (error) {
      // A half-played table must not pass for a finished one.
      [this.copies, this.requested, this.queue] = [new Copies(), new Set(), []];
      throw error;
    }
  }

  private enqueue(wanted: Iterable<number>): void {
    const ids = new Set([...wanted].filter((id) => !this.requested.has(id)));
    for (const id of ids) this.requested.add(id);
    if (ids.size > 0) this.queue.push(this.play(ids));
  }

  private *play(ids: ReadonlySet<number>): Generator<undefined> {
    const { scope, copies, since } = this;
    const { initial, applied } = this.history;
    const isWanted = ({ id }: { readonly id: number }): boolean => ids.has(id);
    const narrowed: Since = { ...since, of: (table) => (isWanted(table) ? since.of(table) : Infinity) };
    if (applied.length === 0) refresh({ scope, copies }, initial, isWanted);
    for (const [position, step] of applied.entries()) {
      const matters = step.changes.some(({ change }) => !("table" in change && change.table) || isWanted(change.table));
      if (!matters && !since.positions.has(position)) continue;
      playSteps({ scope, copies, start: step.before, end: step.after }, [step], position, narrowed);
      yield;
    }
    if (scope.setup.observed) startFromObserved(scope, copies, ({ source }) => isWanted(source));
  }
}

function tablesNamedIn({ changes }: Step): Table[] {
  return changes.flatMap(({ change }) =>
    change.kind === "createTable" || change.kind === "renameTable" ? change.table : [],
  );
}
