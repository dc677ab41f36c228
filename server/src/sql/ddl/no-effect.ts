import type { Statement } from "../dialect";
import type { Cursor } from "../syntax/cursor";

/** A valid statement that changes nothing that we follow. */
export const NO_EFFECT: Statement = () => undefined;

const NEVER_LAST = ["SELECT", "FROM", "JOIN", "ON", "WHERE", "AND", "OR", "BY", ",", "="];

/** A query that changes nothing is read only as far as shows whether it is finished. */
export function skipQuery(cursor: Cursor): Statement {
  while (!cursor.atEnd()) cursor.skip();
  if (NEVER_LAST.includes(cursor.previous().key) && cursor.text[cursor.previous().start - 1] !== ".")
    cursor.fail("the rest of the query");
  return NO_EFFECT;
}
