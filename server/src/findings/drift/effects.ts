import type { History, Step } from "../../history/history";
import type { Consequence } from "../../pipelines/consequence";
import type { Catalog } from "../../schema/catalog";
import type { Place } from "../../text/place";
import type { Comparison } from "./compare";
import type { Difference } from "./compare-table";

/** A history whose one pending migration is the drift, so that a tool's model can say what the drift does. */
export function driftAsHistory(
  initial: Catalog,
  applied: readonly Step[],
  { expected, actual, differences }: Comparison,
  place: Place,
): History {
  const changes = differences.flatMap((difference) =>
    difference.changes.map((change) => ({ change, place, statement: place, nested: false, catalog: actual })),
  );
  const migration = { id: "drift", file: place.file, version: "", kind: "versioned" } as const;
  return { initial, applied, pending: [{ migration, before: expected, after: actual, changes, refused: [] }] };
}

/** A consequence that names no cause, as when a job is judged against the whole schema, is matched by its names. */
export function consequencesOf(
  { changes, table, column, member }: Difference,
  all: readonly Consequence[],
): Consequence[] {
  const name = (column?.live ?? column?.expected)?.name;
  const isWhole = changes.some(({ kind }) => kind === "createTable" || kind === "dropTable");
  return all.filter((consequence) => {
    if (consequence.cause && changes.includes(consequence.cause.change)) return true;
    if (consequence.table !== table?.name || member) return false;
    return isWhole || consequence.column === name;
  });
}
