/** A range of UTF-16 offsets, end exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A span of a file. `file` is relative to the workspace root, with forward slashes. */
export interface Place extends Span {
  readonly file: string;
}

export function startOfFile(file: string): Place {
  return { file, start: 0, end: 0 };
}
