export const DIALECT_NAMES = ["postgres", "mysql", "mariadb", "sqlserver"] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

export const DIALECT_TITLES: Readonly<Record<DialectName, string>> = {
  postgres: "PostgreSQL",
  mysql: "MySQL",
  mariadb: "MariaDB",
  sqlserver: "SQL Server",
};

/** Where an unqualified name goes. MySQL's is null: the database that the files are run in. */
export const DEFAULT_SCHEMAS: Readonly<Record<DialectName, string | null>> = {
  postgres: "public",
  mysql: null,
  mariadb: null,
  sqlserver: "dbo",
};

export function isMysqlFamily(dialect: DialectName): boolean {
  return dialect === "mysql" || dialect === "mariadb";
}
