import type { Column, Table } from "../../schema/table";
import type { TypeKind, TypeShape } from "../../schema/type-shape";
import type { DestinationColumn, DestinationTable } from "../destination";

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** A source type, as the tool stores it. */
export interface StoredType {
  /** In the warehouse's spelling. */
  readonly name: string;
  /** The kind of value that the tool takes it for. */
  readonly kind: TypeKind;
  /** What the destination's column can hold. */
  readonly capacity: TypeShape;
}

/** A destination column, with what the model must remember of it. Only the run that opened its copy changes it. */
export interface CopiedColumn extends Mutable<DestinationColumn> {
  /** The name under which the tool looks for it: amount_STRING is found under amount. Absent for a backup. */
  home?: string;
  stored: StoredType;
  /** Its source column, as the tool last saw it. */
  seen?: Column;
  /** Whether `source` still fills it. */
  live: boolean;
  /** Whether the destination has a default for it. */
  defaulted: boolean;
  /** The migration that ended its updates. */
  retiredBy?: string;
  /** What became of it in the migrations being played. */
  lately?: "created" | "retired";
  /** Its name before the migrations being played, where they have it renamed. */
  formerly?: string;
  /** Rows already copied lack values that the source has. */
  owed?: boolean;
}

/** A destination table, likewise. */
export interface Copy extends Mutable<Omit<DestinationTable, "columns">> {
  columns: CopiedColumn[];
  /** Its place among the destination's tables. */
  key: string;
  /** Its source table as the tool last saw it, without the columns that the tool leaves out. */
  seen: Table;
  /** The same, when the migrations being played began. Keys and cursors are judged against it. */
  settled: Table;
  /** The source name that the tool's settings know it by, where the tool follows it through renames. */
  listedAs?: Table;
  retiredBy?: string;
  lately?: "created" | "retired";
  formerly?: Pick<DestinationTable, "name" | "schema">;
  /** The next sync reads every row again. */
  reread?: boolean;
}

export function cloneCopy(copy: Copy): Copy {
  return { ...copy, columns: copy.columns.map((column) => ({ ...column })) };
}

/** After a sync, what is in the destination counts as old rows. */
export function settle(copy: Copy): void {
  copy.oldRows = "kept";
  copy.settled = copy.seen;
  copy.lately = copy.formerly = copy.reread = undefined;
  for (const column of copy.columns) {
    column.oldRows = "values";
    column.lately = column.formerly = column.owed = undefined;
  }
}

export function liveColumn(copy: Copy, sourceId: number): CopiedColumn | undefined {
  return copy.columns.find((column) => column.live && column.source?.id === sourceId);
}

export function bind(target: CopiedColumn, { id, name }: Column): void {
  target.source = { id, name };
  target.live = true;
  target.newRows = "values";
}

export function setType(target: CopiedColumn, stored: StoredType): void {
  target.stored = stored;
  target.type = stored.name;
}

export function presented({ name, schema, source, state, oldRows, columns }: Copy): DestinationTable {
  return {
    name,
    schema,
    source,
    state,
    oldRows,
    columns: columns.map((column) => ({
      name: column.name,
      type: column.type,
      nullable: column.nullable,
      oldRows: oldRows === "absent" ? "null" : column.oldRows,
      newRows: state === "frozen" ? "null" : column.newRows,
      source: column.source,
    })),
  };
}
