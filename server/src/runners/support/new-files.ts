import type { DialectName } from "../../schema/dialect-name";
import { lineEndOf, type FileEdit } from "../../text/edit";
import type { Folder, Migration, NewMigration } from "../runner";
import { pathIn } from "./folder";
import { compareNumbers } from "./order";

/** UTC, as yyyyMMddHHmmss. */
export function timestamp(now: Date): string {
  return now.toISOString().replace(/\D/g, "").slice(0, 14);
}

export function increment(digits: string): string {
  return String(BigInt(digits) + 1n).padStart(digits.length, "0");
}

/** A number above all the versions, in the style of the highest: a date, an epoch or a sequence of the same width. */
export function nextNumber(versions: readonly string[], now: Date, first: string): string {
  const numbers = versions.flatMap((version) => /^\d+/.exec(version) ?? []);
  const highest = numbers.sort(compareNumbers).at(-1);
  if (highest === undefined) return first;
  const clock = clockLike(highest, now);
  return clock !== undefined && compareNumbers(clock, highest) > 0 ? clock : increment(highest);
}

function clockLike(number: string, now: Date): string | undefined {
  if (/^20\d\d[01]\d[0-3]\d/.test(number)) return timestamp(now).padEnd(number.length, "0").slice(0, number.length);
  return /^1(?:\d{9}|\d{12})$/.test(number) ? String(now.getTime()).slice(0, number.length) : undefined;
}

export function versionsOf(migrations: readonly Migration[]): string[] {
  return migrations.map(({ version }) => version);
}

/**
 * For runners that compare names as text, where 10 comes before 9: the first of a number in the folder's style and a
 * timestamp that sorts after `last`, with the new migration's name.
 */
export function stemAfter(
  last: string | undefined,
  { name, now }: NewMigration,
  compare: (a: string, b: string) => number,
): string | undefined {
  const stems = [nextNumber([last ?? ""], now, timestamp(now)), timestamp(now)].map((number) => `${number}_${name}`);
  return stems.find((stem) => last === undefined || compare(stem, last) > 0);
}

export function newFile(folder: Folder, name: string, ...parts: string[]): FileEdit {
  return { kind: "create", file: pathIn(folder, name), text: `${parts.map((part) => part.trimEnd()).join("\n")}\n` };
}

export function upAndDown(folder: Folder, stem: string, { sql, downSql }: NewMigration): FileEdit[] {
  return [newFile(folder, `${stem}up.sql`, sql), newFile(folder, `${stem}down.sql`, downSql)];
}

/** Adds lines to the end of a file, in its own line ends. */
export function appendTo(file: string, text: string, lines: string): FileEdit {
  const opening = text === "" || text.endsWith("\n") ? "" : "\n";
  const added = `${opening}${lines.trimEnd()}\n`.replace(/\r?\n/g, lineEndOf(text));
  return { kind: "change", file, edits: [{ start: text.length, end: text.length, text: added }] };
}

/** Whether a runner that splits at semicolons would cut a block. MySQL's drivers refuse a script that is sent whole. */
export function mustBeSentWhole(sql: string, dialect: DialectName): boolean {
  return (dialect === "postgres" || dialect === "sqlserver") && /\$\w*\$|\bBEGIN\b/i.test(sql);
}

export function asOneStatement(sql: string, annotation: string, dialect: DialectName): string {
  if (!mustBeSentWhole(sql, dialect)) return sql;
  return `-- ${annotation} StatementBegin\n${sql.trimEnd()}\n-- ${annotation} StatementEnd`;
}

/** `name`, or the first of `name_2`, `name_3` and so on that is free. */
export function freshName(name: string, taken: readonly string[]): string {
  const used = new Set(taken);
  let candidate = name;
  for (let count = 2; used.has(candidate); count++) candidate = `${name}_${count}`;
  return candidate;
}
