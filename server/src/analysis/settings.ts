import type { Acceptance } from "../findings/acceptance";
import type { Severity } from "../pipelines/consequence";
import type { PipelineSettings, Tool } from "../pipelines/tool";
import type { Runner } from "../runners/runner";
import type { DialectName } from "../schema/dialect-name";
import type { Place } from "../text/place";

export const CONFIGURATION_FILE = "schema-drift.yaml";

export type ConnectionTarget =
  /** `${env:NAME}` */
  | { readonly kind: "environment"; readonly variable: string }
  /** A URL that the repository itself names, so no stored password goes to it unasked. */
  | { readonly kind: "url"; readonly url: string }
  /** A file or folder in the workspace: a scripted schema for a source, a catalog export for a destination. */
  | { readonly kind: "path"; readonly path: string };

export interface ConnectionSettings {
  readonly name: string;
  readonly target: ConnectionTarget;
  readonly place: Place;
}

/** A source with all that was absent detected. Paths are relative to the workspace root. */
export interface SourceSettings {
  readonly name: string;
  /** Absent for a source that has only connections. */
  readonly migrations?: { readonly folder: string; readonly runner: Runner };
  readonly dialect: DialectName;
  readonly applied?: string;
  readonly database?: string;
  readonly setup?: string;
  readonly placeholders: Readonly<Record<string, string>>;
  readonly ignore: readonly string[];
  readonly connections: readonly ConnectionSettings[];
}

export interface ConfiguredPipeline {
  readonly settings: PipelineSettings;
  readonly tool: Tool;
  readonly source: string;
  /** The source's connection that it copies. */
  readonly connection?: string;
  /** Where its real destination can be read. */
  readonly destination?: ConnectionSettings;
  /** The folder of a dbt project that reads the destination, or its manifest.json. */
  readonly dbt?: string;
}

export interface Settings {
  readonly sources: readonly SourceSettings[];
  /** The configuration names no source. */
  readonly sourcesDetected: boolean;
  readonly pipelines: readonly ConfiguredPipeline[];
  readonly severity: Readonly<Record<string, Severity>>;
  readonly accept: readonly Acceptance[];
  /** Where evolution scripts are written. */
  readonly evolutionFolder: string;
  /** The place of a key path in the configuration, or of its nearest parent that is there. */
  placeOf(path: readonly (string | number)[]): Place;
}
