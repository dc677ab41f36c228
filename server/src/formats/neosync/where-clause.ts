import type { Driver } from "./job";

const TOKEN = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|::\s*\w+|[\p{L}_][\p{L}\p{N}_$]*(?:\s*\()?|\d[\w.]*/gu;

/** The clause with `replacement` wherever it names a column, or with `qualifier` a table before a dot. */
export function replaceName(
  clause: string,
  driver: Driver,
  name: string,
  replacement: string,
  qualifier = false,
): string {
  // Inside a subquery a name may belong to any table.
  if (!qualifier && /\bselect\b/i.test(clause)) return clause;
  return clause.replace(TOKEN, (token: string, at: number) =>
    isName(token, driver, name) && (clause[at + token.length] === ".") === qualifier ? replacement : token,
  );
}

export function namesColumn(clause: string, driver: Driver, column: string): boolean {
  return replaceName(clause, driver, column, "") !== clause;
}

function isName(token: string, driver: Driver, name: string): boolean {
  const isQuoted = { postgres: '"', mysql: "`", mssql: '"[' }[driver].includes(token.charAt(0));
  const bare = isQuoted ? token.slice(1, -1) : token.toLowerCase();
  return driver === "postgres" ? bare === name : bare.toLowerCase() === name.toLowerCase();
}
