import { findTable } from "../../schema/catalog";
import { quoteIfNeeded, quoteText } from "../../schema/quote";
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

/** Gives a new column or table another name, here and in the pending statements that go on to use it. */
export function freshName(site: Site): Rewrite | undefined {
  const { dialect, cause } = site;
  const { change } = cause;
  if (change.kind === "addColumn" || change.kind === "renameColumn") {
    const { table, column } = change;
    const isColumn = (tokens: readonly PlacedToken[], at: number): boolean =>
      !["(", "."].includes(tokens[at + 1]?.key ?? "") &&
      !["TABLE", "UPDATE", "INTO", "::"].includes(tokens[at - 1]?.key ?? "");
    return renaming(site, table, column.name, freshColumnName(site, table, column.name), isColumn);
  }
  if (change.kind !== "createTable" && change.kind !== "renameTable") return undefined;
  const { table } = change;
  const isTaken = (name: string): boolean =>
    site.everyStep().some(({ after }) => findTable(after, { schema: table.schema, name }));
  const isTable = (tokens: readonly PlacedToken[], at: number): boolean =>
    tokens[at + 1]?.key === "." || BEFORE_TABLE.has(tokens[tokens[at - 1]?.key === "." ? at - 3 : at - 1]?.key ?? "");
  return renaming(site, table, table.name, nextName(dialect, table.name, isTaken), isTable);
}

function renaming(
  site: Site,
  table: Table,
  from: string,
  to: string,
  isUse: (tokens: readonly PlacedToken[], at: number) => boolean,
): Rewrite | undefined {
  const { dialect, cause } = site;
  const editsAt = (place: Place): TextEdit[] => {
    const tokens = tokensAt(site, place);
    const isProcedureCall = tokens.some(({ key }) => key === "SP_RENAME");
    return tokens.flatMap((token, at) => {
      const { start, end } = token;
      if (isProcedureCall && token.kind === "string" && token.value === from)
        return { start, end, text: quoteText(dialect, to) };
      return spellsName(dialect, token, from) && isUse(tokens, at)
        ? { start, end, text: quoteIfNeeded(dialect, to) }
        : [];
    });
  };
  // The clauses before this one may still mean the name's earlier holder.
  const isTableName = !("column" in cause.change) && cause.change.kind === "createTable";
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
