import type { PlacedChange } from "../sql/execution";
import type { FileEdit } from "../text/edit";
import type { Place } from "../text/place";
import type { ConsequenceCode } from "./codes";
import type { DestinationColumn, DestinationTable } from "./destination";

export type Severity = "error" | "warning" | "info";

/** Work on the destination. Tables and columns are the destination's, as they are once the step is due. */
export type WarehouseStep =
  | {
      readonly kind: "backfill" | "joinColumns";
      readonly table: DestinationTable;
      readonly from: DestinationColumn;
      readonly to: DestinationColumn;
      /** The name that readers know, where the tool has renamed `from` away from it. */
      readonly readAs?: string;
    }
  /** Gives old rows the constant that the source's default gave them. */
  | {
      readonly kind: "fillConstant";
      readonly table: DestinationTable;
      readonly column: DestinationColumn;
      readonly constant: string;
    }
  /** A view over a frozen table and its successor, under the name that dashboards use. */
  | {
      readonly kind: "joinTables";
      readonly from: DestinationTable;
      readonly to: DestinationTable;
      readonly view: string;
    }
  | {
      readonly kind: "addColumn" | "widenColumn" | "dropNotNull";
      readonly table: DestinationTable;
      readonly column: DestinationColumn;
    }
  | { readonly kind: "renameColumn"; readonly table: DestinationTable; readonly from: string; readonly to: string }
  | { readonly kind: "renameTable"; readonly table: DestinationTable; readonly to: string }
  | { readonly kind: "createTable"; readonly table: DestinationTable; readonly primaryKey: readonly string[] }
  /** A statement that only this tool has, already quoted. */
  | { readonly kind: "statement"; readonly sql: string }
  /** What a person does in the tool, in exact words: which table to resync, or the text of a request. */
  | { readonly kind: "manual"; readonly instruction: string };

export interface TimedStep {
  readonly when: "before the migration" | "after the next sync";
  readonly step: WarehouseStep;
}

export type Remedy =
  /** One evolution script. */
  | {
      readonly kind: "evolve";
      readonly title: string;
      readonly steps: readonly TimedStep[];
      /** The id of the warehouse that the steps are for; by default, the pipeline's. */
      readonly warehouse?: string;
    }
  /** An edit to the tool's own file. `preferred: false` for an alternative that a person must choose. */
  | {
      readonly kind: "edit";
      readonly title: string;
      readonly preferred: boolean;
      readonly edits: () => readonly FileEdit[];
    }
  /** Rewrites of the pending migration, at `Consequence.cause`. They change its intent, so none is ever preferred. */
  | { readonly kind: "addDefault" | "freshName" }
  /** `cursor` is one that the backfill must move. */
  | { readonly kind: "expandAndContract"; readonly cursor?: string }
  | { readonly kind: "moveCursor"; readonly cursor: string };

/** What a change does to a pipeline. */
export interface Consequence {
  readonly code: ConsequenceCode;
  readonly severity: Severity;
  /** Names the tool and the consequence, with the real names. */
  readonly message: string;
  /** The clause that causes it, or a place in the tool's own file; for a setting, its key path inside the pipeline. */
  readonly at: Place | { readonly setting: readonly (string | number)[] };
  readonly cause?: PlacedChange;
  /** Bare source names; for a rename, the old name. */
  readonly table: string | null;
  readonly column: string | null;
  readonly stops?: "halts" | "fails";
  /** The destination's names that readers lose or find changed, for naming the dbt models that break. */
  readonly affects?: { readonly table: DestinationTable; readonly column?: string; readonly successor?: string };
  /** Best first. */
  readonly remedies: readonly Remedy[];
}
