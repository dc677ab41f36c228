import { lineEndOf, type TextEdit } from "../text/edit";

/** The text of the line before `offset`. */
export function lineBefore(text: string, offset: number): string {
  return text.slice(offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, offset);
}

/** A line break, and the indentation of the line that holds `offset`. */
export function newLineAt(text: string, offset: number): string {
  return lineEndOf(text) + (/^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "");
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}
