import type { Publication } from "../../schema/objects";
import type { PlacedChange } from "../../sql/execution";

/** Stands for a publication that was made outside the migrations. */
export const ASSUMED_PUBLICATION: Publication = {
  name: "",
  allTables: true,
  schemas: [],
  tables: [],
  publish: ["insert", "update", "delete", "truncate"],
  generatedColumns: false,
  viaPartitionRoot: true,
};

/** The tables that a change to a publication may add, remove or show otherwise. */
export function tablesTouchedBy({ change, catalog }: PlacedChange): Iterable<number> {
  if (change.kind !== "changePublication") return [];
  const versions = [change.before, change.after].filter((publication) => publication !== undefined);
  if (versions.some(({ allTables, schemas }) => allTables || schemas.length > 0)) return catalog.tables.keys();
  return new Set(versions.flatMap(({ tables }) => tables.map(({ tableId }) => tableId)));
}
