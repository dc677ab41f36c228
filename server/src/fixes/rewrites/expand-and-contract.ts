import { alterTable } from "../../schema/ddl/column-changes";
import { comment, oneLine } from "../../schema/ddl/comment";
import { columnType } from "../../schema/ddl/definitions";
import { quoteIfNeeded, quoteShort } from "../../schema/quote";
import type { Column } from "../../schema/table";
import type { TextEdit } from "../../text/edit";
import { cursorAssignment } from "./move-cursor";
import { afterStatement, deferred, freshColumnName, inFile, tokensAt, type Rewrite, type Site } from "./site";

/** Adds a column and fills it, in place of a rename or a change of type. The old one is left for a later migration. */
export function expandAndContract(site: Site, cursor: string | undefined): Rewrite | undefined {
  const { dialect, cause } = site;
  const { change } = cause;
  if ((change.kind !== "renameColumn" && change.kind !== "retypeColumn") || change.column.generated) return undefined;
  const { table } = change;
  // One clause may both rename and retype.
  const states = (site.steps[0]?.changes ?? [])
    .filter(({ place }) => place.start === cause.place.start)
    .flatMap(({ change: other }) =>
      "column" in other && "before" in other && other.table.id === table.id ? other : [],
    );
  const [{ before } = change, { column } = change] = [states[0], states.at(-1)];
  const name = column.name === before.name ? freshColumnName(site, table, column.name) : column.name;
  const quoted = quoteIfNeeded(dialect, name);
  const addition = `${dialect === "sqlserver" ? "ADD" : "ADD COLUMN"} ${quoted} ${columnType(dialect, table, column)}`;
  const moved = cursor === undefined ? undefined : cursorAssignment(site, table, cursor);
  const assignments = [`${quoted} = ${convertedValue(site, before, column)}`, ...(moved === undefined ? [] : [moved])];
  const backfill = `UPDATE ${quoteShort(dialect, table)} SET ${assignments.join(", ")}`;
  const reminder = `In a later migration, once nothing reads ${before.name}: move its constraints and default to ${name}, and drop it.`;
  const edits = (): TextEdit[] => {
    const { start, end } = isWholeStatement(site) ? cause.statement : cause.place;
    const text = isWholeStatement(site) ? alterTable(dialect, table, addition) : addition;
    const following = afterStatement(site, comment(oneLine(reminder)), deferred(dialect, backfill));
    return end === following.start ? [{ start, end, text: text + following.text }] : [{ start, end, text }, following];
  };
  return { title: `Add ${name} and fill it; drop ${before.name} later`, edits: () => inFile(site, ...edits()) };
}

/** Whether the clause is its statement's only one. Otherwise it is one action of an `ALTER TABLE`. */
function isWholeStatement(site: Site): boolean {
  return (
    site.dialect === "sqlserver" ||
    !tokensAt(site, site.cause.statement).some(({ key, depth }) => key === "," && depth === 0)
  );
}

/** As the statement would have converted it: by its `USING`, or else as an assignment does. */
function convertedValue(site: Site, before: Column, column: Column): string {
  const { dialect, cause, text } = site;
  const old = quoteIfNeeded(dialect, before.name);
  if (dialect !== "postgres" || before.type === column.type) return old;
  const tokens = tokensAt(site, cause.place);
  const using = tokens.find(({ key, depth }) => key === "USING" && depth === 0);
  return using ? text.slice(using.end, tokens.at(-1)?.end).trim() : old;
}
