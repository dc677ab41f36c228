// What PostgreSQL's publications send.
import { findTable, type Catalog } from "../../schema/catalog";
import type { Publication, PublishedTable } from "../../schema/objects";
import type { Column, Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { memoize } from "../../text/memo";

export interface Membership {
  readonly publication: Publication;
  /** Absent where the publication takes all tables, or the table's schema. */
  readonly entry?: PublishedTable;
}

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

const entriesOf = memoize(({ tables }: Publication) => new Map(tables.map((entry) => [entry.tableId, entry])));

/** The table, then the partitioned tables that it is part of. */
function lineage(table: Table, catalog: Catalog): Table[] {
  const parent = table.partition && table.parents?.[0] ? findTable(catalog, table.parents[0]) : undefined;
  return parent ? [table, ...lineage(parent, catalog)] : [table];
}

export function membershipsOf(publications: readonly Publication[], table: Table, catalog: Catalog): Membership[] {
  if (table.unlogged) return [];
  const tables = lineage(table, catalog);
  return publications.flatMap((publication) => {
    const takes = ({ id, schema }: Table): boolean =>
      publication.allTables || publication.schemas.includes(schema ?? "") || entriesOf(publication).has(id);
    return tables.some(takes) ? { publication, entry: entriesOf(publication).get(table.id) } : [];
  });
}

export function sendsColumn({ publication, entry }: Membership, { id, generated }: Column): boolean {
  return (
    entry?.columnIds?.includes(id) ?? (generated === undefined || (generated.stored && publication.generatedColumns))
  );
}

/** The tables that a change to a publication may add, remove or show otherwise. */
export function tablesTouchedBy({ change, catalog }: PlacedChange): Iterable<number> {
  if (change.kind !== "changePublication") return [];
  const versions = [change.before, change.after].filter((publication) => publication !== undefined);
  if (versions.some(({ allTables, schemas }) => allTables || schemas.length > 0)) return catalog.tables.keys();
  return new Set(versions.flatMap(({ tables }) => tables.map(({ tableId }) => tableId)));
}

/** The columns whose old values an update or a delete carries. */
export function replicaIdentityOf(table: Table): readonly string[] {
  const { replicaIdentity: identity, constraints, indexes } = table;
  if (identity === "full") return table.columns.map(({ name }) => name);
  if (identity === "nothing") return [];
  if (identity === undefined)
    return constraints.find(({ kind, deferrable }) => kind === "primary key" && !deferrable)?.columns ?? [];
  const index = indexes.find(({ name }) => name === identity.index);
  const constraint = constraints.find(({ name }) => name === identity.index);
  return index?.parts.flatMap(({ column }) => column ?? []) ?? constraint?.columns ?? [];
}
