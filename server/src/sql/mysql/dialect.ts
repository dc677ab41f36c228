import type { Dialect } from "../dialect";

export function mysqlDialect(name: "mysql" | "mariadb"): Dialect {
  return {
    name,
    split: (sql) => [{ start: 0, end: sql.length }],
    compile: () => (execution) => execution.doubtNewTables("*", "this dialect's statements are not read"),
    beginFile: () => undefined,
  };
}
