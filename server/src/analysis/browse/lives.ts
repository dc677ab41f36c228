import { allSteps, finalCatalog, type History } from "../../history/history";
import type { Migration } from "../../runners/runner";
import { displayName } from "../../schema/catalog";
import type { Change } from "../../schema/change";
import type { Column, Table } from "../../schema/table";
import { memoize } from "../../text/memo";
import type { Place } from "../../text/place";

export interface LifeEvent {
  readonly change: Change;
  readonly place: Place;
  readonly migration: Migration;
  readonly pending: boolean;
}

interface Life {
  /** Every name that it has had, oldest first. A table's are as `displayName` gives them. */
  readonly names: readonly string[];
  readonly dropped: boolean;
  /** Oldest first. */
  readonly events: readonly LifeEvent[];
}

/** `table` and `column` are as they last were. */
export interface TableLife extends Life {
  readonly table: Table;
}

export interface ColumnLife extends Life {
  readonly column: Column;
}

/** Every table and view that the history has had, by id. */
export const tableLives = memoize((history: History): ReadonlyMap<number, TableLife> => collectTableLives(history));

/** Cheaper than `tableLives`, for one table. */
export function tableLife(history: History, id: number): TableLife | undefined {
  return collectTableLives(history, id).get(id);
}

function collectTableLives(history: History, onlyId?: number): Map<number, TableLife> {
  const { dialect, tables } = finalCatalog(history);
  const lives = new Map<number, { table: Table; names: string[]; dropped: boolean; events: LifeEvent[] }>();
  const note = (table: Table, event?: LifeEvent): void => {
    if (table.temporary || (onlyId ?? table.id) !== table.id) return;
    const life = lives.get(table.id) ?? { table, names: [], dropped: !tables.has(table.id), events: [] };
    lives.set(table.id, life);
    life.table = tables.get(table.id) ?? table;
    addName(life.names, displayName(dialect, table));
    if (event) life.events.push(event);
  };
  for (const table of history.initial.tables.values()) note(table);
  for (const [position, { migration, changes }] of allSteps(history).entries()) {
    const pending = position >= history.applied.length;
    for (const { change, place } of changes)
      if ("table" in change && change.table) note(change.table, { change, place, migration, pending });
  }
  return lives;
}

/** The table's columns in their order, then those that were dropped. */
export function columnLives({ table, dropped, events }: TableLife): ColumnLife[] {
  const lives = new Map<number, { column: Column; names: string[]; dropped: boolean; events: LifeEvent[] }>(
    table.columns.map((column) => [column.id, { column, names: [], dropped, events: [] }]),
  );
  for (const event of events)
    for (const [column, change] of columnChangesIn(event.change)) {
      const life = lives.get(column.id) ?? { column, names: [], dropped: true, events: [] };
      lives.set(column.id, life);
      if (life.dropped) life.column = column;
      if (change.kind === "renameColumn") addName(life.names, change.before.name);
      addName(life.names, column.name);
      life.events.push({ ...event, change });
    }
  for (const { names, column } of lives.values()) addName(names, column.name);
  return [...lives.values()];
}

/** What a change is to each column that it touches: creating a table adds them all. */
function columnChangesIn(change: Change): [Column, Change][] {
  if ("column" in change) return [[change.column, change]];
  if (change.kind === "updateRows")
    return change.table.columns.filter(({ name }) => change.columns.includes(name)).map((column) => [column, change]);
  if (change.kind !== "createTable" && change.kind !== "dropTable") return [];
  const kind = change.kind === "createTable" ? "addColumn" : "dropColumn";
  return change.table.columns.map((column) => [column, { kind, table: change.table, column }]);
}

function addName(names: string[], name: string): void {
  if (!names.includes(name)) names.push(name);
}
