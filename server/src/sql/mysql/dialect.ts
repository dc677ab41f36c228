import type { Dialect, Statement } from "../dialect";
import { compileProcedural } from "../procedural/mysql";
import { Cursor, ParseError, parseOrRefuse } from "../syntax/cursor";
import { Scanner } from "../syntax/scanner";
import { UNREAD_SCRIPT } from "../unreadable";
import { usesAnsiQuotes } from "./session";
import { splitScript } from "./split";
import { parseStatement } from "./statements";

type Server = "mysql" | "mariadb";

/** How the splitter leaves a statement that runs into the next one. */
const NEXT_STATEMENT = /\n[ \t]*(?:alter|create|drop|rename)$/i;
const SOURCE_COMMAND = /^(?:source[ \t]|\\\.)/i;

export function mysqlDialect(name: Server): Dialect {
  return {
    name,
    split: (sql) => splitScript(name, sql),
    compile(sql) {
      if (SOURCE_COMMAND.test(sql)) return UNREAD_SCRIPT;
      const plain = compile(name, sql);
      if (!sql.includes('"')) return plain;
      let ansi: Statement | undefined;
      return (execution) => {
        const statement = usesAnsiQuotes(execution) ? (ansi ??= compile(name, withBackticks(name, sql))) : plain;
        statement(execution);
      };
    },
    // DDL commits at once, and the session is the runner's.
    beginFile: () => undefined,
  };
}

function compile(name: Server, sql: string): Statement {
  return parseOrRefuse(() => {
    requireOwnEnd(sql);
    return compileProcedural(sql, name) ?? parseStatement(new Cursor(name, sql));
  });
}

function requireOwnEnd(sql: string): void {
  const lastLine = sql.lastIndexOf("\n");
  if (lastLine < 0 || !NEXT_STATEMENT.test(sql.slice(lastLine))) return;
  const end = sql.slice(0, lastLine).trimEnd().length;
  const span = { start: sql.lastIndexOf("\n", end - 1) + 1, end };
  throw new ParseError("Syntax error: this statement is not finished, or has no semicolon.", span);
}

/** Every offset stays as it was. */
function withBackticks(name: Server, sql: string): string {
  const scanner = new Scanner(name, sql);
  let result = "";
  for (let token = scanner.next(); token.kind !== "end"; token = scanner.next())
    if (token.kind === "string" && sql[token.start] === '"')
      result += `${sql.slice(result.length, token.start)}\`${sql.slice(token.start + 1, token.end - 1)}\``;
  return result + sql.slice(result.length);
}
