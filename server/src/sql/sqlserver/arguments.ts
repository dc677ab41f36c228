import type { Span } from "../../text/place";
import type { Cursor } from "../syntax/cursor";

interface Argument {
  /** Absent where it is not a constant. */
  readonly value?: string;
  readonly span: Span;
}

/** A system procedure's arguments, given by name or by position, in the order of its `parameters`. */
export function parseArguments(cursor: Cursor, parameters: readonly string[]): (Argument | undefined)[] {
  const given = new Map<string | undefined, Argument>();
  cursor.list(() => {
    const parameter = cursor.peek(1).key === "=" ? cursor.variable() : parameters[given.size];
    cursor.accept("=");
    if (cursor.atEnd()) cursor.fail("an argument");
    const { kind, value, start } = cursor.next();
    const isDotted = cursor.at(".");
    if (isDotted) cursor.skipTo(",", ";");
    const span = cursor.spanFrom(start);
    return given.set(parameter, {
      value: kind === "variable" ? undefined : isDotted ? cursor.slice(span) : value,
      span,
    });
  });
  return parameters.map((parameter) => given.get(parameter));
}
