// Statements on tables and views as wholes: creating, dropping and emptying them.
import { findTable } from "../../schema/catalog";
import type { Table } from "../../schema/table";
import { Draft } from "../ddl/draft";
import { lookUpTable, nameToCreate, requireTable, tableToChange, type DottedName } from "../ddl/lookup";
import { dottedName } from "../ddl/names";
import { isFullyKnown, readQuery, shapeOf } from "../ddl/query-shape";
import { parseNameList, requireNoChildren } from "../ddl/references";
import { renumbered } from "../ddl/refusals";
import { putView } from "../ddl/views";
import type { Statement } from "../dialect";
import type { Execution } from "../execution";
import { Cursor } from "../syntax/cursor";
import { newTable, withNewColumn } from "../tables";
import { addElements, requireFreeObjectName } from "./define";
import { parseElement, skipStorage } from "./element-syntax";
import { refuse, serverError } from "./errors";
import { queryTyping } from "./expression-types";

/** Undefined in another database. */
function blankTable(execution: Execution, written: DottedName): Table | undefined {
  const name = nameToCreate(execution, written);
  if (!name) return undefined;
  const temporary = name.name.startsWith("#") || undefined;
  const old = findTable(execution.catalog, name);
  // A temporary table goes with the procedure or the connection that made it.
  if (old && temporary) execution.dropTable(old);
  requireFreeObjectName(execution, name);
  return { ...newTable(execution.catalog, name), temporary };
}

/** What follows CREATE TABLE. */
export function parseCreateTable(cursor: Cursor): Statement {
  const name = dottedName(cursor);
  // The list may end with a comma.
  const list = (): ReturnType<typeof parseElement> =>
    cursor.list(() => (cursor.at(")") && cursor.previous().key === "," ? [] : parseElement(cursor))).flat();
  const elements = cursor.at("AS") ? [] : cursor.parenthesized(list);
  const special = cursor.accept("AS") ? cursor.expectAny("NODE", "EDGE", "FILETABLE") : undefined;
  const options = skipStorage(cursor);
  cursor.expectEnd();
  return (execution) => {
    const blank = blankTable(execution, name);
    if (!blank) return;
    const draft = new Draft(execution, blank);
    addElements(draft, elements);
    execution.putTable(draft.table);
    if (special) execution.doubt(draft.table, `the server adds columns of its own to a table made AS ${special}`);
    noteHistoryTable(execution, options);
  };
}

/** The server makes a temporal table's history table, and keeps its columns in step. */
export function noteHistoryTable(execution: Execution, options: string): void {
  const option = /\bhistory_table\s*=/i.exec(options);
  if (!option) return;
  const cursor = new Cursor("sqlserver", options, option.index + option[0].length);
  const name = cursor.attempt(() => cursor.qualifiedName());
  const table = name && lookUpTable(execution, name);
  const reason = "the server maintains a history table";
  if (table) execution.doubt(table, reason);
  else if (name) execution.doubtNewTables(name.name, reason);
}

/** A SELECT, at its INTO. */
export function parseSelectInto(cursor: Cursor): Statement {
  const { start } = cursor.next();
  const name = dottedName(cursor);
  skipStorage(cursor);
  const { end } = cursor.previous();
  const { text } = cursor;
  const query = readQuery(new Cursor("sqlserver", text.slice(0, start) + " ".repeat(end - start) + text.slice(end)));
  return (execution) => {
    const shape = shapeOf(execution, query, queryTyping);
    let table = blankTable(execution, name);
    if (!table) return;
    // An identity is copied only from a query of one table.
    const isPlain = shape.reads.length === 1 && query.tree?.kind === "select" && !query.tree.groupBy;
    for (const { name: column, type, nullable, collation, identity } of shape.columns ?? [])
      table = withNewColumn(table, {
        name: column,
        type,
        nullable,
        collation,
        identity: isPlain ? identity : undefined,
      });
    const isKnown = isFullyKnown(shape);
    execution.putTable(isKnown || !table.temporary ? table : { ...table, uncertain: true });
    execution.record({ kind: "insertRows", table });
    if (!isKnown) execution.doubt(table, "the types of its columns come from a query");
  };
}

/** What follows VIEW. */
export function parseView(cursor: Cursor, replaces: boolean): Statement {
  const written = dottedName(cursor, "the name of the view");
  const columnNames = cursor.at("(") ? parseNameList(cursor) : [];
  cursor.skipTo("AS");
  cursor.expect("AS");
  const query = readQuery(cursor, ["WITH"]);
  const definition = { sql: cursor.slice(query.span), query, columnNames, typing: queryTyping };
  return (execution) => {
    const name = nameToCreate(execution, written);
    if (!name) return;
    const old = findTable(execution.catalog, name);
    if (!replaces || old?.kind !== "view") requireFreeObjectName(execution, name);
    putView(execution, name, definition, old);
  };
}

/** What follows DROP TABLE or DROP VIEW. The server drops them in the order given. */
export function parseDropTables(cursor: Cursor, kind: "table" | "view"): Statement {
  const ifExists = cursor.accept("IF", "EXISTS");
  const names = cursor.list(() => dottedName(cursor));
  const whole = cursor.spanFrom(0);
  cursor.expectEnd();
  return (execution) => {
    for (const name of names)
      execution.clause(names.length > 1 ? name.span : whole, () => {
        const table = renumbered(serverError("noTableToDrop"), () => tableToChange(execution, name, ifExists));
        if (!table) return;
        if (table.kind !== kind)
          refuse(execution, "wrongKind", `${table.name} is a ${table.kind}, not a ${kind}.`, { table });
        requireNoChildren(execution, serverError("dropsParent"), table, "dropped");
        execution.dropTable(table);
      });
  };
}

/** What follows TRUNCATE. */
export function parseTruncate(cursor: Cursor): Statement {
  cursor.expect("TABLE");
  const name = dottedName(cursor);
  return (execution) => {
    const table = requireTable(execution, name);
    if (!table) return;
    requireNoChildren(execution, serverError("truncatesParent"), table, "truncated");
    execution.record({ kind: "truncate", table });
  };
}
