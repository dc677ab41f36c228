import type { QualifiedName } from "../schema/table";

/** What rows from before, or from after, the pending migrations hold in a column. */
type Filling = "values" | "null";

export interface DestinationColumn {
  readonly name: string;
  /** In the warehouse's spelling. */
  readonly type: string;
  readonly nullable: boolean;
  readonly oldRows: Filling;
  readonly newRows: Filling;
  /** The source column that fills it, or last did. Absent for a column that the tool adds for itself. */
  readonly source?: { readonly id: number; readonly name: string };
  /** Neosync only; null when the column is left out of the insert. */
  readonly transformer?: string | null;
}

export interface DestinationTable {
  /** Bare. A counter that we cannot know is written `<n>`. */
  readonly name: string;
  /** The schema or dataset, where the settings or the tool's rules give it. */
  readonly schema?: string;
  readonly source: QualifiedName & { readonly id: number };
  readonly state: "live" | "frozen";
  readonly oldRows: "kept" | "absent";
  readonly columns: readonly DestinationColumn[];
}

/** A destination table as it really is, read through a connection or from an export. */
export interface ObservedTable {
  readonly schema: string | null;
  readonly name: string;
  readonly columns: readonly { readonly name: string; readonly type: string; readonly nullable?: boolean }[];
}
