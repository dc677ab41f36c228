import type { Severity } from "../pipelines/consequence";
import type { FileEdit } from "../text/edit";
import type { Place } from "../text/place";

export interface Fix {
  readonly title: string;
  /** What `schema-drift fix` applies. At most one of a finding's fixes. */
  readonly preferred: boolean;
  /** Worked out on demand, against the files as they are then. */
  edits(): readonly FileEdit[];
}

export interface Finding {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly place: Place;
  /** The top-level statement that holds `place`, in a migration. */
  readonly statement?: Place;
  readonly pipeline?: string;
  readonly connection?: string;
  /** Bare source names; for a rename, the old name. */
  readonly table?: string;
  readonly column?: string;
  /** Other places worth a look, such as the dbt models that read the column. */
  readonly related?: readonly { readonly place: Place; readonly message: string }[];
  /** An evolution script answers it, so it stays an info whatever severity its code is given. */
  readonly answered?: boolean;
  /** Steps on the warehouse that a person must still take. */
  readonly steps?: readonly { readonly when: "before the migration" | "after the next sync"; readonly text: string }[];
  /** Listed on demand, since an edit needs only the diagnostics. */
  readonly fixes?: () => readonly Fix[];
}
