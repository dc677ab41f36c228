import { escapeForRegExp, matchesPieces } from "../../wildcards";
import { isKnown, UNKNOWN, type Truth } from "../value";

/** Roughly the most attempts that a regular expression may cost. */
const MAX_BACKTRACKING = 1e8;

/** T-SQL's patterns also have classes in brackets. */
export function like(
  text: string,
  pattern: string,
  options: { escape: string; ignoreCase: boolean; classes: boolean },
): Truth {
  if (!isKnown(pattern)) return UNKNOWN;
  const pieces: string[] = [];
  let piece = "";
  for (let at = 0; at < pattern.length; at++) {
    const character = pattern.charAt(at);
    const classEnd = options.classes && character === "[" ? pattern.indexOf("]", at + 2) : -1;
    if (character === options.escape) piece += escapeForRegExp(pattern.charAt(++at));
    else if (classEnd > 0) {
      const members = pattern.slice(at + 1, classEnd);
      if (!/^\^?(?:a-z|A-Z|0-9|[^-\\\]])+$/.test(members)) return UNKNOWN;
      [piece, at] = [`${piece}[${members}]`, classEnd];
    } else if (character === "%") [pieces[pieces.length], piece] = [piece, ""];
    else piece += character === "_" ? `[^${UNKNOWN}]` : escapeForRegExp(character);
  }
  return (
    matchesPieces([...pieces, piece], text, options.ignoreCase) || (!isKnown(text) && endsFit(text, pattern) && UNKNOWN)
  );
}

/** Whether the known start and end of a partly known text leave room for a match. */
function endsFit(text: string, pattern: string): boolean {
  const [known, plain] = [text.toLowerCase().split(UNKNOWN), pattern.toLowerCase().split(/\W|_/)];
  const [start = "", wantedStart = "", end = "", wantedEnd = ""] = [known[0], plain[0], known.at(-1), plain.at(-1)];
  return (
    (start.startsWith(wantedStart) || wantedStart.startsWith(start)) &&
    (end.endsWith(wantedEnd) || wantedEnd.endsWith(end))
  );
}

/** Undefined where JavaScript would read the pattern differently, or could take too long over it. */
export function regExpFor(pattern: string, text: string, flags: string): RegExp | undefined {
  const repeats = pattern.match(/[*+{]/g)?.length ?? 0;
  const choices = pattern.match(/[?|]/g)?.length ?? 0;
  const cost = Math.max(2, text.length) ** (repeats + 1) * 2 ** choices;
  if (cost > MAX_BACKTRACKING || /\)[*+{]|\[:|\\[mMyYAZbB]/.test(pattern) || !isKnown([pattern, text]))
    return undefined;
  try {
    return new RegExp(pattern, `${flags}s`);
  } catch {
    return undefined;
  }
}
