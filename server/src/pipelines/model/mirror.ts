import { bind, liveColumn, setType } from "./copy";
import type { SyncEvent } from "./events";
import type { Sync } from "./sync";

/** Makes the copy follow the event in place: what a tool that replays DDL does, and what a person does after a stop. */
export function mirror(sync: Sync, event: SyncEvent): void {
  const { copy, scope, table, catalog } = sync;
  switch (event.kind) {
    case "addColumn":
      if (!liveColumn(copy, event.column.id)) sync.create(sync.columnFor(event.column), false);
      return;
    case "dropColumn":
      sync.retire(event.target);
      event.target.nullable = true;
      return;
    case "renameColumn":
      event.target.formerly ??= event.target.name;
      event.target.name = scope.columnName(event.column, table);
      event.target.home = scope.homeOf(event.target.name);
      bind(event.target, event.column);
      return;
    case "reuseColumn":
      bind(event.target, event.column);
      setType(event.target, scope.storedType(event.column, catalog));
      return;
    case "resizeColumn":
    case "retypeColumn":
      setType(event.target, event.stored);
      return;
    case "dropNotNull":
      event.target.nullable = true;
      return;
    case "addTable":
    case "replaceTable":
      sync.load();
      return;
    case "dropTable":
      sync.freezeTable();
      return;
    case "renameTable":
      copy.formerly ??= { name: copy.name, schema: copy.schema };
      sync.stage.copies.remove(copy);
      Object.assign(copy, scope.placeOf(table), { source: { id: table.id, schema: table.schema, name: table.name } });
      sync.stage.copies.attach(copy);
      return;
    case "truncate":
      copy.oldRows = "absent";
      return;
    case "setNotNull":
    case "changeKey":
    case "loseCursor":
    case "update":
    case "rewrite":
    case "delete":
      return;
  }
}
