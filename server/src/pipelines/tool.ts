import type * as z from "zod";
import type { History } from "../history/history";
import type { DialectName } from "../schema/dialect-name";
import type { QualifiedName, Table } from "../schema/table";
import type { Files } from "../text/files";
import type { Consequence } from "./consequence";
import type { DestinationTable, ObservedTable } from "./destination";

export interface TableSettings {
  readonly sync?: "incremental" | "full";
  readonly cursor?: string;
  readonly since?: string;
}

/** The keys that every pipeline has. A tool's own keys are in `Tool.settings`, and arrive in `options`. */
export interface PipelineSettings extends TableSettings {
  readonly name: string;
  readonly tool: string;
  readonly warehouse?: string;
  /** The destination's schema or dataset. */
  readonly schema?: string;
  readonly tables?: readonly string[];
  readonly overrides?: Readonly<Record<string, TableSettings>>;
  readonly version?: string;
  readonly options: Readonly<Record<string, unknown>>;
}

export interface PipelineInput {
  /** The same object until the configuration changes: key caches on it. */
  readonly settings: PipelineSettings;
  readonly history: History;
  /** For the tool's own files, such as a job. The configuration's own file is `configurationFile`. */
  readonly files: Files;
  readonly configurationFile: string;
  /** The source's `database`. */
  readonly database?: string;
  /** The runner's bookkeeping, and what the source's `ignore` lists. */
  readonly isIgnored: (table: QualifiedName) => boolean;
  /** The real destination, where it can be read: predictions then start from it. */
  readonly observed?: readonly ObservedTable[];
}

/** What to work ahead for: the consequences alone, or `before` and `after` too. */
export type Goal = "consequences" | "destination";

export interface Prediction {
  readonly run: "continues" | "halts" | "fails";
  readonly consequences: readonly Consequence[];
  /** The destination once the applied files are synced. Listed on demand, since an edit needs only the consequences. */
  before(): readonly DestinationTable[];
  /** The destination after the pending files and the next sync. With `of`, copies of other tables may be left out. */
  after(of?: Table): readonly DestinationTable[];
}

interface WarehouseChoice {
  /** The `warehouse` values that are accepted. */
  readonly supported: readonly string[];
  /** Those among them that the tool is known to load. */
  readonly known: readonly string[];
  /** Whether the setting must be given. Where it need not be, `predict` picks the tool's default. */
  readonly required: boolean;
}

/** What the tool does under one set of settings, for its page in the manual. */
export interface BehaviourTable {
  readonly title: string;
  readonly rows: readonly (readonly [change: string, outcome: string])[];
}

export interface Tool {
  /** The `tool` setting. */
  readonly id: string;
  readonly title: string;
  /** The tool's own keys, each with a description. */
  readonly settings: z.ZodRawShape;
  /** The keys among them whose value is a path in the workspace. */
  readonly pathSettings?: readonly string[];
  /** Absent for a tool that takes no `warehouse`. */
  readonly warehouses?: WarehouseChoice;
  /** The dialects that it can copy from; absent for all. */
  readonly dialects?: readonly DialectName[];
  /** Whether it makes a destination table or column only once a row, or a value, arrives. */
  readonly createsOnFirstValue?: boolean;
  /** The defaults first; each further table lists only what differs from them. */
  behaviours?(): readonly BehaviourTable[];
  /** Loads what `predict` needs for these settings. Await it once before predicting. */
  prepare?(settings: PipelineSettings): Promise<void>;
  /** Does the slow part of `predict` ahead of it, until it is done, which it returns, or `shouldPause` says so. */
  advance?(input: PipelineInput, shouldPause: () => boolean, goal: Goal): boolean;
  /** Throws `InputError` when one of the tool's own files is missing or broken. */
  predict(input: PipelineInput): Prediction;
}
