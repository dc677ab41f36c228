// A loose reading of SQL for hover and completion, which must work in any dialect and on half-typed statements.
import type { DialectName } from "../../schema/dialect-name";
import type { Span } from "../../text/place";

/** A name, a keyword, or one of the marks `.`, `,`, `(` and `)`. */
export interface Word extends Span {
  /** Without its quotes. */
  readonly text: string;
  readonly kind: "bare" | "quoted" | "mark";
}

const COMMENT = /--[^\n]*|\/\*[^]*?(?:\*\/|$)/.source;
const STRING = /'[^']*'?/.source;
const STRING_WITH_ESCAPES = /'[^'\\]*(?:\\[^][^'\\]*)*'?/.source;
const WORD = /"([^"\n]*)"?|`([^`\n]*)`?|\[([\p{L}_][^\]\n]*)\]?|([\p{L}\p{N}_]+(?:\$[\p{L}\p{N}_]+)*)|[.,();]/u.source;
/** A line that begins so begins a statement: T-SQL needs no semicolons, and a half-typed statement has none yet. */
const OPENING =
  /^[ \t]*(?:go[ \t]*$|(?:create|(?:alter|drop)\s+(?:table|view)|insert\s+into|delete\s+from|update\s+\S+\s+set)\b)/imy;

// Dollar quotes are not strings here: they hold the blocks in which people want names resolved too.
const tokensWith = (...prose: string[]): RegExp => new RegExp(`(${[COMMENT, ...prose].join("|")})|${WORD}`, "gu");
const MYSQL_TOKENS = tokensWith("#[^\\n]*", STRING_WITH_ESCAPES);
const TOKENS: Readonly<Record<DialectName, RegExp>> = {
  postgres: tokensWith(`[Ee]${STRING_WITH_ESCAPES}`, STRING),
  mysql: MYSQL_TOKENS,
  mariadb: MYSQL_TOKENS,
  sqlserver: tokensWith(STRING),
};

/** The words of the statement around `offset`; undefined inside a comment or a string. */
export function statementAround(dialect: DialectName, text: string, offset: number): Word[] | undefined {
  let words: Word[] = [];
  for (const match of text.matchAll(TOKENS[dialect])) {
    const [token, prose] = match;
    const end = match.index + token.length;
    if (prose !== undefined) {
      if (match.index < offset && (offset < end || (offset === end && /^(?:--|#)/.test(token)))) return undefined;
      continue;
    }
    if (token === ";" || opensStatement(text, match.index)) {
      if ((token === ";" ? end : match.index) > offset) break;
      words = [];
    }
    if (token !== ";") words.push(wordOf(match, 0));
  }
  return words;
}

function opensStatement(text: string, start: number): boolean {
  let indent = start;
  while (text[indent - 1] === " " || text[indent - 1] === "\t") indent--;
  OPENING.lastIndex = indent;
  return OPENING.test(text);
}

/** The schemas that the last `SET search_path` in the text names, in lower case. */
export function searchPathIn(text: string): string[] | undefined {
  const last = [...text.matchAll(/^[ \t]*set\s+(?:(?:local|session)\s+)?search_path\s*(?:=|to\b)([^;\n]*)/gim)].at(-1);
  return last?.[1]
    ?.toLowerCase()
    .match(/[\p{L}\p{N}_$]+/gu)
    ?.filter((name) => name !== "default");
}

function wordOf({ 0: token, 2: double, 3: back, 4: square, 5: bare, index }: RegExpExecArray, base: number): Word {
  const quoted = double ?? back ?? square;
  const kind = quoted !== undefined ? "quoted" : bare !== undefined ? "bare" : "mark";
  return { text: quoted ?? token, kind, start: base + index, end: base + index + token.length };
}

export function isMark(word: Word | undefined, mark: string): boolean {
  return word?.kind === "mark" && word.text === mark;
}

/** Where a clause first spells `name`, or the whole clause if it does not. */
export function spanOfName(dialect: DialectName, text: string, clause: Span, name: string): Span {
  const folded = name.toLowerCase();
  const words = [...text.slice(clause.start, clause.end).matchAll(TOKENS[dialect])]
    .filter(([, prose]) => prose === undefined)
    .map((match) => wordOf(match, clause.start));
  const spells = (word: Word): boolean => word.kind !== "mark" && word.text.toLowerCase() === folded;
  const definition = words.find((word, at) => spells(word) && words[at - 1]?.kind === "mark");
  const { start, end } = definition ?? words.find(spells) ?? clause;
  return { start, end };
}
