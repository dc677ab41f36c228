import type { DialectName } from "../schema/dialect-name";
import type { Dialect } from "./dialect";

/** A dialect's code and grammar are read only when a workspace needs them. */
export async function loadDialect(name: DialectName): Promise<Dialect> {
  switch (name) {
    case "postgres":
      return (await import("./postgres/dialect")).loadPostgres();
    case "mysql":
    case "mariadb":
      return (await import("./mysql/dialect")).mysqlDialect(name);
    case "sqlserver":
      return (await import("./sqlserver/dialect")).sqlServerDialect;
  }
}
