import type { Span } from "./place";

export interface TextEdit extends Span {
  readonly text: string;
}

export type FileEdit =
  /** A new file. It never replaces one that exists. */
  | { readonly kind: "create"; readonly file: string; readonly text: string }
  /** Edits that do not overlap, against the text that `Files.read` gives. */
  | { readonly kind: "change"; readonly file: string; readonly edits: readonly TextEdit[] };

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
