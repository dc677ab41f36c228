// A loose reading of SQL for hover and completion, which must work in any dialect and on half-typed statements.
import type { Span } from "../../text/place";

/** A name, a keyword, or one of the marks `.`, `,`, `(` and `)`. */
export interface Word extends Span {
  /** Without its quotes. */
  readonly text: string;
  readonly kind: "bare" | "quoted" | "mark";
}

// Dollar quotes are not strings here: they hold the blocks in which people want names resolved too.
const TOKEN =
  /(--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'?)|"([^"\n]*)"?|`([^`\n]*)`?|\[([\p{L}_][^\]\n]*)\]?|([\p{L}\p{N}_]+)|[.,();]/gu;

/** The words between the semicolons around `offset`; undefined inside a comment or a string. */
export function statementAround(text: string, offset: number): Word[] | undefined {
  let words: Word[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [token, prose] = match;
    const end = match.index + token.length;
    if (prose !== undefined) {
      if (match.index < offset && (offset < end || (offset === end && token.startsWith("--")))) return undefined;
    } else if (token !== ";") words.push(wordOf(match, 0));
    else if (end > offset) break;
    else words = [];
  }
  return words;
}

export function wordsIn(text: string, { start, end }: Span): Word[] {
  const matches = [...text.slice(start, end).matchAll(TOKEN)];
  return matches.filter(([, prose]) => prose === undefined).map((match) => wordOf(match, start));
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
export function spanOfName(text: string, clause: Span, name: string): Span {
  const folded = name.toLowerCase();
  const words = wordsIn(text, clause);
  const spells = (word: Word): boolean => word.kind !== "mark" && word.text.toLowerCase() === folded;
  const definition = words.find((word, at) => spells(word) && words[at - 1]?.kind === "mark");
  const { start, end } = definition ?? words.find(spells) ?? clause;
  return { start, end };
}
