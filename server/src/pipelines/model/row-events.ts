import { findColumn } from "../../schema/catalog";
import type { PlacedChange } from "../../sql/execution";
import { liveColumn } from "./copy";
import type { Sync } from "./sync";

export function playRows(sync: Sync, changes: readonly PlacedChange[]): void {
  const { reads } = sync.scope.behaviour;
  // A first copy that is made after the changes has all of them.
  if (reads === "snapshots" && sync.copy.lately === "created") return;
  for (const cause of changes) {
    const { change } = cause;
    if (change.kind === "truncate") sync.play({ kind: "truncate", cause });
    else if (!sync.stage.ledger) continue;
    else if (change.kind === "deleteRows") sync.play({ kind: "delete", cause });
    else if (change.kind === "updateRows") {
      const ids = change.columns.flatMap((name) => findColumn(sync.catalog.dialect, change.table, name)?.id ?? []);
      const targets = ids.flatMap((id) => liveColumn(sync.copy, id) ?? []);
      sync.play({ kind: "update", cause, targets, filtered: change.filtered, sets: change.columns });
    }
  }
}
