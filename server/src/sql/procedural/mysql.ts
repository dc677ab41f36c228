import type { Statement } from "../dialect";

/** Undefined when the statement is not procedural. */
export function compileProcedural(sql: string, dialect: "mysql" | "mariadb" = "mysql"): Statement | undefined {
  void [sql, dialect];
  return undefined;
}

/** The columns of the new row that a trigger's body sets. */
export function triggerAssigns(body: string): string[] | "unknown" {
  void body;
  return "unknown";
}
