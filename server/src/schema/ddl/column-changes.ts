// Each function's statements do nothing where the change is already there.
import { isMysqlFamily, type DialectName } from "../dialect-name";
import { quoteIfNeeded, quoteQualified, quoteShort, quoteText } from "../quote";
import { primaryKeyOf, type Column, type QualifiedName, type Table } from "../table";
import { builtInShape, sameFamily } from "../type-shape";
import {
  columnDefinition,
  columnType,
  defaultConstraint,
  defaultValue,
  identityClause,
  isSerial,
  nameClause,
  sequenceOf,
  words,
} from "./definitions";
import { guarded, hasColumn, not } from "./guard";

export function alterTable(dialect: DialectName, table: QualifiedName, action: string): string {
  return `ALTER TABLE ${quoteShort(dialect, table)} ${action}`;
}

export function addColumn(dialect: DialectName, table: Table, column: Column): string[] {
  // MySQL takes an AUTO_INCREMENT column only together with its key.
  const isKey = isMysqlFamily(dialect) && column.identity !== undefined && primaryKeyOf(table).join() === column.name;
  const definition = words(columnDefinition(dialect, table, column), isKey && "PRIMARY KEY");
  return [...sequencesFor(table, [column]), addDefinedColumn(dialect, table, column.name, definition)];
}

export function addDefinedColumn(dialect: DialectName, table: QualifiedName, name: string, definition: string): string {
  if (dialect === "postgres" || dialect === "mariadb")
    return alterTable(dialect, table, `ADD COLUMN IF NOT EXISTS ${definition}`);
  return guarded(dialect, [not(hasColumn(dialect, table, name))], alterTable(dialect, table, `ADD ${definition}`));
}

/** The sequences that the columns' defaults need, and that `serial` does not bring. */
export function sequencesFor(table: Table, columns: readonly Column[]): string[] {
  return columns.filter((column) => !isSerial(table, column)).flatMap(createSequence);
}

function createSequence(column: Column): string[] {
  const sequence = sequenceOf(column);
  return sequence === undefined ? [] : [`CREATE SEQUENCE IF NOT EXISTS ${sequence}`];
}

export function dropColumn(dialect: DialectName, table: Table, column: Column): string[] {
  const name = quoteIfNeeded(dialect, column.name);
  if (dialect === "mysql")
    return [
      guarded(dialect, [hasColumn(dialect, table, column.name)], alterTable(dialect, table, `DROP COLUMN ${name}`)),
    ];
  return [
    ...(dialect === "sqlserver" && column.default ? [dropNamedDefault(table, column)] : []),
    alterTable(dialect, table, `DROP COLUMN IF EXISTS ${name}`),
  ];
}

export function renameColumn(dialect: DialectName, table: QualifiedName, from: string, to: string): string {
  const old = quoteIfNeeded(dialect, from);
  const rename =
    dialect === "sqlserver"
      ? `EXEC sp_rename ${quoteText(dialect, `${quoteQualified(dialect, table)}.${old}`)}, ${quoteText(dialect, to)}, 'COLUMN'`
      : `ALTER TABLE ${quoteQualified(dialect, table)} RENAME COLUMN ${old} TO ${quoteIfNeeded(dialect, to)}`;
  return guarded(dialect, [hasColumn(dialect, table, from), not(hasColumn(dialect, table, to))], rename);
}

/** Undefined where the server cannot change the column in place. */
export function alterColumn(dialect: DialectName, table: Table, before: Column, column: Column): string[] | undefined {
  if (dialect === "postgres") return alterPostgresColumn(table, before, column);
  if (dialect === "sqlserver") return alterSqlServerColumn(table, before, column);
  const isVirtual = ({ generated }: Column): boolean => generated?.stored === false;
  if (isVirtual(before) !== isVirtual(column)) return undefined;
  return [alterTable(dialect, table, `MODIFY ${columnDefinition(dialect, table, column)}`)];
}

function alterPostgresColumn(table: Table, before: Column, column: Column): string[] | undefined {
  if (column.generated && !before.generated) return undefined;
  const name = quoteIfNeeded("postgres", column.name);
  const type = columnType("postgres", table, column);
  const retyped = type !== columnType("postgres", table, before);
  // The old default may not convert to the new type.
  const redefaulted = retyped || before.default?.sql !== column.default?.sql;
  const reidentified = before.identity !== column.identity;
  const actions = [
    before.default && redefaulted && (retyped || !column.default) && "DROP DEFAULT",
    before.identity && !column.identity && "DROP IDENTITY IF EXISTS",
    before.generated && !column.generated && "DROP EXPRESSION IF EXISTS",
    retyped && words(`TYPE ${type}`, needsConversion(before, column) && `USING ${name}::text::${column.type}`),
    before.nullable !== column.nullable && `${column.nullable ? "DROP" : "SET"} NOT NULL`,
    column.default && redefaulted && `SET DEFAULT ${column.default.sql}`,
    before.identity && column.identity && reidentified && `SET GENERATED ${column.identity.toUpperCase()}`,
    column.generated && column.generated.sql !== before.generated?.sql && `SET EXPRESSION AS (${column.generated.sql})`,
  ];
  const alter = (action: string): string => alterTable("postgres", table, `ALTER COLUMN ${name} ${action}`);
  const statements = actions.flatMap((action) => (action ? [alter(action)] : []));
  if (column.identity && !before.identity) {
    const isPlain = hasColumn("postgres", table, column.name, { is_identity: "NO" });
    statements.push(guarded("postgres", [isPlain], alter(`ADD ${identityClause("postgres", column)}`)));
  }
  return [...(redefaulted ? createSequence(column) : []), ...statements];
}

/** Where the server converts by itself, it also refuses a value that is too long, which a cast would cut. */
function needsConversion(before: Column, column: Column): boolean {
  const [from, to] = [builtInShape("postgres", before.type), builtInShape("postgres", column.type)];
  return !column.generated && to.kind !== "text" && !sameFamily(from, to);
}

function alterSqlServerColumn(table: Table, before: Column, column: Column): string[] | undefined {
  if (before.identity !== column.identity || before.generated?.sql !== column.generated?.sql) return undefined;
  const name = quoteIfNeeded("sqlserver", column.name);
  const restate = (state: Column): string =>
    `${columnType("sqlserver", table, state)} ${state.nullable ? "NULL" : "NOT NULL"}`;
  const statements: string[] = [];
  if (before.default ?? column.default) statements.push(dropNamedDefault(table, column));
  if (restate(before) !== restate(column))
    statements.push(alterTable("sqlserver", table, `ALTER COLUMN ${name} ${restate(column)}`));
  if (column.default) {
    const named = nameClause("sqlserver", defaultConstraint(table, column));
    const addition = words("ADD", named, `DEFAULT ${defaultValue("sqlserver", column.default)} FOR ${name}`);
    statements.push(alterTable("sqlserver", table, addition));
  }
  return statements;
}

/** SQL Server drops a default by its name, which may differ from one database to the next. */
function dropNamedDefault(table: Table, column: Column): string {
  const text = (value: string): string => quoteText("sqlserver", value);
  return [
    "DECLARE @default sysname;",
    "SELECT @default = d.name FROM sys.default_constraints d",
    "  JOIN sys.columns c ON c.object_id = d.parent_object_id AND c.column_id = d.parent_column_id",
    `  WHERE d.parent_object_id = OBJECT_ID(${text(quoteQualified("sqlserver", table))}) AND c.name = ${text(column.name)};`,
    `DECLARE @drop nvarchar(max) = ${text(alterTable("sqlserver", table, "DROP CONSTRAINT "))} + QUOTENAME(@default);`,
    "IF @default IS NOT NULL EXEC (@drop)",
  ].join("\n");
}
