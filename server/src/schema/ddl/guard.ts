// Statements that run only where they are needed, so that a script is safe on a database that already has a change.
import { isMysqlFamily, type DialectName } from "../dialect-name";
import { quoteQualified, quoteShort, quoteText } from "../quote";
import type { QualifiedName } from "../table";

type Filters = Readonly<Record<string, string>>;

/** A table whose schema is null is in the session's current schema or database. */
export function hasTable(dialect: DialectName, table: QualifiedName): string {
  return listed(dialect, "tables", table, {});
}

export function hasColumn(dialect: DialectName, table: QualifiedName, column: string, facts: Filters = {}): string {
  return listed(dialect, "columns", table, { column_name: column, ...facts });
}

export function hasConstraint(dialect: DialectName, table: QualifiedName, name: string): string {
  if (dialect !== "postgres") return listed(dialect, "table_constraints", table, { constraint_name: name });
  // The information schema leaves out exclusion constraints.
  const relation = quoteText(dialect, quoteShort(dialect, table));
  return `EXISTS (SELECT 1 FROM pg_constraint WHERE conrelid = ${relation}::regclass AND conname = ${quoteText(dialect, name)})`;
}

export function hasPrimaryKey(dialect: DialectName, table: QualifiedName): string {
  return listed(dialect, "table_constraints", table, { constraint_type: "PRIMARY KEY" });
}

export function hasKeyColumn(dialect: DialectName, table: QualifiedName, key: string, column: string): string {
  return listed(dialect, "key_column_usage", table, { constraint_name: key, column_name: column });
}

export function hasIndex(dialect: DialectName, table: QualifiedName, name: string): string {
  if (isMysqlFamily(dialect)) return listed(dialect, "statistics", table, { index_name: name });
  const object = quoteText(dialect, quoteQualified(dialect, table));
  return `EXISTS (SELECT 1 FROM sys.indexes WHERE object_id = OBJECT_ID(${object}) AND name = ${quoteText(dialect, name)})`;
}

export function not(condition: string): string {
  return `NOT ${condition}`;
}

const CURRENT_SCHEMA: Readonly<Record<DialectName, string>> = {
  postgres: "current_schema()",
  mysql: "DATABASE()",
  mariadb: "DATABASE()",
  sqlserver: "SCHEMA_NAME()",
};

function listed(dialect: DialectName, view: string, table: QualifiedName, filters: Filters): string {
  // A case-sensitive SQL Server knows these names only in capitals.
  const spell = (name: string): string => (dialect === "sqlserver" ? name.toUpperCase() : name);
  const conditions = [
    `${spell("table_schema")} = ${table.schema === null ? CURRENT_SCHEMA[dialect] : quoteText(dialect, table.schema)}`,
    ...Object.entries({ table_name: table.name, ...filters }).map(
      ([column, value]) => `${spell(column)} = ${quoteText(dialect, value)}`,
    ),
  ];
  return `EXISTS (SELECT 1 FROM ${spell(`information_schema.${view}`)}\n    WHERE ${conditions.join(" AND ")})`;
}

/** The statement, run only when every condition holds. Like it, the result has no terminator. */
export function guarded(dialect: DialectName, conditions: readonly string[], sql: string): string {
  const condition = conditions.join("\n  AND ");
  if (dialect === "sqlserver") return `IF ${condition}\n  ${sql}`;
  if (dialect === "postgres") {
    const body = `\nBEGIN\n  IF ${condition}\n  THEN\n    ${sql};\n  END IF;\nEND\n`;
    let tag = "$$";
    while (body.includes(tag)) tag = `$_${tag.slice(1)}`;
    return `DO ${tag}${body}${tag}`;
  }
  const choice = `SET @ddl = IF(${condition},\n  ${quoteText(dialect, sql)},\n  'DO 0')`;
  return `${choice};\nPREPARE ddl FROM @ddl;\nEXECUTE ddl;\nDEALLOCATE PREPARE ddl`;
}

/** Ends a statement. SQL Server compiles a whole batch before it runs any of it, so each statement gets its own. */
export function terminated(dialect: string, sql: string): string {
  return dialect === "sqlserver" ? `${sql};\nGO\n` : `${sql};\n`;
}
