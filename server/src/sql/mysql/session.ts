import type { Statement } from "../dialect";
import type { Execution, SessionSlot } from "../execution";
import type { Cursor } from "../syntax/cursor";

const FOREIGN_KEY_CHECKS: SessionSlot<boolean> = { initial: true };
const ANSI_QUOTES: SessionSlot<boolean> = { initial: false };

export function checksForeignKeys(execution: Execution): boolean {
  return execution.get(FOREIGN_KEY_CHECKS) && execution.options.forwardReferences !== true;
}

/** Whether sql_mode makes "x" a name. */
export function usesAnsiQuotes(execution: Execution): boolean {
  return execution.get(ANSI_QUOTES);
}

/** What follows SET. A value that is not a constant leaves foreign keys unchecked, since then no refusal is sure. */
export function parseSettings(cursor: Cursor): Statement {
  const settings = cursor.list(() => {
    const scope = cursor.acceptAny("GLOBAL", "PERSIST", "PERSIST_ONLY", "SESSION", "LOCAL") ?? "";
    const written = cursor.next().value.toLowerCase();
    const name = /^[GP]/.test(scope) ? "" : written.replace(/^@@(?:session\.|local\.)?/, "");
    cursor.acceptAny("=", ":=");
    return { name, value: cursor.slice(cursor.skipTo(",", "FOR")) };
  });
  return (execution) => {
    for (const { name, value } of settings) {
      if (name === "foreign_key_checks") execution.set(FOREIGN_KEY_CHECKS, /^'?(?:1|on|true|default)'?$/i.test(value));
      if (name === "sql_mode") execution.set(ANSI_QUOTES, /\bansi(?:_quotes)?\b/i.test(value));
    }
  };
}
