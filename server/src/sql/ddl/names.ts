import { quoteName } from "../../schema/quote";
import { isAlwaysReserved } from "../../schema/reserved-words";
import { didYouMean, nearMiss } from "../../text/near-miss";
import { ParseError, type Cursor } from "../syntax/cursor";
import type { NameAt } from "../tables";
import type { DottedNameAt } from "./lookup";

export function atIdentifier(cursor: Cursor): boolean {
  return cursor.atName() && !isAlwaysReserved(cursor.dialect, cursor.peek().key);
}

function requireUnreserved(cursor: Cursor, expected: string): void {
  if (!cursor.atName() || atIdentifier(cursor)) return;
  const { value, start, end } = cursor.peek();
  const advice = `${value} is a reserved word: as a name, write ${quoteName(cursor.dialect, value)}.`;
  throw new ParseError(`Syntax error at "${value}": expected ${expected}. ${advice}`, { start, end });
}

export function identifier(cursor: Cursor, expected: string): NameAt {
  requireUnreserved(cursor, expected);
  return cursor.name(expected);
}

/** On MySQL any word is a name when a dot touches it. */
export function dottedName(cursor: Cursor, expected = "a table name"): DottedNameAt {
  if (cursor.peek(1).key !== ".") requireUnreserved(cursor, expected);
  return cursor.qualifiedName(expected);
}

/** Fails at the next token, with the keyword that it may be a slip for. */
export function failWithAdvice(cursor: Cursor, expected: string, keywords: readonly string[]): never {
  const { kind, value, start, end } = cursor.peek();
  if (kind !== "word") cursor.fail(expected);
  const advice = didYouMean(nearMiss(value, keywords));
  throw new ParseError(`Syntax error at "${value}": expected ${expected}.${advice}`, { start, end });
}
