import type { ExpressionTyping } from "../ddl/query-shape";
import type { Cursor } from "../syntax/cursor";

/** The few expressions whose column is the same on every release. MySQL gives one that is NOT NULL a default. */
export function queryTyping({ dialect }: Cursor): ExpressionTyping {
  const required = (type: string, constant: string): ReturnType<ExpressionTyping> => ({
    type,
    nullable: false,
    default: dialect === "mysql" ? { sql: `'${constant}'`, constant } : undefined,
  });
  return (expression) => {
    const isMysql = dialect === "mysql";
    if (expression.kind === "call" && expression.name.toLowerCase() === "count" && !expression.window)
      return required(isMysql ? "bigint" : "bigint(21)", "0");
    if (expression.kind === "cast" && /^(?:date|datetime|time)$/.test(expression.type))
      return { type: expression.type, nullable: true };
    if (expression.kind !== "literal") return undefined;
    const { value } = expression;
    if (typeof value === "string" && value !== "") return required(`varchar(${Array.from(value).length})`, "");
    if (typeof value !== "number" || !/^\d{1,8}$/.test(String(value))) return undefined;
    return required(isMysql ? "int" : `int(${String(value).length})`, "0");
  };
}
