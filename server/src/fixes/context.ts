import type { History } from "../history/history";
import type { Runner } from "../runners/runner";
import type { Files } from "../text/files";

/** What fixes need to know of a workspace and of one source in it. */
export interface FixContext {
  readonly files: Files;
  readonly configurationFile: string;
  /** Where scripts for a person to run are written. */
  readonly evolutionFolder: string;
  readonly history: History;
  /** Absent for a source that has only connections. */
  readonly migrations?: { readonly folder: string; readonly runner: Runner };
  now(): Date;
}
