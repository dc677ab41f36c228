import { ParseError, type Cursor } from "../syntax/cursor";

/** A character set, a collation or an engine, in lower case. */
export function settingName(cursor: Cursor): string {
  return (cursor.acceptKind("string")?.value ?? cursor.name().name).toLowerCase();
}

/** Within a table's definition only MariaDB takes IF EXISTS and IF NOT EXISTS. */
export function acceptGuard(cursor: Cursor, ...keys: string[]): boolean {
  const { start } = cursor.peek();
  if (!cursor.accept(...keys)) return false;
  if (cursor.dialect === "mariadb") return true;
  const message = `Syntax error: MySQL has no ${keys.join(" ")} here. If the server is MariaDB, set dialect: mariadb.`;
  throw new ParseError(message, cursor.spanFrom(start));
}

/** MariaDB's lock timeout. */
export function skipWait(cursor: Cursor): void {
  if (cursor.dialect !== "mariadb") return;
  if (cursor.at("WAIT") && cursor.peek(1).kind === "number") cursor.position += 2;
  else cursor.accept("NOWAIT");
}
