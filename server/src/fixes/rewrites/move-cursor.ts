import { findColumn } from "../../schema/catalog";
import { currentTime } from "../../schema/ddl/definitions";
import { quoteIfNeeded, quoteShort } from "../../schema/quote";
import type { Table } from "../../schema/table";
import { shapeOf } from "../../schema/type-shape";
import { insertion } from "../lines";
import { afterStatement, inFile, tokensAt, type Rewrite, type Site } from "./site";

/** Moves the cursor of the rows that a statement changes, so that an incremental sync reads them again. */
export function moveCursor(site: Site, cursor: string): Rewrite | undefined {
  const { dialect, cause } = site;
  const { change } = cause;
  if (change.kind !== "updateRows" && !("column" in change)) return undefined;
  const assignment = cursorAssignment(site, change.table, cursor);
  if (assignment === undefined) return undefined;
  if (change.kind !== "updateRows") {
    const update = `UPDATE ${quoteShort(dialect, change.table)} SET ${assignment}`;
    return { title: `Then move ${cursor} in every row`, edits: () => inFile(site, afterStatement(site, update)) };
  }

  const tokens = tokensAt(site, cause.statement).filter(({ depth }) => depth === 0);
  const [update, set] = ["UPDATE", "SET"].map((word) => tokens.findIndex(({ key }) => key === word));
  if (update === undefined || set === undefined || update < 0 || set < update) return undefined;
  const [first, dot] = [tokens[set + 1], tokens[set + 2]];
  // With several tables in reach, the cursor takes the qualifier of the first assignment.
  const qualifier = first && dot?.key === "." && dialect !== "postgres" ? site.text.slice(first.start, dot.end) : "";
  const isJoined = tokens.slice(update, set).some(({ key }) => key === "JOIN" || key === ",");
  if (!first || change.columns.includes(cursor) || (isJoined && qualifier === "")) return undefined;
  return {
    title: `Also set ${cursor} in this update`,
    edits: () => inFile(site, insertion(first.start, `${qualifier}${assignment}, `)),
  };
}

/** Undefined for a cursor that is not a time, such as an id. */
export function cursorAssignment({ dialect, cause }: Site, table: Table, name: string): string | undefined {
  const cursor = findColumn(dialect, table, name);
  if (!cursor || cursor.generated || shapeOf(cause.catalog, cursor.type).kind !== "timestamp") return undefined;
  return `${quoteIfNeeded(dialect, cursor.name)} = ${currentTime(dialect, cursor.type)}`;
}
