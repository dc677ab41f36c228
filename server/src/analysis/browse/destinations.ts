import type { PreviewComparison, PreviewTable } from "../../../../shared/preview";
import type { Step } from "../../history/history";
import type { DestinationColumn, DestinationTable } from "../../pipelines/destination";
import type { Prediction } from "../../pipelines/tool";
import { memoize } from "../../text/memo";

/** How many columns stand for a table that changes as a whole. */
const CONTEXT_COLUMNS = 3;

export const destinationAfter = memoize((prediction: Prediction) => prediction.after());

export function tableState({ state, oldRows }: DestinationTable): string {
  return state === "frozen" ? "frozen" : oldRows === "absent" ? "no old rows" : "live";
}

export function columnState({ oldRows, newRows }: DestinationColumn, table: DestinationTable): string {
  if (table.state === "frozen" || (newRows === "null" && oldRows === "values")) return "frozen";
  if (newRows === "null") return "always empty";
  return oldRows === "null" && table.oldRows === "kept" ? "empty for old rows" : "live";
}

/** The destination of each source table that a pending migration touches, where it will differ. */
export function compareDestinations(step: Step, prediction: Prediction): PreviewComparison[] {
  const touched = step.changes.flatMap(({ change }) => ("table" in change && change.table ? change.table : []));
  const [ids, names] = [new Set(touched.map(({ id }) => id)), new Set(touched.map(({ name }) => name))];
  // A name that is used again reaches the destination of the table that had it.
  const isTouched = ({ source }: DestinationTable): boolean => ids.has(source.id) || names.has(source.name);
  const [before, after] = [prediction.before().filter(isTouched), destinationAfter(prediction).filter(isTouched)];
  return [...new Set([...before, ...after].map(({ source }) => source.id))].flatMap((id) => {
    const filledBy = ({ source }: DestinationTable): boolean => source.id === id;
    return compare(before.filter(filledBy), after.filter(filledBy));
  });
}

function compare(before: readonly DestinationTable[], after: readonly DestinationTable[]): PreviewComparison[] {
  const shapes = (tables: readonly DestinationTable[]): string =>
    JSON.stringify(tables.map((table) => [table.name, tableState(table), table.columns.map(signature)]));
  if (shapes(before) === shapes(after)) return [];
  // Where the rows move between whole tables, each column's NULLs follow from that and are no news.
  const isWhole = after.some((table) => tableState(table) !== "live");
  const print = isWhole ? ({ name, type }: DestinationColumn) => `${name}\0${type}` : signature;
  const sides = [...before, ...after].map(({ columns }) => new Set(columns.map(print)));
  const differs = (column: DestinationColumn): boolean =>
    column.source !== undefined && !sides.every((side) => side.has(print(column)));
  const context = sides.length > 1 && !isWhole ? 1 : CONTEXT_COLUMNS;
  const draw = (table: DestinationTable): PreviewTable => {
    const shown = table.columns.filter((column, at) => at < context || differs(column));
    return {
      name: table.name,
      frozen: table.state === "frozen",
      hasOldRows: table.oldRows === "kept",
      columns: shown.map((column) => {
        const { name, type, oldRows, newRows } = column;
        return { name, type, oldRows, newRows, changed: differs(column) };
      }),
      omittedColumns: table.columns.length - shown.length,
    };
  };
  return [{ before: before.map(draw), after: after.map(draw) }];
}

function signature({ name, type, oldRows, newRows }: DestinationColumn): string {
  return [name, type, oldRows, newRows].join("\0");
}
