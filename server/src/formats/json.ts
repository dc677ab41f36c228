import { parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { InputError } from "../text/input-error";
import type { Span } from "../text/place";
import { MAX_DEPTH, type Entry, type Syntax, type Value } from "./tree";

export const JSON_SYNTAX: Syntax = {
  key: (name) => JSON.stringify(name),
  assign: ":",
  string: (text) => JSON.stringify(text),
};

/** Reads JSON, with comments and trailing commas, into values that know their place. */
export function readJson(file: string, text: string): Value {
  const errors: ParseError[] = [];
  const refuse = (cause: string, span: Span): never => {
    throw new InputError(`${file} is not valid JSON: ${cause}.`, { file, ...span });
  };
  const convert = (node: Node, depth: number): Value => {
    const span = { start: node.offset, end: node.offset + node.length };
    if (depth > MAX_DEPTH) return refuse("it is nested too deeply", span);
    const children = node.children ?? [];
    if (node.type === "array")
      return { kind: "list", ...span, items: children.map((item) => convert(item, depth + 1)) };
    if (node.type !== "object")
      return { kind: "scalar", ...span, value: node.value as string | number | boolean | null };
    const entries = children.flatMap(({ offset, length, children: [key, value] = [] }): Entry[] =>
      key && value
        ? [{ start: offset, end: offset + length, key: String(key.value), value: convert(value, depth + 1) }]
        : [],
    );
    return { kind: "object", ...span, entries };
  };
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse("it is nested too deeply", { start: 0, end: 0 });
  }
  const [error] = errors;
  if (!error && root) return convert(root, 0);
  const cause = error
    ? printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
    : "it is empty";
  return refuse(cause, { start: error?.offset ?? 0, end: (error?.offset ?? 0) + (error?.length ?? 0) });
}
