import { loadModule } from "libpg-query";
import type { Dialect, Statement } from "../dialect";
import { parse, TOO_DEEP } from "./parser";
import { compileCommand, compileWithVariable, runUnderConditions } from "./psql";
import { beginFile } from "./session";
import { split } from "./splitter";
import { run } from "./statements";

const POSTGRES: Dialect = { name: "postgres", split, compile, beginFile };

export async function loadPostgres(): Promise<Dialect> {
  await loadModule();
  return POSTGRES;
}

function compile(sql: string): Statement {
  const command = compileCommand(sql);
  if (command) return command;
  const { source, nodes, failure } = parse(sql);
  if (failure) {
    const unfilled = compileWithVariable(sql, failure.span.start);
    // psql fills no variable inside a block.
    return (execution) =>
      unfilled && !execution.isNested ? unfilled(execution) : execution.refuse(failure.details, failure.span);
  }
  return (execution) => {
    try {
      for (const node of nodes) runUnderConditions(execution, sql, () => run({ execution, source }, node));
    } catch (error) {
      // A chain of thousands of operators nests without a parenthesis.
      if (error instanceof RangeError && error.message.includes("call stack")) execution.refuse(TOO_DEEP);
      throw error;
    }
  };
}
