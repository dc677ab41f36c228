import type { Dialect } from "../dialect";

export const sqlServerDialect: Dialect = {
  name: "sqlserver",
  split: (sql) => [{ start: 0, end: sql.length }],
  compile: () => (execution) => execution.doubtNewTables("*", "this dialect's statements are not read"),
  beginFile: () => undefined,
};
