// What tools do when a migration changes rows.
import type { DialectName } from "../../schema/dialect-name";
import type { Column, Table } from "../../schema/table";
import { shapeOf } from "../../schema/type-shape";
import type { Remedy } from "../consequence";
import type { Rule, SyncEvent } from "../model/events";
import { mirror } from "../model/mirror";
import type { Sync } from "../model/sync";
import { isOwed } from "./columns";
import { resync } from "./remedies";

export const updateArrives: Rule<"update"> = {
  says: "Arrives",
  play({ copy }, { targets, filtered }) {
    // A changed row is sent whole, so an update of every row also fills the columns that it does not set.
    copy.reread ||= !filtered;
    for (const column of copy.columns) {
      if (!column.live || !(column.owed ? !filtered : targets.includes(column))) continue;
      column.oldRows = "values";
      column.owed = false;
    }
  },
};

/** Reports each column whose new values do not arrive. `reason` completes "… because". */
export function missUpdate(
  sync: Sync,
  { targets }: SyncEvent<"update" | "rewrite">,
  reason: string,
  rewrites: Remedy[] = [],
): void {
  for (const column of targets.filter(({ owed }) => !owed)) {
    const isNew = column.lately === "created";
    const rows = `the rows already copied ${isNew ? "stay NULL" : "keep their old values"} in ${sync.nameOf(column)}`;
    column.owed = true;
    const message = `${sync.tool} misses this update, because ${reason}: ${rows} until you ${sync.resync}.`;
    sync.warn(isNew ? "column-not-backfilled" : "update-missed", message, {
      column: column.source?.name,
      holds: isOwed(column),
      remedies: [resync(sync), ...rewrites],
    });
  }
}

export const updateFollowsCursor: Rule<"update"> = {
  says: "Missed, unless the statement, a trigger or ON UPDATE moves the cursor",
  play(sync, event) {
    const { change } = event.cause;
    const table = change.kind === "updateRows" ? change.table : sync.table;
    const cursor = sync.cursorIn(table);
    const moves = (column: Column): boolean | "unknown" =>
      movesItself(column, sync.catalog.dialect) || movesColumn(table, event.sets, column.name);
    if (sync.reloads || sync.copy.reread || (cursor && moves(cursor) === true)) return updateArrives.play(sync, event);
    const doubt = cursor
      ? moves(cursor) === "unknown" && `a trigger may move ${cursor.name}`
      : cursorDoubt(sync, table, (column) => moves(column) !== false);
    if (doubt) return sync.inform("outcome-unknown", `We cannot tell whether ${sync.tool} sees this update: ${doubt}.`);
    const { clock } = sync;
    const rewrites: Remedy[] = cursor && clock === cursor.name ? [{ kind: "moveCursor", cursor: clock }] : [];
    missUpdate(sync, event, `it leaves ${cursor?.name ?? "the cursor"} alone`, rewrites);
  },
};

/** Where we know of no cursor in the table, an update is missed for certain only if it moves nothing that could be one. */
function cursorDoubt(sync: Sync, table: Table, mayMove: (column: Column) => boolean): string | undefined {
  if (sync.cursor !== undefined) return `${table.name} has no column ${sync.cursor}`;
  const couldBeCursor = (column: Column): boolean =>
    (movesItself(column, sync.catalog.dialect) || shapeOf(sync.catalog, column.type).kind === "timestamp") &&
    sync.copy.settled.columns.some(({ id }) => id === column.id);
  const moved = table.columns.find((column) => couldBeCursor(column) && mayMove(column));
  return moved && `it may move ${moved.name}, and the pipeline does not name its cursor`;
}

/** SQL Server's rowversion is spelled timestamp. */
function movesItself({ touchedOnUpdate, type }: Column, dialect: DialectName): boolean {
  return touchedOnUpdate === true || (dialect === "sqlserver" && type === "timestamp");
}

function movesColumn(table: Table, sets: readonly string[], name: string): boolean | "unknown" {
  const includes = (names: readonly string[], wanted: string): boolean =>
    names.some((other) => other.toLowerCase() === wanted.toLowerCase());

  if (includes(sets, name)) return true;
  const firing = table.triggers.filter(
    ({ events, disabled, columns = [] }) =>
      !disabled &&
      events.includes("update") &&
      (columns.length === 0 || columns.some((each) => includes(sets, each) || each === name)),
  );
  if (firing.some(({ assigns }) => assigns !== "unknown" && includes(assigns, name))) return true;
  return firing.some(({ assigns }) => assigns === "unknown") ? "unknown" : false;
}

export const rewriteMissed: Rule<"rewrite"> = {
  says: "Missed: the rows already copied keep their old numbers or text",
  play(sync, event) {
    const readsThemLater = sync.scope.behaviour.reads === "snapshots" && sync.copy.reread === true;
    if (!sync.reloads && !readsThemLater) missUpdate(sync, event, "USING moves no cursor and is not in the log");
  },
};

export const removalArrives: Rule<"truncate" | "delete"> = { says: "Arrives", play: mirror };

export const rowsStay: Rule<"truncate" | "delete"> = {
  says: "Missed: the rows stay in the destination",
  play(sync, event) {
    if (sync.reloads) return mirror(sync, event);
    const message = `${sync.tool} misses this ${event.kind}: the rows stay in ${sync.copy.name} until you ${sync.resync}.`;
    sync.warn("update-missed", message, { remedies: [resync(sync)] });
  },
};
