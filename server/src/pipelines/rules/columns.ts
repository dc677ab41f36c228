// What tools do when a column comes, goes or changes its name.
import { bind, type CopiedColumn } from "../model/copy";
import type { Rule, SyncEvent } from "../model/events";
import { mirror } from "../model/mirror";
import type { Sync } from "../model/sync";
import { expandAndContract, fillRemedies, resync, splitRemedies, stopReading } from "./remedies";

export const isOwed = (column: CopiedColumn) => (): boolean => column.live && column.owed === true;

function reportNewColumn(sync: Sync, column: CopiedColumn, constant?: string): void {
  const adds = `${sync.tool} adds ${sync.nameOf(column)}`;
  if (!column.owed) {
    sync.inform("change-applied", `${adds}.`, { holds: () => column.live && !column.owed });
    return;
  }
  const message = `${adds} but does not backfill it: the rows already copied stay NULL until you ${sync.resync}.`;
  sync.warn("column-not-backfilled", message, {
    holds: isOwed(column),
    remedies: fillRemedies(sync, column, constant),
  });
}

export const fresh: Rule<"addColumn"> = {
  says: "Added; the rows already copied stay NULL",
  play(sync, { column, filled, constant }) {
    reportNewColumn(sync, sync.create(sync.columnFor(column), filled), constant);
  },
};

export const backfilled: Rule<"addColumn"> = {
  says: "Added, with its values in old rows too",
  play(sync, { column, filled }) {
    const created = sync.create(sync.columnFor(column), false);
    if (filled) created.oldRows = "values";
    reportNewColumn(sync, created);
  },
};

export const freshAsFarAsKnown: Rule<"addColumn"> = {
  says: "Added; whether old rows get its default is not documented",
  play(sync, { column, filled }) {
    const created = sync.create(sync.columnFor(column), false);
    if (!filled) return reportNewColumn(sync, created);
    const message = `${sync.tool} adds ${sync.nameOf(created)}, and does not document whether old rows get its values.`;
    sync.inform("outcome-unknown", message, { holds: () => created.live && created.oldRows === "null" });
  },
};

export const columnIgnored: Rule<"addColumn"> = {
  says: "Not copied",
  play(sync, { column }) {
    sync.inform("not-copied", `${sync.tool} does not copy the new column ${sync.table.name}.${column.name}.`);
  },
};

function newNameOf(event: SyncEvent<"dropColumn" | "renameColumn">): string | undefined {
  return event.kind === "renameColumn" ? event.column.name : event.renamedTo;
}

/** Nobody can rely on a column that the pending migrations themselves made. */
const wasThere = (column: CopiedColumn): boolean => column.lately !== "created";

export const frozen: Rule<"dropColumn" | "renameColumn"> = {
  says: "The column stays, and stops updating",
  play(sync, event) {
    const { target } = event;
    const [name, newName] = [sync.nameOf(target), newNameOf(event)];
    sync.retire(target);
    const content = target.defaulted ? "its default" : "NULL";
    const rows = target.oldRows === "null" ? "the next reload empties it" : `new rows hold ${content}`;
    const rename = newName === undefined ? "" : ` It does not connect ${newName} with it.`;
    sync.warn("column-frozen", `${sync.tool} keeps ${name} but stops updating it: ${rows}.${rename}`, {
      holds: () => wasThere(target) && !target.live,
      affects: { table: sync.copy, column: target.name },
      remedies: newName === undefined ? [stopReading(name)] : [resync(sync), expandAndContract(sync)],
    });
  },
};

export const columnDropped: Rule<"dropColumn" | "renameColumn"> = {
  says: "Dropped from the destination, with its data",
  play(sync, event) {
    const { target, column } = event;
    const name = sync.nameOf(target);
    sync.copy.columns = sync.copy.columns.filter((other) => other !== target);
    const successor = event.kind === "renameColumn" ? sync.create(sync.columnFor(column), true) : undefined;
    const next = successor?.owed ? `, and adds ${successor.name}, NULL in old rows until you ${sync.resync}` : "";
    sync.warn("copy-dropped", `${sync.tool} drops ${name} with its data${next}.`, {
      holds: () => wasThere(target),
      affects: { table: sync.copy, column: target.name, successor: successor?.name },
      remedies: successor ? [resync(sync), expandAndContract(sync)] : [stopReading(name)],
    });
  },
};

interface SplitOptions {
  /** The name that the old column had, where the tool has just renamed it. */
  readonly readAs?: string;
  /** False where the vendor does not say that old rows lack the new column's values. */
  readonly claimsGap?: boolean;
}

/** Ends `from`, and sends its source's values to `to` from now on. */
export function split(sync: Sync, from: CopiedColumn, to: CopiedColumn, options: SplitOptions = {}): void {
  const { readAs = from.name, claimsGap = true } = options;
  const hasValues = from.oldRows === "values" || from.owed === true;
  const isResumed = sync.copy.columns.includes(to);
  sync.retire(from);
  if (!isResumed) sync.create(to, hasValues);
  if (!wasThere(from)) return reportNewColumn(sync, to);
  const renamed = readAs === from.name ? "" : `rename ${sync.nameOf({ name: readAs })} to ${from.name} and `;
  const action = `${renamed}${isResumed ? "go back to" : "create"} ${renamed ? to.name : sync.nameOf(to)}`;
  const gap = to.owed && claimsGap ? `, and old rows are NULL in ${to.name}` : "";
  sync.warn("column-split", `${sync.tool} will ${action}; ${from.name} stops updating${gap}.`, {
    holds: () => !from.live,
    affects: { table: sync.copy, column: readAs, successor: to.name },
    // A resumed column still holds its earlier values, and a backfill only fills NULLs.
    remedies: isResumed && !sync.reloads ? [resync(sync)] : splitRemedies(sync, from, to, renamed ? readAs : undefined),
  });
}

export const splitByName: Rule<"renameColumn"> = {
  says: "Split: the old column stops updating, and the new one is NULL in old rows",
  play: (sync, { target, column }) => split(sync, target, sync.columnFor(column)),
};

export const renamed: Rule<"renameColumn"> = {
  says: "Applied in place; old rows keep their values",
  play(sync, event) {
    const { name } = event.target;
    mirror(sync, event);
    sync.inform("change-applied", `${sync.tool} renames ${sync.nameOf({ name })} to ${event.target.name}.`, {
      affects: { table: sync.copy, column: name, successor: event.target.name },
    });
  },
};

/** The real destination has the column already, from no source that we know. */
function claim(sync: Sync, { target, filled, constant }: SyncEvent<"reuseColumn">): void {
  // Where a person must add columns, they have added this one ahead of the migration, and seen to the old rows.
  const isPrepared = sync.scope.behaviour.keeps?.notNull === true;
  target.lately = "created";
  target.oldRows = filled && sync.reloads ? "values" : "null";
  target.owed = filled && !sync.reloads && !isPrepared;
  if (target.owed) reportNewColumn(sync, target, constant);
  else sync.inform("change-applied", `${sync.nameOf(target)} is already in the destination, so ${sync.tool} fills it.`);
}

export const resumed: Rule<"reuseColumn"> = {
  says: "The old column is filled again; old rows keep what it held",
  play(sync, event) {
    const { column, target, filled } = event;
    const isUnclaimed = target.source === undefined;
    bind(target, column);
    if (isUnclaimed) return claim(sync, event);
    if (sync.reloads) {
      target.oldRows = filled ? "values" : "null";
      return;
    }
    target.owed = filled || target.lately === "retired";
    const message = `${sync.tool} takes the new ${column.name} for the old one: the rows already copied keep what ${sync.nameOf(target)} held`;
    if (!target.owed) return sync.inform("change-applied", `${message}.`);
    sync.warn("update-missed", `${message}, until you ${sync.resync}.`, {
      holds: isOwed(target),
      affects: { table: sync.copy, column: target.name },
      remedies: [resync(sync), { kind: "freshName" }],
    });
  },
};

/** Whether a new column comes before one that was there, or a dropped one did: later columns then change position. */
export function shiftsColumns({ copy, table }: Sync, event: SyncEvent<"addColumn" | "dropColumn">): boolean {
  const [columns, others] = event.kind === "addColumn" ? [table, copy.seen] : [copy.seen, table];
  const later = columns.columns.slice(columns.columns.findIndex(({ id }) => id === event.column.id) + 1);
  return later.some(({ id }) => others.columns.some((other) => other.id === id));
}

/** For a tool that finds columns by their position. `harm` says what follows. */
export function shifted(harm: string): Rule<"addColumn"> {
  return {
    says: `Added, but later columns change position, and ${harm}`,
    play(sync, { column, filled }) {
      const name = sync.nameOf(sync.create(sync.columnFor(column), filled));
      const message = `${name} moves the columns after it. ${sync.tool} reads them by position, and ${harm}.`;
      sync.warn("values-lost", message, { remedies: [resync(sync)] });
    },
  };
}
