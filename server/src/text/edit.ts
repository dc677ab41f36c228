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

/** The one edit that turns a file's text into another, leaving alone what both begin and end with. */
export function editBetween(file: string, before: string | undefined, after: string): FileEdit {
  if (before === undefined) return { kind: "create", file, text: after };
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  // Whole lines, so that no edit falls inside a CRLF or a surrogate pair.
  head = head === 0 ? 0 : before.lastIndexOf("\n", head - 1) + 1;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const lineEnd = before.indexOf("\n", before.length - tail);
  tail = lineEnd < 0 ? 0 : before.length - lineEnd - 1;
  return {
    kind: "change",
    file,
    edits: [{ start: head, end: before.length - tail, text: after.slice(head, after.length - tail) }],
  };
}
