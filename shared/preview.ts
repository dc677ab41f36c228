// What the warehouse preview draws. Every string is plain text.
import type { Location } from "vscode-languageserver-protocol";

export interface PreviewColumn {
  readonly name: string;
  readonly type: string;
  readonly oldRows: "values" | "null";
  readonly newRows: "values" | "null";
  readonly changed: boolean;
}

export interface PreviewTable {
  readonly name: string;
  readonly frozen: boolean;
  readonly hasOldRows: boolean;
  /** The columns that change, and a few others for context. */
  readonly columns: readonly PreviewColumn[];
  readonly omittedColumns: number;
}

/** The destination tables that one source table fills. */
export interface PreviewComparison {
  readonly before: readonly PreviewTable[];
  readonly after: readonly PreviewTable[];
}

export interface PreviewNote {
  readonly severity: "error" | "warning" | "info";
  readonly message: string;
  readonly location: Location;
}

export interface PreviewPipeline {
  readonly name: string;
  readonly tool: string;
  readonly run: "continues" | "halts" | "fails" | "unknown";
  readonly notes: readonly PreviewNote[];
  readonly comparisons: readonly PreviewComparison[];
}

export interface Preview {
  readonly migration: string;
  readonly pending: boolean;
  /** How many other migrations are pending: the destinations show their effect too. */
  readonly otherPending: number;
  readonly changes: readonly { readonly summary: string; readonly detail: string; readonly location: Location }[];
  /** The statements that the server would refuse. */
  readonly errors: readonly PreviewNote[];
  readonly pipelines: readonly PreviewPipeline[];
}
