// SQL Server's own procedures.
import { quoteText } from "../../schema/quote";
import type { Call } from "../syntax/ast";
import { assignOutput } from "./calls";
import type { Frame } from "./frame";
import { CHANGES_SCHEMA } from "./grammar/tsql";
import { runDynamic, runSql, type Binding } from "./rows";
import { textOf, type Value } from "./value";

export function callSystemProcedure(frame: Frame, call: Call, args: readonly Value[]): void {
  if (call.name.toLowerCase() === "sp_executesql") {
    const declared =
      textOf(args[1] ?? "")
        .toLowerCase()
        .match(/@\w+/g) ?? [];
    const parameters = args.slice(2).map((value, at): Binding => [call.names?.[at + 2] ?? declared[at] ?? "", value]);
    const { outputs } = runDynamic(frame, args[0] ?? null, parameters);
    for (const [at, value] of outputs.entries()) assignOutput(frame, call.args[at + 2], value);
    return;
  }
  const spelled = args.map((value, at) => {
    const text = value === null ? "NULL" : quoteText("sqlserver", textOf(value));
    return call.names?.[at] === undefined ? text : `${call.names[at]} = ${text}`;
  });
  const { place } = frame.execution;
  if (CHANGES_SCHEMA.test(call.name))
    frame.execution.nested(
      () => place,
      () => runSql(frame, `EXEC ${call.name} ${spelled.join(", ")}`, 0),
    );
}
