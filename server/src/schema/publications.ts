// What PostgreSQL's publications send.
import { findTable, type Catalog } from "./catalog";
import type { Publication, PublishedTable } from "./objects";
import { isStored, type Column, type Table } from "./table";
import { memoize } from "../text/memo";

export interface Membership {
  readonly publication: Publication;
  /** Absent where the publication takes all tables, or the table's schema. */
  readonly entry?: PublishedTable;
}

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

/** Why the server refuses to update or delete the table's rows, if it does. Completes "the table …". */
export function replicationObstacle(
  table: Table,
  memberships: readonly Membership[],
  operations: readonly Publication["publish"][number][],
): string | undefined {
  // Which partitions a statement reaches rests on its conditions.
  if (!isStored(table) || table.partitionKey) return undefined;
  const publishing = memberships.filter(({ publication }) =>
    operations.some((each) => publication.publish.includes(each)),
  );
  if (publishing.length === 0) return undefined;
  const identity = replicaIdentityOf(table);
  if (identity.length === 0) return "has no primary key or other replica identity";
  const ids = table.columns.filter(({ name }) => identity.includes(name)).map(({ id }) => id);
  for (const { publication, entry: { columnIds, filterColumnIds = [] } = {} } of publishing) {
    if (columnIds && (table.replicaIdentity === "full" || ids.some((id) => !columnIds.includes(id))))
      return `has a column list in ${publication.name} that does not cover its replica identity`;
    if (filterColumnIds.some((id) => !ids.includes(id)))
      return `has a row filter in ${publication.name} that reads a column outside its replica identity`;
  }
  return undefined;
}
