const MARK = /\/\*|\*\//g;

/** The offset after the block comment that opens at `at`, or -1 if it never closes. Only MySQL's do not nest. */
export function blockCommentEnd(sql: string, at: number, nests = true): number {
  MARK.lastIndex = at + 2;
  for (let depth = 1, mark; (mark = MARK.exec(sql)?.[0]);) {
    if (mark === "*/") depth--;
    else if (nests) depth++;
    else MARK.lastIndex--;
    if (depth === 0) return MARK.lastIndex;
  }
  return -1;
}
