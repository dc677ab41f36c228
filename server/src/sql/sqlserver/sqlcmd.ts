// sqlcmd's :setvar, and the $(name) that it fills before the server sees a statement.
import { Map as ImmutableMap } from "immutable";
import type { Statement } from "../dialect";
import type { SessionSlot } from "../execution";
import { UNREAD_SCRIPT } from "../unreadable";

const VARIABLES: SessionSlot<ImmutableMap<string, string>> = { initial: ImmutableMap() };
const SETVAR = /^:setvar\s+([\w-]+)\s*(?:"((?:[^"]|"")*)"|(\S+))?/i;
const USE_OF_VARIABLE = /\$\(([\w-]+)\)/g;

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
    const shifts = [{ from: 0, by: 0 }];
    const filled = sql.replace(USE_OF_VARIABLE, (use: string, name: string, at: number) => {
      const value = variables.get(name.toLowerCase()) ?? use;
      const by = shifts.at(-1)?.by ?? 0;
      shifts.push({ from: at - by + value.length, by: by + use.length - value.length });
      return value;
    });
    const original = (offset: number): number => offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0);
    const { locate } = execution;
    execution.locate = ({ start, end }) => locate({ start: original(start), end: original(end) });
    try {
      compile(filled)(execution);
    } finally {
      execution.locate = locate;
    }
  };
}
