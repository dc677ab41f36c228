// Cuts a script into batches at GO, as sqlcmd does, and each batch into statements.
import type { Span } from "../../text/place";
import { skipStatement } from "../procedural/sqlserver";
import { blockCommentEnd } from "../syntax/comments";
import { Cursor } from "../syntax/cursor";

/** A line for the client, or the start of something that can hide one. */
const MARKS =
  /^[ \t\uFEFF]*(?:(go)(?:[ \t]+\d+)?[ \t;]*(?:--.*|\/\*.*\*\/[ \t]*)?$|(:(?:setvar|r)\b.*)|(?::[a-z]|!!).*)|['"[]|--|\/\*/gim;
const CLOSERS: Readonly<Record<string, RegExp>> = { "'": /'/g, '"': /["\n]/g, "[": /\](?!\])|\]\]|\n/g, "--": /$/gm };
/** Each costs a search to the end of the batch. After so many, the rest is taken for one statement. */
const MOST_UNCLOSED = 20;
const ROUTINES = ["PROC", "PROCEDURE", "FUNCTION", "TRIGGER"];

/** GO, :setvar and :r are statements of their own, since they change the session or the schema. */
export function splitScript(sql: string): Span[] {
  const spans: Span[] = [];
  const unclosed = new Set<string>();
  let batchStart = 0;
  MARKS.lastIndex = 0;
  for (let found; (found = MARKS.exec(sql));) {
    const [mark, go, sqlcmd] = found;
    const after = found.index + mark.length;
    if (mark === "/*" || mark in CLOSERS) {
      const end = unclosed.has(mark) ? -1 : endOfQuoted(sql, mark, found.index);
      if (end < 0) unclosed.add(mark);
      MARKS.lastIndex = Math.max(end, after);
      continue;
    }
    splitBatch(sql, { start: batchStart, end: found.index }, spans);
    const command = go ?? sqlcmd?.trimEnd();
    const start = after - mark.trimStart().length;
    if (command !== undefined) spans.push({ start, end: start + command.length });
    batchStart = after;
  }
  splitBatch(sql, { start: batchStart, end: sql.length }, spans);
  return spans;
}

/** The offset after the quote or comment that opens at `at`, or -1 if it never closes. */
function endOfQuoted(sql: string, mark: string, at: number): number {
  const closer = CLOSERS[mark];
  if (!closer) return blockCommentEnd(sql, at);
  closer.lastIndex = at + mark.length;
  for (let found; (found = closer.exec(sql));) if (found[0] !== "]]") return closer.lastIndex;
  return -1;
}

function splitBatch(sql: string, batch: Span, spans: Span[]): void {
  const text = sql.slice(batch.start, batch.end);
  // A cursor keeps its tokens, so each statement gets its own.
  for (let [offset, unclosed] = [0, 0]; ;) {
    const cursor = new Cursor("sqlserver", text, offset);
    while (cursor.accept(";"));
    if (cursor.atEnd()) return;
    const [{ start }, { position }] = [cursor.peek(), cursor];
    if (atRoutine(cursor) || unclosed >= MOST_UNCLOSED) offset = text.trimEnd().length;
    else {
      skipStatement(cursor);
      if (cursor.position === position) cursor.next();
      offset = cursor.previous().end;
      if (hasUnclosedMark(cursor)) unclosed++;
    }
    spans.push({ start: batch.start + start, end: batch.start + offset });
  }
}

function hasUnclosedMark(cursor: Cursor): boolean {
  for (let back = cursor.position; back > 0; back--) if (cursor.peek(-back).kind === "unterminated") return true;
  return false;
}

/** A routine's body runs to the end of its batch, so it need not be read. */
function atRoutine(cursor: Cursor): boolean {
  const ahead = cursor.at("CREATE", "OR", "ALTER") ? 3 : 1;
  return cursor.atAny("CREATE", "ALTER") && ROUTINES.includes(cursor.peek(ahead).key);
}
