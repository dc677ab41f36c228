import type { PreviewComparison, PreviewTable } from "../../../../shared/preview";
import type { Step } from "../../history/history";
import type { DestinationColumn, DestinationTable } from "../../pipelines/destination";
import type { Prediction } from "../../pipelines/tool";
import { memoize } from "../../text/memo";

const MOST_COLUMNS = 6;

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
  const sides = [...before, ...after].map(({ columns }) => new Set(columns.map(signature)));
  const differs = (column: DestinationColumn): boolean => !sides.every((side) => side.has(signature(column)));
  const draw = (table: DestinationTable): PreviewTable => {
    const shown = table.columns.filter((column, at) => at === 0 || differs(column) || before.length === 0);
    return {
      name: table.name,
      frozen: table.state === "frozen",
      hasOldRows: table.oldRows === "kept",
      columns: shown.slice(0, MOST_COLUMNS).map((column) => {
        const { name, type, oldRows, newRows } = column;
        return { name, type, oldRows, newRows, changed: differs(column) };
      }),
      omittedColumns: table.columns.length - Math.min(shown.length, MOST_COLUMNS),
    };
  };
  return [{ before: before.map(draw), after: after.map(draw) }];
}

function signature({ name, type, oldRows, newRows }: DestinationColumn): string {
  return [name, type, oldRows, newRows].join("\0");
}
