import { findTable } from "../../schema/catalog";
import type { DialectName } from "../../schema/dialect-name";
import { quoteIfNeeded, quoteText } from "../../schema/quote";
import { isReserved } from "../../schema/reserved-words";
import type { Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { spellsName } from "../../sql/names-in-sql";
import type { FileEdit, TextEdit } from "../../text/edit";
import type { Place } from "../../text/place";
import { freshColumnName, nextName, tokensAt, type PlacedToken, type Rewrite, type Site } from "./site";

/** Words after which a name is a table's. */
const BEFORE_TABLE = new Set([
  "TABLE",
  "EXISTS",
  "ONLY",
  "INTO",
  "UPDATE",
  "FROM",
  "JOIN",
  "ON",
  "REFERENCES",
  "TO",
  "AS",
  "RENAME",
  "TRUNCATE",
]);

/** The unreserved words that a column's name may follow. */
const BEFORE_COLUMN = new Set(["ADD", "ALTER", "DROP", "RENAME", "SET", "BY", "MODIFY", "AFTER"]);
const NEVER_BEFORE_COLUMN = new Set(["TABLE", "UPDATE", "INTO", "AS", "::"]);

/** Gives a new column or table another name, here and in the pending statements that go on to use it. */
export function freshName(site: Site): Rewrite | undefined {
  const { dialect, cause } = site;
  const { change } = cause;
  if (change.kind === "addColumn" || change.kind === "renameColumn") {
    const { table, column } = change;
    return renaming(site, table, column.name, freshColumnName(site, table, column.name), namesColumn);
  }
  if (change.kind !== "createTable" && change.kind !== "renameTable") return undefined;
  const { table } = change;
  const isTaken = (name: string): boolean =>
    site.everyStep().some(({ after }) => findTable(after, { schema: table.schema, name }));
  return renaming(site, table, table.name, nextName(dialect, table.name, isTaken), namesTable);
}

function namesColumn(tokens: readonly PlacedToken[], at: number, dialect: DialectName): boolean {
  const [previous, next] = [tokens[at - 1], tokens[at + 1]];
  if (next?.key === "(" || next?.key === "." || NEVER_BEFORE_COLUMN.has(previous?.key ?? "")) return false;
  // What follows another name is that column's type, or else its new name in a CHANGE.
  const followsName =
    previous?.kind === "quoted" ||
    (previous?.kind === "word" && !isReserved(dialect, previous.value) && !BEFORE_COLUMN.has(previous.key));
  return !followsName || tokens[tokens[at - 2]?.key === "COLUMN" ? at - 3 : at - 2]?.key === "CHANGE";
}

function namesTable(tokens: readonly PlacedToken[], at: number): boolean {
  const opening = tokens[tokens[at - 1]?.key === "." ? at - 3 : at - 1];
  return tokens[at + 1]?.key === "." || BEFORE_TABLE.has(opening?.key ?? "");
}

function renaming(
  site: Site,
  table: Table,
  from: string,
  to: string,
  isUse: (tokens: readonly PlacedToken[], at: number, dialect: DialectName) => boolean,
): Rewrite | undefined {
  const { dialect, cause } = site;
  const editsAt = (place: Place): TextEdit[] => {
    const tokens = tokensAt(site, place);
    const isProcedureCall = tokens.some(({ key }) => key === "SP_RENAME");
    return tokens.flatMap((token, at) => {
      const { start, end } = token;
      if (isProcedureCall && token.kind === "string" && token.value === from)
        return { start, end, text: quoteText(dialect, to) };
      return spellsName(dialect, token, from) && isUse(tokens, at, dialect)
        ? { start, end, text: quoteIfNeeded(dialect, to) }
        : [];
    });
  };
  // The clauses before this one may still mean the name's earlier holder.
  const isTableName = cause.change.kind === "createTable";
  const own = { ...cause.statement, start: isTableName ? cause.statement.start : cause.place.start };
  if (editsAt(own).length === 0) return undefined;
  const edits = (): FileEdit[] => {
    const places = [own, ...laterStatements(site, table)];
    return [...new Set(places.map(({ file }) => file))]
      .map((file) => ({
        kind: "change" as const,
        file,
        edits: places.filter((place) => place.file === file).flatMap(editsAt),
      }))
      .filter((edit) => edit.edits.length > 0);
  };
  return { title: `Call it ${to}, not ${from}`, edits };
}

/** The pending statements after the clause's that change the table, or that refer to it. */
function laterStatements({ steps, cause }: Site, table: Table): Place[] {
  const isLater = ({ statement }: PlacedChange): boolean =>
    statement.file !== cause.statement.file || statement.start > cause.statement.start;
  const concerns = ({ change, catalog }: PlacedChange): boolean => {
    if (!("table" in change) || !change.table) return false;
    const { id, constraints, view } = change.table;
    const targets = [...constraints.flatMap(({ references }) => references ?? []), ...(view?.reads ?? [])];
    const refers =
      !("column" in cause.change) && targets.some((target) => findTable(catalog, target.table)?.id === table.id);
    return id === table.id || refers;
  };
  const statements = steps
    .flatMap(({ changes }) => changes.filter(isLater).filter(concerns))
    .map(({ statement }) => statement);
  return [...new Map(statements.map((place) => [`${place.start} ${place.file}`, place])).values()];
}
