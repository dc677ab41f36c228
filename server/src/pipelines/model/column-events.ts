import { isMysqlFamily, type DialectName } from "../../schema/dialect-name";
import type { Column } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { lastChange, type TableChanges } from "./batch";
import { bind, liveColumn, type CopiedColumn, type StoredType } from "./copy";
import { fitOf, sameType } from "./fit";
import type { Sync } from "./sync";

/** A source column that differs from what the tool last saw. */
interface Difference {
  readonly before?: Column;
  readonly after?: Column;
  readonly target?: CopiedColumn;
  /** The name under which the tool looks for `after`, where that is not where it was. */
  readonly newHome?: string;
}

/** Turns the difference between the table and what the tool last saw of it into events. */
export function playColumns(sync: Sync, entry: TableChanges): void {
  const { copy, scope } = sync;
  const table = scope.visible(sync.table, sync.catalog, copy.listedAs);
  const differences = table.columns === copy.seen.columns ? [] : differencesOf(sync, table.columns);
  const byName = scope.behaviour.reads !== "ddl";
  const claimed = new Set(differences.map(({ newHome }) => newHome));
  const isRetaken = ({ target }: Difference): boolean => byName && claimed.has(target?.home);
  const isKnown = (home: string): boolean => copy.columns.some((column) => column.home === home);
  const renames = new Set(
    differences.filter((each) => each.target && each.newHome && !isRetaken(each) && !isKnown(each.newHome)),
  );
  for (const difference of differences) {
    const { after, newHome } = difference;
    if (!renames.has(difference) && (!after || newHome)) leave(sync, entry, difference, isRetaken(difference));
  }
  for (const difference of differences) {
    const { before, after: column, target, newHome } = difference;
    if (!column) continue;
    if (target && renames.has(difference))
      sync.play({ kind: "renameColumn", cause: causeOf(entry, column), column, target }, before?.name);
    else if (newHome !== undefined) arrive(sync, entry, column, newHome, before);
    playAttributes(sync, entry, column);
  }
  copy.seen = table;
}

function differencesOf(sync: Sync, columns: readonly Column[]): Difference[] {
  const { copy, scope } = sync;
  const homeOf = (column: Column): string => scope.homeOf(scope.columnName(column, copy.listedAs ?? sync.table));
  const remaining = new Map(copy.seen.columns.map((column) => [column.id, column]));
  const differences: Difference[] = [];
  for (const after of columns) {
    const before = remaining.get(after.id);
    remaining.delete(after.id);
    if (before === after) continue;
    const moved = !before || (before.name !== after.name && homeOf(before) !== homeOf(after));
    differences.push({ before, after, target: liveColumn(copy, after.id), newHome: moved ? homeOf(after) : undefined });
  }
  for (const before of remaining.values()) differences.push({ before, target: liveColumn(copy, before.id) });
  return differences;
}

function causeOf({ changes, last }: TableChanges, { id }: Column): PlacedChange {
  return lastChange(changes, ["dropColumn", "renameColumn", "addColumn"], id) ?? last;
}

function leave(sync: Sync, entry: TableChanges, { before, target }: Difference, isRetaken: boolean): void {
  if (!before || !target) return;
  const cause = causeOf(entry, before);
  if (isRetaken) return sync.retire(target, cause);
  const renamedTo = cause.change.kind === "renameColumn" ? cause.change.column.name : undefined;
  sync.play({ kind: "dropColumn", cause, column: before, target, renamedTo }, before.name);
}

function arrive(sync: Sync, entry: TableChanges, column: Column, home: string, before: Column | undefined): void {
  const addition = lastChange(entry.changes, ["addColumn"], column.id)?.change;
  const added = addition?.kind === "addColumn" ? addition.column : undefined;
  const filled = !added || fillsOldRows(sync.catalog.dialect, added);
  const constant = entry.changes.some((each) => rewrites(each, column)) ? undefined : added?.default?.constant;
  const arrival = { cause: causeOf(entry, column), column, filled, constant };
  const family = sync.copy.columns.filter((other) => other.home === home);
  const target = family.some(({ live }) => live) ? undefined : (family.find(({ lately }) => lately) ?? family.at(-1));
  if (target) sync.play({ kind: "reuseColumn", ...arrival, target }, column.name);
  else sync.play({ kind: "addColumn", ...arrival }, (before ?? formerSelf(entry, column, added) ?? column).name);
}

function rewrites({ change }: PlacedChange, { id }: Column): boolean {
  if (change.kind === "retypeColumn") return change.column.id === id;
  const name = change.kind === "updateRows" ? change.table.columns.find((column) => column.id === id)?.name : undefined;
  return change.kind === "updateRows" && change.columns.some((other) => other === name);
}

/** A column that the tool left out until it was renamed. */
function formerSelf({ changes }: TableChanges, { id }: Column, added: Column | undefined): Column | undefined {
  const rename = added ? undefined : lastChange(changes, ["renameColumn"], id)?.change;
  return rename?.kind === "renameColumn" ? rename.before : undefined;
}

function fillsOldRows(dialect: DialectName, column: Column): boolean {
  if (column.identity !== undefined || column.generated !== undefined) return true;
  // On SQL Server, a default that old rows do not get is not the added column's: it is a change of its own.
  if (column.default !== undefined) return true;
  // MySQL gives a required column a default of its own.
  return isMysqlFamily(dialect) && !column.nullable;
}

function playAttributes(sync: Sync, entry: TableChanges, column: Column): void {
  const target = liveColumn(sync.copy, column.id);
  if (!target || target.seen === column) return;
  const causedBy = (kind: "retypeColumn" | "changeNullability"): PlacedChange =>
    lastChange(entry.changes, [kind], column.id) ?? causeOf(entry, column);
  const { seen } = target;
  bind(target, column);
  if (seen?.type !== column.type) {
    updateLabels(sync, column, target);
    const stored = sync.scope.storedType(column, sync.catalog);
    const kind = stored.kind === target.stored.kind ? "resizeColumn" : "retypeColumn";
    const change = { cause: causedBy("retypeColumn"), column, target, stored, fit: fitOf(stored, target.stored) };
    if (!sameType(stored, target.stored)) sync.play({ kind, ...change }, column.name);
  }
  if (target.live && (seen ?? target).nullable !== column.nullable) {
    const kind = column.nullable ? "dropNotNull" : "setNotNull";
    sync.play({ kind, cause: causedBy("changeNullability"), column, target }, column.name);
  }
  if (target.live) target.seen = column;
}

/** A destination's enum is taken to have gained the labels that the applied migrations added. */
function updateLabels(sync: Sync, column: Column, target: CopiedColumn): void {
  const isEnum = ({ capacity }: StoredType): boolean => (capacity.element ?? capacity).kind === "enum";
  const synced = isEnum(target.stored) ? sync.storedIn(sync.stage.start, column) : undefined;
  if (synced && isEnum(synced)) target.stored = { ...target.stored, capacity: synced.capacity };
}

/** Hands a copy to another table of the same name. Columns are matched by name, as ids mean nothing across tables. */
export function adopt(sync: Sync): void {
  const { copy, scope, table } = sync;
  const homeOf = (column: Column): string => scope.homeOf(scope.columnName(column, table));
  const newIds = new Map(table.columns.map((column) => [homeOf(column), column.id]));
  const ids = new Map(copy.seen.columns.map((column) => [column.id, newIds.get(homeOf(column)) ?? -column.id]));
  for (const column of copy.columns)
    if (column.live && column.source) column.source = { ...column.source, id: ids.get(column.source.id) ?? 0 };
  const columns = copy.seen.columns.map((column) => ({ ...column, id: ids.get(column.id) ?? 0 }));
  copy.seen = { ...table, columns };
  copy.source = { id: table.id, schema: table.schema, name: table.name };
  sync.stage.copies.attach(copy);
}
