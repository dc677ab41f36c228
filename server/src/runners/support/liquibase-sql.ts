import type { DialectName } from "../../schema/dialect-name";
import { dialectCalled } from "./dialect-words";
import { blank, replaceDelimiter, terminatorFor } from "./up-part";

export const FORMATTED_SQL = /^\s*--[ \t]*liquibase formatted sql/i;
const CHANGESET_LINE = /^[ \t]*--[ \t]*changeset[ \t]+("[^"\n]+"|[^:\n]+):[ \t]*("[^"\n]+"|\S+)(.*)/gim;
const DIRECTIVE_LINE = /^[ \t]*--[ \t]*(?:rollback|comment:?|precondition\S*|validCheckSum:?|property)[ \t].*/gim;

export interface Changeset {
  readonly author: string;
  readonly id: string;
  readonly line: string;
  readonly body: string;
  attribute(name: string): string | undefined;
}

export function changesetsIn(text: string): Changeset[] {
  const lines = [...text.matchAll(CHANGESET_LINE)];
  return lines.map(({ index, 0: line, 1: author = "", 2: id = "", 3: rest = "" }, position) => {
    const pairs = [...rest.matchAll(/\b(\w+):("[^"]*"|\S*)/g)];
    const attributes = new Map(pairs.map(([, name = "", value = ""]) => [name.toLowerCase(), unquoted(value)]));
    return {
      author: unquoted(author),
      id: unquoted(id),
      line,
      body: text.slice(index + line.length, lines[position + 1]?.index),
      attribute: (name) => attributes.get(name.toLowerCase()),
    };
  });
}

function unquoted(value: string): string {
  return value.replace(/^"|"$/g, "");
}

/** The changesets that run on this dialect, each ending its last statement. */
export function formattedUpSql(original: string, dialect: DialectName): string {
  const text = withoutIgnoredLines(original);
  const first = text.search(CHANGESET_LINE);
  if (first < 0) return text;
  const parts = changesetsIn(text).map((changeset) => {
    const { line, body } = changeset;
    const opening = terminatorFor(line, dialect);
    if (!runsOn(changeset, dialect)) return opening + blank(body);
    // The delimiter is a regular expression, which mostly spells a literal on a line of its own.
    const delimiter = (changeset.attribute("endDelimiter") ?? ";").replace(/\\[nrs][*+]?|\\/g, "");
    return opening + (dialect === "sqlserver" && /^go$/i.test(delimiter) ? body : replaceDelimiter(body, delimiter));
  });
  return blank(text.slice(0, first)) + parts.join("").replace(DIRECTIVE_LINE, blank);
}

function runsOn(changeset: Changeset, dialect: DialectName): boolean {
  if (changeset.attribute("ignore")?.toLowerCase() === "true") return false;
  const databases = changeset.attribute("dbms")?.split(",") ?? [];
  const isOurs = (word: string): boolean => word === "all" || dialectCalled(word.trim()) === dialect;
  const wanted = databases.filter((word) => !word.startsWith("!"));
  if (databases.some((word) => word.startsWith("!") && isOurs(word.slice(1)))) return false;
  return wanted.length === 0 || wanted.some(isOurs);
}

function withoutIgnoredLines(text: string): string {
  if (!/ignoreLines:/i.test(text)) return text;
  let remaining = 0;
  return text.replace(/[^\n]*\n|[^\n]+/g, (line) => {
    const count = /^[ \t]*--[ \t]*ignoreLines:(\w+)/i.exec(line)?.[1]?.toLowerCase();
    if (count === undefined) return remaining-- > 0 ? blank(line) : line;
    remaining = count === "start" ? Infinity : Number(count) || 0;
    return blank(line);
  });
}

/** What Liquibase hashes: the SQL and its comments, without directives or white space. */
export function hashedText({ body }: Changeset): string {
  return withoutIgnoredLines(body)
    .replace(/\/\*\s*liquibase\s+rollback[^]*?(?:\*\/|$)/gi, "")
    .replace(DIRECTIVE_LINE, "")
    .replace(/[ \t\r\n]/g, "");
}
