import type { Column, Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import type { CopiedColumn, StoredType } from "./copy";
import type { Sync } from "./sync";

/** A source column turns up under a name. */
interface Arrival {
  readonly column: Column;
  /** Whether the source's existing rows have values in it. */
  readonly filled: boolean;
  /** The constant that its default gave them. */
  readonly constant?: string;
}

interface Alteration {
  readonly column: Column;
  /** Where it is copied to so far. */
  readonly target: CopiedColumn;
}

interface TypeChange extends Alteration {
  readonly stored: StoredType;
  /** What becomes of the new type's values in the destination's column, as it is. */
  readonly fit: "fits" | "rounds" | "overflows";
}

/** What a tool notices of a table, by kind. Every tool answers every kind. */
interface EventDetails {
  addColumn: Arrival;
  /** `renamedTo` when the source still has it, under a name that the tool does not connect with it. */
  dropColumn: Alteration & { readonly renamedTo?: string };
  renameColumn: Alteration;
  reuseColumn: Arrival & Alteration;
  resizeColumn: TypeChange;
  retypeColumn: TypeChange;
  dropNotNull: Alteration;
  setNotNull: Alteration;
  changeKey: { readonly before: Table };
  loseCursor: { readonly cursor: string };
  addTable: object;
  dropTable: { readonly renamedTo?: string };
  renameTable: object;
  replaceTable: object;
  truncate: object;
  update: { readonly targets: readonly CopiedColumn[]; readonly filtered: boolean; readonly sets: readonly string[] };
  rewrite: { readonly targets: readonly CopiedColumn[] };
  delete: object;
}

export type EventKind = keyof EventDetails;

export type SyncEvent<Kind extends EventKind = EventKind> = {
  [Each in Kind]: EventDetails[Each] & { readonly kind: Each; readonly cause: PlacedChange };
}[Kind];

export interface Rule<Kind extends EventKind = EventKind> {
  /** The outcome, for the manual. */
  readonly says: string;
  readonly play: (sync: Sync, event: SyncEvent<Kind>) => void;
}

export type Rules = { readonly [Kind in EventKind]: Rule<Kind> };

export const EVENT_TITLES: Readonly<Record<EventKind, string>> = {
  addColumn: "Add a column",
  dropColumn: "Drop a column",
  renameColumn: "Rename a column",
  reuseColumn: "Reuse a column's name",
  resizeColumn: "Widen or narrow a type",
  retypeColumn: "Change to another kind of type",
  dropNotNull: "Drop NOT NULL",
  setNotNull: "Set NOT NULL",
  changeKey: "Change the key",
  loseCursor: "Drop or rename the cursor",
  addTable: "Add a table",
  dropTable: "Drop a table",
  renameTable: "Rename a table",
  replaceTable: "Reuse a table's name",
  truncate: "Truncate",
  update: "Update rows",
  rewrite: "Compute values with `USING`",
  delete: "Delete rows",
};

/** The event in the source's names, to follow "when": "orders.note is dropped". */
export function eventPhrase({ table, copy }: Sync, event: SyncEvent): string {
  const subject = "column" in event ? `${table.name}.${event.column.name}` : table.name;
  switch (event.kind) {
    case "addColumn":
    case "addTable":
      return `${subject} is added`;
    case "dropColumn":
    case "dropTable":
      return `${subject} is ${event.renamedTo === undefined ? "dropped" : `renamed to ${event.renamedTo}`}`;
    case "renameColumn":
      return `${table.name}.${event.target.source?.name ?? event.target.name} is renamed to ${event.column.name}`;
    case "renameTable":
      return `${copy.source.name} is renamed to ${table.name}`;
    case "reuseColumn":
    case "replaceTable":
      return `the name ${subject} is used again`;
    case "resizeColumn":
    case "retypeColumn":
      return `${subject} becomes ${event.column.type}`;
    case "dropNotNull":
      return `${subject} becomes nullable`;
    case "setNotNull":
      return `${subject} becomes NOT NULL`;
    case "changeKey":
      return `the key of ${subject} changes`;
    case "loseCursor":
      return `${subject} loses its cursor, ${event.cursor}`;
    case "truncate":
      return `${subject} is truncated`;
    case "update":
      return `rows of ${subject} are updated`;
    case "rewrite":
      return `USING computes new values in ${subject}`;
    case "delete":
      return `rows of ${subject} are deleted`;
  }
}
