import { DEFAULT_SCHEMAS, type DialectName } from "./dialect-name";
import { isReserved } from "./reserved-words";
import type { QualifiedName } from "./table";

export function quoteName(dialect: DialectName, name: string): string {
  if (dialect === "postgres") return `"${name.replaceAll('"', '""')}"`;
  return dialect === "sqlserver" ? `[${name.replaceAll("]", "]]")}]` : `\`${name.replaceAll("`", "``")}\``;
}

/** Bare only when that is certainly the same name. On PostgreSQL this is the server's `quote_ident`. */
export function quoteIfNeeded(dialect: DialectName, name: string): string {
  // On MySQL, a leading underscore may introduce a character set.
  const plain = dialect === "postgres" ? /^[a-z_][a-z0-9_]*$/ : /^[A-Za-z][A-Za-z0-9_]*$/;
  return plain.test(name) && !isReserved(dialect, name) ? name : quoteName(dialect, name);
}

export function quoteQualified(dialect: DialectName, { schema, name }: QualifiedName): string {
  return schema === null
    ? quoteIfNeeded(dialect, name)
    : `${quoteIfNeeded(dialect, schema)}.${quoteIfNeeded(dialect, name)}`;
}

/** As a person would write it: with its schema only outside the default one. */
export function quoteShort(dialect: DialectName, { schema, name }: QualifiedName): string {
  return quoteQualified(dialect, { schema: schema === DEFAULT_SCHEMAS[dialect] ? null : schema, name });
}

export function quoteText(dialect: DialectName, text: string): string {
  const doubled = text.replaceAll("'", "''");
  if (dialect === "sqlserver") return `N'${doubled}'`;
  return dialect === "postgres" ? `'${doubled}'` : `'${doubled.replaceAll("\\", "\\\\")}'`;
}
