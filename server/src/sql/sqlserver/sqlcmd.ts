// sqlcmd's :setvar, and the $(name) that it fills before the server sees a statement.
import { Map as ImmutableMap } from "immutable";
import { fill } from "../../text/fill";
import type { Statement } from "../dialect";
import type { SessionSlot } from "../execution";
import { UNREAD_SCRIPT } from "../unreadable";

const VARIABLES: SessionSlot<ImmutableMap<string, string>> = { initial: ImmutableMap() };
const SETVAR = /^:setvar\s+([\w-]+)\s*(?:"((?:[^"]|"")*)"|(\S+))?/i;
const USE_OF_VARIABLE = /\$\([\w-]+\)/g;

/** Undefined for a statement in which sqlcmd has no part. */
export function compileSqlcmd(sql: string, compile: (filled: string) => Statement): Statement | undefined {
  if (/^:r\b/i.test(sql)) return UNREAD_SCRIPT;
  const [, name, quoted, bare] = SETVAR.exec(sql) ?? [];
  if (name === undefined) return sql.includes("$(") ? filledWhenRun(sql, compile) : undefined;
  const [key, value] = [name.toLowerCase(), quoted?.replaceAll('""', '"') ?? bare];
  return (execution) => {
    const variables = execution.get(VARIABLES);
    execution.set(VARIABLES, value === undefined ? variables.remove(key) : variables.set(key, value));
  };
}

function filledWhenRun(sql: string, compile: (filled: string) => Statement): Statement {
  return (execution) => {
    const variables = execution.get(VARIABLES);
    const { text, sourceOffset } = fill(sql, USE_OF_VARIABLE, (use) => variables.get(use.slice(2, -1).toLowerCase()));
    const { locate } = execution;
    execution.locate = ({ start, end }) => locate({ start: sourceOffset(start), end: sourceOffset(end) });
    try {
      compile(text)(execution);
    } finally {
      execution.locate = locate;
    }
  };
}
