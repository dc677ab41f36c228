// Cuts a script as the mysql client and the server do between them, without tokenizing it.
import type { Span } from "../../text/place";
import { Scanner } from "../syntax/scanner";
import { escapeForRegExp } from "../wildcards";
import { BlockTracker, opensBody } from "./blocks";

/** Between statements the client takes any line that starts with two dashes for a comment. */
const TRIVIA = /\s+|;|#.*|--.*|\/\*(?!M?!(?!999999))[^]*?\*\//y;
/** Flyway also takes a delimiter from the line after the word. */
const CLIENT_COMMAND = /delimiter\s+(\S+).*|\\d[ \t]+(\S+).*|\\[^gG.].*/iy;
/** The client takes USE and SOURCE without a terminator. */
const UNTERMINATED = /use[ \t]+(?:\w+|`[^`\n]+`)(?=[ \t]*\r?\n(?!\s*;))|(?:source[ \t]|\\\.).*/iy;
const CAN_BE_CUT_SHORT =
  /(?:create|alter|drop|rename|insert|update|replace|delete|truncate|begin|start|commit|select|call|set(?!\s+statement))\b/iy;
/** No statement outside a body holds a line that starts so. */
const NEW_STATEMENT = String.raw`(?:(?:alter|create|drop|rename)[ \t]+table|create[ \t]+(?:unique[ \t]+)?index)\b`;
const MARKS = String.raw`[;'"\x60#]|--(?!\S)|\/\*|\\g|\n[ \t]*(?=delimiter[ \t]+[$;/|]+[ \t]*\r?\n|${NEW_STATEMENT})`;
const RUNS_INTO_STATEMENT = new RegExp(String.raw`;[ \t]*\r?\n\s*(?:${NEW_STATEMENT}|insert\s+into\b)`, "i");
const QUOTE_ENDS: Readonly<Record<string, RegExp>> = { "'": /\\[^]|''?/g, '"': /\\[^]|""?/g, "`": /`/g };
const LINE_END = /[\r\n]|$/g;
const UNFINISHED_END = /;(?=[ \t]*$)|$/gm;
const FIRST_WORD = /\w+/y;
/** Each recovery reads the rest of the script again. After so many, the rest is taken for one statement. */
const MOST_RECOVERIES = 20;
const LONGEST_PREAMBLE = 4000;

interface Cut {
  readonly end: number;
  /** Where the search for the next statement starts. */
  readonly next: number;
}

export function splitScript(dialect: "mysql" | "mariadb", sql: string): Span[] {
  const first = new Splitter(dialect, sql);
  const spans = first.split();
  // A quote left open pairs with the next one, and so on to the end: only there does it show.
  return first.leftOpen && first.suspectQuote !== undefined
    ? new Splitter(dialect, sql, first.suspectQuote).split()
    : spans;
}

class Splitter {
  leftOpen = false;
  /** The first string that seems to have swallowed the end of its statement. */
  suspectQuote: number | undefined;
  private delimiter = ";";
  private marks = new RegExp(MARKS, "gi");
  private recoveries = 0;

  constructor(
    private readonly dialect: "mysql" | "mariadb",
    private readonly sql: string,
    private readonly openQuote?: number,
  ) {}

  split(): Span[] {
    const spans: Span[] = [];
    for (let start = this.skipToStatement(0); start < this.sql.length;) {
      const cut = this.cutStatement(start);
      const end = start + this.sql.slice(start, cut.end).trimEnd().length;
      if (end > start) spans.push({ start, end });
      start = this.skipToStatement(Math.max(cut.next, start + 1));
    }
    return spans;
  }

  private skipToStatement(from: number): number {
    for (let at = from; ;) {
      const command = this.matchAt(CLIENT_COMMAND, at);
      const delimiter = command?.[1] ?? command?.[2];
      if (delimiter !== undefined) this.setDelimiter(delimiter.replace(/^(['"`])(.+)\1$/, "$2"));
      const skipped = this.sql.startsWith(this.delimiter, at)
        ? this.delimiter
        : (command ?? this.matchAt(TRIVIA, at))?.[0];
      if (skipped === undefined) return at;
      at += (command?.[0] ?? skipped).length;
    }
  }

  private setDelimiter(delimiter: string): void {
    this.delimiter = delimiter;
    this.marks = new RegExp(`${escapeForRegExp(delimiter)}|${MARKS}`, "gi");
  }

  private cutStatement(start: number): Cut {
    if (this.recoveries >= MOST_RECOVERIES) return { end: this.sql.length, next: this.sql.length };
    const line = this.matchAt(UNTERMINATED, start)?.[0];
    if (line !== undefined) return { end: start + line.length, next: start + line.length };
    const hasBody = opensBody(new Scanner(this.dialect, this.sql.slice(start, start + LONGEST_PREAMBLE)));
    return hasBody ? this.cutBody(start) : this.cutAtMark(start, this.matchAt(CAN_BE_CUT_SHORT, start) !== null);
  }

  /** The first semicolon outside every block ends the statement, and so does the client's delimiter. */
  private cutBody(start: number): Cut {
    const blocks = new BlockTracker();
    let lastResort: Cut | undefined;
    for (let from = start; ;) {
      const cut = this.cutAtMark(from, false);
      const isSoft = this.sql[cut.end] === ";" && cut.next === cut.end + 1;
      if (!isSoft && cut.end < this.sql.length) return cut;
      const piece = this.sql.slice(from, cut.end);
      if (from > start && /^\s*create\b/i.test(piece) && opensBody(new Scanner(this.dialect, piece))) break;
      blocks.read(new Scanner(this.dialect, piece));
      if (!blocks.isOpen) return cut;
      if (!isSoft) break;
      if (/^\r?\n(?:\r?\n)*(?!end\b)[a-z]/i.test(this.sql.slice(cut.next, cut.next + 12))) lastResort ??= cut;
      from = cut.next;
    }
    // The body is never closed: it is taken to end where the indentation does.
    this.recoveries++;
    return lastResort ?? { end: this.sql.length, next: this.sql.length };
  }

  private cutAtMark(start: number, canBeCutShort: boolean): Cut {
    const { sql } = this;
    for (let at = start; ;) {
      const found = this.matchAt(this.marks, at);
      if (!found) return { end: sql.length, next: sql.length };
      const [mark, { index }] = [found[0], found];
      at = index + mark.length;
      if (mark === this.delimiter || mark === ";" || mark.startsWith("\\")) return { end: index, next: at };
      if (mark.startsWith("\n")) {
        const word = this.matchAt(FIRST_WORD, at)?.[0] ?? "";
        if (word.toLowerCase() === "delimiter") return { end: index, next: at };
        // The span takes in the next statement's first word, so that the missing semicolon is refused.
        if (canBeCutShort) return { end: at + word.length, next: at };
        continue;
      }
      const after = this.skipQuoted(mark, index);
      if (after !== undefined) at = after;
      else {
        this.recoveries++;
        const end = this.matchAt(UNFINISHED_END, at)?.index ?? sql.length;
        return { end, next: end };
      }
    }
  }

  /** The offset after the string, name or comment; undefined when it is never closed. */
  private skipQuoted(mark: string, index: number): number | undefined {
    const { sql } = this;
    if (mark === "#" || mark === "--") return this.matchAt(LINE_END, index)?.index;
    if (index === this.openQuote) return undefined;
    const ends = QUOTE_ENDS[mark];
    if (!ends) {
      if (mark !== "/*" || /^M?!(?!999999)/.test(sql.slice(index + 2, index + 10))) return index + mark.length;
      const closing = sql.indexOf("*/", index + 2);
      if (closing >= 0) return closing + 2;
    } else {
      let end = this.matchAt(ends, index + 1);
      while (end && end[0].length > 1) end = ends.exec(sql);
      if (end && this.suspectQuote === undefined && RUNS_INTO_STATEMENT.test(sql.slice(index, end.index)))
        this.suspectQuote = index;
      if (end) return end.index + 1;
      this.leftOpen = true;
    }
    return undefined;
  }

  private matchAt(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.sql);
  }
}
