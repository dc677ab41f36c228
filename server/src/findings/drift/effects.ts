import type { History, Step } from "../../history/history";
import type { Consequence } from "../../pipelines/consequence";
import type { Catalog } from "../../schema/catalog";
import { groupBy } from "../../text/group";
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
export function consequenceFinder(all: readonly Consequence[]): (difference: Difference) => Consequence[] {
  const [byCause, byTable] = [groupBy(all, ({ cause }) => cause?.change), groupBy(all, ({ table }) => table)];
  return ({ changes, table, column, member }) => {
    const name = (column?.live ?? column?.expected)?.name;
    const isWhole = changes.some(({ kind }) => kind === "createTable" || kind === "dropTable");
    const named =
      table && !member ? (byTable.get(table.name) ?? []).filter((other) => isWhole || other.column === name) : [];
    return [...new Set([...changes.flatMap((change) => byCause.get(change) ?? []), ...named])];
  };
}
