import type { Dialect, Statement } from "../dialect";
import { beginBatch, compileProcedural, runInBatch, setExecuting } from "../procedural/sqlserver";
import { Cursor, parseOrRefuse } from "../syntax/cursor";
import { withOwnNumbers } from "./errors";
import { splitScript } from "./split";
import { compileSqlcmd } from "./sqlcmd";
import { parseStatement } from "./statements";
import { endTransaction } from "./transactions";

export const sqlServerDialect: Dialect = {
  name: "sqlserver",
  split: splitScript,
  compile: (sql) => (/^go$/i.test(sql) ? beginBatch : (compileSqlcmd(sql, compileForServer) ?? compileForServer(sql))),
  beginFile(execution) {
    beginBatch(execution);
    setExecuting(execution, true);
    endTransaction(execution);
  },
};

function compileForServer(sql: string): Statement {
  const statement = parseOrRefuse(() => compileProcedural(sql) ?? parseStatement(new Cursor("sqlserver", sql)));
  return (execution) => withOwnNumbers(() => runInBatch(execution, statement, sql));
}
