// The parts of a table, each as its dialect declares it.
import { isMysqlFamily, type DialectName } from "../dialect-name";
import { quoteIfNeeded, quoteShort } from "../quote";
import type { Column, Constraint, Expression, Index, IndexPart, Reference, Table } from "../table";

const SERIALS: Readonly<Record<string, string>> = { smallint: "smallserial", integer: "serial", bigint: "bigserial" };
const NEXT_VALUE = /^nextval\('((?:[^']|'')+)'(?:::regclass)?\)$/i;
const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`/g;
const MYSQL_BINARY = /^(?:[bx]'\w*'|0[bx]\w+)$/i;
const MYSQL_CLOCK = /^(?:current_timestamp|now|localtime|localtimestamp)(?:\s*\(\s*\d*\s*\))?$/i;

export function nameList(dialect: DialectName, names: readonly string[]): string {
  return `(${names.map((name) => quoteIfNeeded(dialect, name)).join(", ")})`;
}

/** The sequence that a PostgreSQL column's default draws on, as SQL. */
export function sequenceOf(column: Column): string | undefined {
  return NEXT_VALUE.exec(column.default?.sql ?? "")?.[1]?.replaceAll("''", "'");
}

/** Whether `serial` would declare just this column, sequence and all. */
export function isSerial(table: Table, column: Column): boolean {
  const sequence = sequenceOf(column);
  if (sequence === undefined || column.nullable || !(column.type in SERIALS)) return false;
  return sequence === quoteShort("postgres", { schema: table.schema, name: `${table.name}_${column.name}_seq` });
}

export function columnDefinition(dialect: DialectName, table: Table, column: Column): string {
  const name = quoteIfNeeded(dialect, column.name);
  if (dialect === "postgres" && isSerial(table, column)) return `${name} ${SERIALS[column.type]}`;
  if (dialect === "sqlserver" && column.generated)
    return `${name} AS ${parenthesised(column.generated.sql)}${column.generated.stored ? " PERSISTED" : ""}`;
  return words(
    name,
    columnType(dialect, table, column),
    column.generated &&
      `GENERATED ALWAYS AS ${parenthesised(column.generated.sql)} ${column.generated.stored ? "STORED" : "VIRTUAL"}`,
    nullability(dialect, column),
    column.default && dialect === "sqlserver" && nameClause(dialect, defaultConstraint(table, column)),
    column.default && !column.generated && `DEFAULT ${defaultValue(dialect, column.default)}`,
    column.touchedOnUpdate && `ON UPDATE ${currentTime(dialect, column.type)}`,
    column.identity && identityClause(dialect, column),
  );
}

/** What a column takes from its table is left unsaid, since it may be only one server's default. */
export function columnType(dialect: DialectName, table: Table, { type, characterSet, collation }: Column): string {
  if (characterSet === table.characterSet && collation === table.collation) return type;
  return words(
    type,
    characterSet !== undefined && `CHARACTER SET ${characterSet}`,
    collation !== undefined && `COLLATE ${quoteIfNeeded(dialect, collation)}`,
  );
}

function nullability(dialect: DialectName, { nullable, type, generated }: Column): string | undefined {
  if (!nullable) return "NOT NULL";
  // Left unsaid, these depend on the session's settings.
  return dialect === "sqlserver" || (isMysqlFamily(dialect) && type.startsWith("timestamp") && !generated)
    ? "NULL"
    : undefined;
}

export function defaultConstraint(table: Table, column: Column): Constraint | undefined {
  return table.constraints.find(({ kind, columns }) => kind === "default" && columns[0] === column.name);
}

export function defaultValue(dialect: DialectName, { sql, constant }: Expression): string {
  const standsAlone = constant !== undefined || MYSQL_CLOCK.test(sql) || MYSQL_BINARY.test(sql);
  return isMysqlFamily(dialect) && !standsAlone ? parenthesised(sql) : sql;
}

/** The present moment, for a column of this type. MySQL wants it in the column's own precision. */
export function currentTime(dialect: DialectName, type: string): string {
  if (dialect === "sqlserver") return type.startsWith("datetimeoffset") ? "SYSDATETIMEOFFSET()" : "SYSDATETIME()";
  return `CURRENT_TIMESTAMP${(isMysqlFamily(dialect) ? /\(\d\)/.exec(type)?.[0] : undefined) ?? ""}`;
}

export function identityClause(dialect: DialectName, { identity = "by default" }: Column): string {
  if (dialect === "postgres") return `GENERATED ${identity.toUpperCase()} AS IDENTITY`;
  return dialect === "sqlserver" ? "IDENTITY" : "AUTO_INCREMENT";
}

export function nameClause(dialect: DialectName, constraint: Constraint | undefined): string | undefined {
  if (!constraint || constraint.nameUnknown) return undefined;
  if (constraint.kind === "primary key" && isMysqlFamily(dialect)) return undefined;
  return `CONSTRAINT ${quoteIfNeeded(dialect, constraint.name)}`;
}

/** Undefined for a constraint that its column's definition declares. */
export function constraintDefinition(dialect: DialectName, constraint: Constraint): string | undefined {
  const body = constraintBody(dialect, constraint);
  return body && words(nameClause(dialect, constraint), body, constraint.deferrable && "DEFERRABLE");
}

function constraintBody(dialect: DialectName, constraint: Constraint): string | undefined {
  const { kind, columns, included, references, expression, noInherit } = constraint;
  switch (kind) {
    case "primary key":
    case "unique":
      return words(
        kind.toUpperCase(),
        constraint.nullsNotDistinct && "NULLS NOT DISTINCT",
        nameList(dialect, columns),
        includeClause(dialect, included),
      );
    case "foreign key":
      return references && `FOREIGN KEY ${nameList(dialect, columns)} ${referenceClause(dialect, references)}`;
    case "check":
      return expression && words(`CHECK ${parenthesised(expression.sql)}`, noInherit && "NO INHERIT");
    case "exclusion":
      return expression && `EXCLUDE ${expression.sql}`;
    case "default":
    case "not null":
      return undefined;
  }
}

function referenceClause(dialect: DialectName, { table, columns, onDelete, onUpdate }: Reference): string {
  return words(
    `REFERENCES ${quoteShort(dialect, table)}`,
    columns.length > 0 && nameList(dialect, columns),
    onDelete !== "no action" && `ON DELETE ${onDelete.toUpperCase()}`,
    onUpdate !== "no action" && `ON UPDATE ${onUpdate.toUpperCase()}`,
  );
}

function includeClause(dialect: DialectName, included: readonly string[] = []): string | undefined {
  return included.length > 0 ? `INCLUDE ${nameList(dialect, included)}` : undefined;
}

/** MySQL's, inside `CREATE TABLE`. */
export function inlineIndex(dialect: DialectName, index: Index): string {
  return words(indexKind(dialect, index), "KEY", quoteIfNeeded(dialect, index.name), indexParts(dialect, index));
}

export function createIndex(dialect: DialectName, table: Table, index: Index, ifAbsent = false): string {
  return words(
    "CREATE",
    indexKind(dialect, index),
    "INDEX",
    ifAbsent && "IF NOT EXISTS",
    `${quoteIfNeeded(dialect, index.name)} ON ${quoteShort(dialect, table)}`,
    dialect === "postgres" && index.method !== undefined && `USING ${index.method}`,
    index.parts.length > 0 && indexParts(dialect, index),
    includeClause(dialect, index.included),
    index.nullsNotDistinct && "NULLS NOT DISTINCT",
    index.where && `WHERE ${index.where.sql}`,
  );
}

function indexKind(dialect: DialectName, { unique, method }: Index): string {
  return words(unique && "UNIQUE", dialect !== "postgres" && method !== "hash" && method?.toUpperCase());
}

function indexParts(dialect: DialectName, { parts }: Index): string {
  return `(${parts.map((part) => indexPart(dialect, part)).join(", ")})`;
}

function indexPart(dialect: DialectName, part: IndexPart): string {
  const { column = "", expression, prefixLength, operatorClass, descending } = part;
  const key = expression ? parenthesised(expression.sql) : quoteIfNeeded(dialect, column);
  return words(prefixLength === undefined ? key : `${key}(${prefixLength})`, operatorClass, descending && "DESC");
}

function parenthesised(sql: string): string {
  const marks = sql.replace(QUOTED, "").match(/[()]/g) ?? [];
  let depth = 0;
  const closing = marks.findIndex((mark) => (depth += mark === "(" ? 1 : -1) === 0);
  return sql.startsWith("(") && sql.endsWith(")") && closing === marks.length - 1 ? sql : `(${sql})`;
}

/** The parts that are there, with a space between them. */
export function words(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}
