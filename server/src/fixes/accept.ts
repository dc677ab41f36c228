import { isMap, isNode, isPair, isScalar, isSeq, parseDocument, stringify, type Node, type YAMLMap } from "yaml";
import { acceptingComment, type Acceptance } from "../findings/acceptance";
import type { Finding, Fix } from "../findings/finding";
import { lineEndOf, type FileEdit, type TextEdit } from "../text/edit";
import { InputError } from "../text/input-error";
import { startOfFile, type Place } from "../text/place";
import type { FixContext } from "./context";
import { insertion, lineBefore, newLineAt } from "./lines";

type AcceptContext = Pick<FixContext, "files" | "configurationFile"> & Partial<Pick<FixContext, "history">>;

/** A fix cannot ask, so it writes a reason for its user to improve. */
const REASON = "this is intended";

/** To live with a finding is a person's decision, so neither fix is ever preferred. */
export function acceptFixes(finding: Finding, context: AcceptContext): Fix[] {
  const { code, severity, statement } = finding;
  if (severity === "info") return [];
  const inConfiguration: Fix = {
    title: `Accept ${code} in ${context.configurationFile}`,
    preferred: false,
    edits: () => [configurationEdit(entryFor(finding), context)],
  };
  const isPending = context.history?.pending.some(({ migration }) => migration.file === statement?.file);
  if (!statement || !isPending) return [inConfiguration];
  const edits = (): FileEdit[] => [commentEdit(code, statement, context.files.read(statement.file) ?? "")];
  return [{ title: `Accept ${code} with a comment`, preferred: false, edits }, inConfiguration];
}

function commentEdit(code: string, { file, start }: Place, text: string): FileEdit {
  const newLine = newLineAt(text, start);
  const opening = lineBefore(text, start).trim() === "" ? "" : newLine;
  return { kind: "change", file, edits: [insertion(start, opening + acceptingComment(code, REASON) + newLine)] };
}

/** Drift sits on whichever file last defined its table, so it is accepted by the table alone. */
function entryFor({ code, place, table, column, pipeline, connection }: Finding): Acceptance {
  const file = connection !== undefined && table !== undefined ? undefined : place.file;
  return { code, file, table, column, pipeline, connection, reason: REASON };
}

function configurationEdit(entry: Acceptance, { files, configurationFile: file }: AcceptContext): FileEdit {
  const text = files.read(file);
  if (text === undefined) return { kind: "create", file, text: `accept:${blockItem(entry, "\n  ")}\n` };
  const { contents, errors } = parseDocument(text);
  const isEmpty = contents === null || (isScalar(contents) && contents.value === null);
  if (errors.length > 0 || !(isEmpty || isMap(contents)))
    throw new InputError(`${file} must be mended before a finding can be accepted in it.`, startOfFile(file));
  return {
    kind: "change",
    file,
    edits: [isMap(contents) ? editOfMap(entry, contents, text) : newKey(entry, text, text.length, lineEndOf(text))],
  };
}

function editOfMap(entry: Acceptance, root: YAMLMap, text: string): TextEdit {
  const pair = root.items.find(({ key }) => isScalar(key) && key.value === "accept");
  const item = JSON.stringify(entry);
  if (!pair && root.flow) return flowItem(root, root.items.at(-1), `"accept": [${item}]`, text);
  if (!pair) return newKey(entry, text, endOfLine(text, endOf(root)), newLineAt(text, startOf(root)));
  const list = pair.value;
  if (isSeq(list) && list.flow) return flowItem(list, list.items.at(-1), item, text);
  if (isSeq(list)) return insertion(endOfLine(text, endOf(list)), blockItem(entry, newLineAt(text, startOf(list))));
  // The key is there with no value, or with null.
  const [start, end] = [startOf(list), endOf(list)];
  if (root.flow || start < end) return { start, end, text: `[${item}]` };
  return insertion(endOfLine(text, endOf(pair.key)), blockItem(entry, `${newLineAt(text, startOf(pair.key))}  `));
}

function newKey(entry: Acceptance, text: string, offset: number, newLine: string): TextEdit {
  const opening = lineBefore(text, offset) === "" ? "" : newLine;
  const closing = offset === text.length ? lineEndOf(text) : "";
  return insertion(offset, `${opening}accept:${blockItem(entry, `${newLine}  `)}${closing}`);
}

function blockItem(entry: Acceptance, newLine: string): string {
  const lines = stringify([entry], { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }).trimEnd().split("\n");
  return lines.map((line) => newLine + line).join("");
}

/** JSON is YAML too, and a file written as JSON stays JSON. */
function flowItem(collection: Node, last: unknown, item: string, text: string): TextEdit {
  if (last === undefined) return insertion(startOf(collection) + 1, item);
  const [first, final] = isPair(last) ? [last.key, last.value ?? last.key] : [last, last];
  const separator = lineBefore(text, startOf(first)).trim() === "" ? newLineAt(text, startOf(first)) : " ";
  return insertion(endOf(final), `,${separator}${item}`);
}

/** The end of the last line that the text before `offset` reaches into. */
function endOfLine(text: string, offset: number): number {
  const from = text.slice(0, offset).trimEnd().length;
  const rest = text.slice(from).search(/[\r\n]/);
  return rest < 0 ? text.length : from + rest;
}

function startOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

function endOf(node: unknown): number {
  return (isNode(node) ? node.range?.[1] : undefined) ?? 0;
}
