import type { DialectName } from "./dialect-name";
import type { QualifiedName } from "./table";

export function quoteName(dialect: DialectName, name: string): string {
  if (dialect === "postgres") return `"${name.replaceAll('"', '""')}"`;
  return dialect === "sqlserver" ? `[${name.replaceAll("]", "]]")}]` : `\`${name.replaceAll("`", "``")}\``;
}

/** Only a name that cannot be a keyword stays bare: no keyword list is needed to know that of `amount_eur`. */
export function quoteIfNeeded(dialect: DialectName, name: string): string {
  return /^[a-z][a-z0-9]*(?:_[a-z0-9]+)+$/.test(name) && !/^(?:current|session|system|sql|utc)_/.test(name)
    ? name
    : quoteName(dialect, name);
}

export function quoteQualified(dialect: DialectName, { schema, name }: QualifiedName): string {
  return schema === null
    ? quoteIfNeeded(dialect, name)
    : `${quoteIfNeeded(dialect, schema)}.${quoteIfNeeded(dialect, name)}`;
}
