import { lineEndOf, type TextEdit } from "../text/edit";
import type { Span } from "../text/place";

/** Far deeper than any tool's file, and shallow enough for the parser's stack. */
export const MAX_DEPTH = 200;

/** A value of a JSON or Terraform file, with its place. An "expression" is one that only Terraform can work out. */
export type Value =
  | ObjectValue
  | ListValue
  | (Span & { readonly kind: "scalar"; readonly value: string | number | boolean | null })
  | (Span & { readonly kind: "expression" });

export interface ObjectValue extends Span {
  readonly kind: "object";
  readonly entries: readonly Entry[];
  /** A reference to an object that is defined elsewhere: it can be replaced, but not edited within. */
  readonly shared?: boolean;
}

export interface ListValue extends Span {
  readonly kind: "list";
  readonly items: readonly Value[];
}

/** Spans the key and the value. */
export interface Entry extends Span {
  readonly key: string;
  readonly value: Value;
}

/** Text that is already in the file's syntax. */
export class Verbatim {
  constructor(readonly text: string) {}
}

/** What is written into a file. */
export type Data = string | number | boolean | Verbatim | { readonly [key: string]: Data };

export interface Syntax {
  key(name: string): string;
  readonly assign: ":" | "=";
  string(text: string): string;
}

export interface Document {
  readonly text: string;
  readonly syntax: Syntax;
}

export function entriesOf(value: Value | undefined): readonly Entry[] {
  return value?.kind === "object" ? value.entries : [];
}

export function itemsOf(value: Value | undefined): readonly Value[] {
  return value?.kind === "list" ? value.items : [];
}

export function valueAt(value: Value | undefined, ...path: readonly string[]): Value | undefined {
  return path.reduce((inner, key) => entriesOf(inner).findLast((entry) => entry.key === key)?.value, value);
}

export function stringOf(value: Value | undefined): string | undefined {
  return value?.kind === "scalar" && typeof value.value === "string" ? value.value : undefined;
}

/** Writes `data` in place of a value, on one line or several as the old one was. */
export function replaceValue(document: Document, old: Span, data: Data): TextEdit {
  return { start: old.start, end: old.end, text: print(document, data, layoutOf(document, old)) };
}

/** Adds an item after `previous`, or else last, laid out as its neighbour is. */
export function addItem(
  document: Document,
  list: ListValue,
  data: Data,
  previous: Span | undefined = list.items.at(-1),
): TextEdit {
  return insertAfter(document, list, previous, print(document, data, layoutOf(document, previous ?? list)), ",");
}

/** Sets a key's value, adding the key last if the object lacks it. */
export function setEntry(document: Document, object: ObjectValue, key: string, data: Data): TextEdit {
  const old = valueAt(object, key);
  if (old) return replaceValue(document, old, data);
  const { syntax } = document;
  const last = object.entries.at(-1);
  const layout = { ...layoutOf(document, object), indent: undefined };
  const onOwnLine = last !== undefined && indentBefore(document.text, last.start) !== undefined;
  const separator = syntax.assign === "=" && onOwnLine ? "" : ",";
  return insertAfter(
    document,
    object,
    last,
    syntax.key(key) + layout.assign + print(document, data, layout),
    separator,
  );
}

/** Takes items or entries out of their container, each with its comma, and with its line where it has one to itself. */
export function removeMembers({ text }: Document, members: readonly Span[], unwanted: ReadonlySet<Span>): TextEdit[] {
  const edits = members
    .filter((member) => unwanted.has(member))
    .map(({ start, end }): TextEdit => {
      const indent = indentBefore(text, start);
      const after = end + matchAt(/[ \t]*,?[ \t]*/y, text, end).length;
      const lineEnd = indent === undefined ? "" : matchAt(/\r?\n/y, text, after);
      if (lineEnd === "") return { start, end: text.slice(end, after).includes(",") ? after : end, text: "" };
      return { start: start - (indent?.length ?? 0), end: after + lineEnd.length, text: "" };
    });
  const [last, lastKept] = [members.at(-1), members.findLast((member) => !unwanted.has(member))];
  const commaAfter = ({ end }: Span): string => matchAt(/\s*,/y, text, end);
  if (last && lastKept && last !== lastKept && commaAfter(last) === "" && commaAfter(lastKept) !== "") {
    const comma = lastKept.end + commaAfter(lastKept).length - 1;
    edits.push({ start: comma, end: comma + matchAt(/,[ \t]*(?=[^\s/#])|,/y, text, comma).length, text: "" });
  }
  // Where commas lead their lines, the one before a removed member is in the way too.
  return edits.concat(leadingCommas(text, members, unwanted, lastKept));
}

function leadingCommas(
  text: string,
  members: readonly Span[],
  unwanted: ReadonlySet<Span>,
  lastKept?: Span,
): TextEdit[] {
  return members.flatMap((member) => {
    const gap = unwanted.has(member) && member !== lastKept ? matchAt(/[ \t]*\r?\n\s*,/y, text, member.end) : "";
    return gap === "" ? [] : { start: member.end + gap.length - 1, end: member.end + gap.length, text: "" };
  });
}

interface Layout {
  /** That of the value's first line; undefined for a value on one line. */
  readonly indent: string | undefined;
  readonly step: string;
  readonly padding: string;
  readonly assign: string;
  readonly comma: string;
}

function layoutOf({ text, syntax }: Document, model: Span): Layout {
  const sample = text.slice(model.start, model.end);
  const indent = matchAt(/[ \t]*/y, text, text.lastIndexOf("\n", model.start) + 1);
  const inner = /\n([ \t]*)/.exec(sample)?.[1];
  const tight = syntax.assign === ":" && /^[^:]*":[^ ]/.test(sample);
  return {
    indent: inner === undefined ? undefined : indent,
    step: inner?.slice(indent.length) || "  ",
    padding: /^\{[^\s}]/.test(sample) ? "" : " ",
    assign: syntax.assign === "=" ? " = " : tight ? ":" : ": ",
    comma: tight ? "," : ", ",
  };
}

function print(document: Document, data: Data, layout: Layout): string {
  const { syntax, text } = document;
  if (typeof data !== "object") return typeof data === "string" ? syntax.string(data) : String(data);
  if (data instanceof Verbatim) return data.text;
  const { indent, step, padding, assign, comma } = layout;
  const inner = { ...layout, indent: indent === undefined ? undefined : indent + step };
  const pairs = Object.entries(data).map(([key, value]) => [syntax.key(key), print(document, value, inner)] as const);
  // `terraform fmt` lines up the signs of one-line values.
  const aligned =
    syntax.assign === "=" && indent !== undefined ? pairs.filter(([, value]) => !value.includes("\n")) : [];
  const width = Math.max(0, ...aligned.map(([key]) => key.length));
  const entries = pairs.map((pair) => pair[0].padEnd(aligned.includes(pair) ? width : 0) + assign + pair[1]);
  if (entries.length === 0) return "{}";
  if (indent === undefined) return `{${padding}${entries.join(comma)}${padding}}`;
  const lineEnd = lineEndOf(text);
  const lines = entries.map((entry) => lineEnd + indent + step + entry);
  return `{${lines.join(syntax.assign === ":" ? "," : "")}${lineEnd}${indent}}`;
}

function insertAfter(
  document: Document,
  container: Span,
  previous: Span | undefined,
  member: string,
  separator: string,
): TextEdit {
  const { text } = document;
  if (!previous) return { start: container.start + 1, end: container.start + 1, text: member };
  const indent = indentBefore(text, previous.start);
  if (indent === undefined)
    return { start: previous.end, end: previous.end, text: layoutOf(document, container).comma + member };
  // A comment at the end of the neighbour's line stays with the neighbour.
  const rest = matchAt(/[ \t]*,?[ \t]*(?:(?:#|\/\/).*)?(?=\r?\n)/y, text, previous.end);
  const hasComma = rest.trimStart().startsWith(",");
  const added = `${hasComma ? "" : separator}${rest}${lineEndOf(text)}${indent}${member}${hasComma ? "," : ""}`;
  return { start: previous.end, end: previous.end + rest.length, text: added };
}

/** Undefined unless only white space precedes the offset on its line. */
function indentBefore(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return text[start - 1] === "\n" ? text.slice(start, offset) : undefined;
}

function matchAt(sticky: RegExp, text: string, offset: number): string {
  sticky.lastIndex = offset;
  return sticky.exec(text)?.[0] ?? "";
}
