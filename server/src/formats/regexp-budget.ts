// A regular expression from a repository's file can backtrack for ever.
import { createContext, Script, type Context } from "node:vm";

const BUDGET_MS = 1000;
/** Up to these, and with no repeated group, a pattern is quick on any name. */
const QUICK = { repeats: 2, choices: 6 };

let sandbox: { context: Context; script: Script } | undefined;

function isQuick(source: string): boolean {
  const operators = source.replace(/\\./g, "_");
  const count = (kind: RegExp): number => operators.match(kind)?.length ?? 0;
  return !/\)[*+{]/.test(operators) && count(/[*+{]/g) <= QUICK.repeats && count(/[?|]/g) <= QUICK.choices;
}

/** Undefined when the time runs out. Only a script's run can be interrupted. */
function within<T>(milliseconds: number, run: () => T): T | undefined {
  sandbox ??= { context: createContext(), script: new Script("run()") };
  sandbox.context.run = run;
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(milliseconds) }) as T;
  } catch {
    return undefined;
  }
}

/** The expression as a test of names, which throws `tooSlow()` once they have taken it too long in all. */
export function boundedTest(expression: RegExp, tooSlow: () => Error): (name: string) => boolean {
  if (isQuick(expression.source)) return (name) => expression.test(name);
  const answers = new Map<string, boolean>();
  let left = BUDGET_MS;
  const timed = (name: string): boolean => {
    const start = performance.now();
    const answer = expression.test(name);
    left -= performance.now() - start;
    return answer;
  };
  return (name) => {
    const answer = answers.get(name) ?? (left > 0 ? within(left, () => timed(name)) : undefined);
    if (answer === undefined) throw tooSlow();
    answers.set(name, answer);
    return answer;
  };
}
