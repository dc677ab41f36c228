import type { Column, Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { lastChange } from "./batch";
import { columnNamed } from "./scope";
import type { Sync } from "./sync";

/** Keys and cursors are judged once, on all the pending changes: a key is often dropped and added in two statements. */
export function playKeyAndCursor(sync: Sync, changes: readonly PlacedChange[]): void {
  const { table, scope, cursor } = sync;
  const before = sync.copy.settled;
  const lossOf = ({ id }: Column): PlacedChange | undefined => lastChange(changes, ["dropColumn", "renameColumn"], id);
  // The resync that a replaced table needs also gives it its key.
  if (before.id !== table.id) sync.reports = "errors";
  const replacement = lastChange(changes, ["createTable", "renameTable"]);

  const followed = cursor === undefined ? undefined : columnNamed(before, cursor);
  const cursorLoss = followed && !columnNamed(table, followed.name) ? (lossOf(followed) ?? replacement) : undefined;
  if (followed && cursorLoss)
    sync.play({ kind: "loseCursor", cause: cursorLoss, cursor: followed.name }, followed.name);

  if (keyText(sync, before) === keyText(sync, table)) return;
  const lost = before.columns.find(({ name }) => scope.keyOf(before).includes(name) && !columnNamed(table, name));
  const loss = lost && lossOf(lost);
  const cause = loss ?? lastChange(changes, ["changePrimaryKey", "changeReplicaIdentity"]) ?? replacement;
  if (cause) sync.play({ kind: "changeKey", cause, before }, loss ? lost.name : null);
}

function keyText({ scope }: Sync, table: Table): string {
  const names = scope.keyOf(table);
  const members = scope.behaviour.reads === "ddl" ? names.map((name) => columnNamed(table, name)?.id) : names;
  return members.toSorted().join("\0").toLowerCase();
}
