import type { DialectName } from "../schema/dialect-name";
import type { Span } from "../text/place";
import type { Execution } from "./execution";

/** A parsed statement, ready to run against any snapshot. Its spans count from the start of its own text. */
export type Statement = (execution: Execution) => void;

export interface Dialect {
  readonly name: DialectName;
  /**
   * The statements of a script, without leading comments or the terminator; client commands are left out.
   * Never throws: a half-typed statement is one span, and the ones after it are still found.
   */
  split(sql: string): Span[];
  /** Never throws: a statement that does not parse throws its `Refusal` when it runs. */
  compile(sql: string): Statement;
  /** Starts a file: ends what the one before left open (a transaction, `SET LOCAL`, a batch's variables). */
  beginFile(execution: Execution): void;
}
