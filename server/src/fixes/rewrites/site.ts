import type { Step } from "../../history/history";
import { findColumn } from "../../schema/catalog";
import type { DialectName } from "../../schema/dialect-name";
import { quoteText } from "../../schema/quote";
import type { Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { tokensOf } from "../../sql/names-in-sql";
import type { Token } from "../../sql/syntax/scanner";
import type { FileEdit, TextEdit } from "../../text/edit";
import type { Files } from "../../text/files";
import type { Place } from "../../text/place";
import { warehouseLike } from "../../warehouses/registry";
import { suffixed } from "../evolution/target";
import { insertion, newLineAt } from "../lines";

/** A clause of a pending migration that is to be rewritten. */
export interface Site {
  readonly dialect: DialectName;
  readonly cause: PlacedChange;
  readonly files: Files;
  /** Of the file that holds the clause. */
  readonly text: string;
  /** That file's step, and the pending ones after it. */
  readonly steps: readonly Step[];
  everyStep(): readonly Step[];
}

export interface Rewrite {
  readonly title: string;
  readonly edits: () => readonly FileEdit[];
}

export function inFile({ cause }: Site, ...edits: readonly TextEdit[]): FileEdit[] {
  return [{ kind: "change", file: cause.place.file, edits }];
}

export interface PlacedToken extends Token {
  /** How many parentheses are open around it. */
  readonly depth: number;
}

/** The tokens of a place, with offsets in its file. */
export function tokensAt({ dialect, files }: Site, { file, start, end }: Place): PlacedToken[] {
  let depth = 0;
  return tokensOf(dialect, files.read(file)?.slice(start, end) ?? "").map((token) => {
    if (token.key === ")") depth--;
    const placed = { ...token, start: start + token.start, end: start + token.end, depth };
    if (token.key === "(") depth++;
    return placed;
  });
}

/** Adds statements and comments after the clause's statement, whose terminator ends the last of them. */
export function afterStatement({ cause, text }: Site, ...lines: readonly string[]): TextEdit {
  const newLine = newLineAt(text, cause.statement.start);
  return insertion(cause.statement.end, `;${lines.map((line) => newLine + line).join("")}`);
}

/** SQL Server compiles a batch before it runs, so a statement that names a new column must be compiled later. */
export function deferred(dialect: DialectName, sql: string): string {
  return dialect === "sqlserver" ? `EXEC (${quoteText(dialect, sql)})` : sql;
}

/** The first of `name_v2`, `name_v3` and so on that is not taken. */
export function nextName(dialect: DialectName, name: string, isTaken: (name: string) => boolean): string {
  for (let version = 2; ; version++) {
    const candidate = suffixed({ warehouse: warehouseLike(dialect) }, name, `_v${version}`);
    if (!isTaken(candidate)) return candidate;
  }
}

/** A name that the table has never had for a column, since a destination remembers them all. */
export function freshColumnName(site: Site, table: Table, name: string): string {
  const { dialect } = site;
  const states = [table, ...site.everyStep().flatMap(({ after }) => after.tables.get(table.id) ?? [])];
  return nextName(dialect, name, (candidate) => states.some((state) => findColumn(dialect, state, candidate)));
}
