import type { AlterPublicationStmt, CreatePublicationStmt, Node, PublicationTable } from "libpg-query";
import type { Catalog } from "../../schema/catalog";
import type { Publication, PublishedTable } from "../../schema/objects";
import { membershipsOf, replicaIdentityOf, replicationObstacle } from "../../schema/publications";
import type { Column, Table } from "../../schema/table";
import type { Execution } from "../execution";
import { requireColumn } from "../tables";
import { readExpression } from "./expressions";
import { nodesOf, optionText, strings } from "./nodes";
import { refuse, shown } from "./refusals";
import { familyOf, lookUpTable } from "./relations";
import { currentSchema } from "./search-path";
import type { Context } from "./source";

const OPERATIONS = ["insert", "update", "delete", "truncate"] as const;
const EMPTY = {
  allTables: false,
  schemas: [],
  tables: [],
  publish: OPERATIONS,
  generatedColumns: false,
  viaPartitionRoot: false,
};

/** Creates, changes, renames or drops. */
export function replacePublication(
  execution: Execution,
  before: Publication | undefined,
  after: Publication | undefined,
): void {
  let { publications } = execution.catalog;
  if (after && after.name !== before?.name && publications.has(after.name) && !publications.get(after.name)?.uncertain)
    refuse(execution, "duplicate_object", `The publication ${after.name} already exists.`);
  if (before) publications = publications.remove(before.name);
  execution.update({ publications: after ? publications.set(after.name, after) : publications });
  execution.record({ kind: "changePublication", before, after });
}

export function createPublication(
  context: Context,
  { pubname: name = "", for_all_tables, pubobjects, options }: CreatePublicationStmt,
): void {
  const empty = withOptions(context.execution, { ...EMPTY, name, allTables: for_all_tables ?? false }, options);
  replacePublication(context.execution, undefined, withObjects(context, empty, pubobjects));
}

/** One that the files did not create is the host's: we know of it only what they add. */
export function alterPublication(
  context: Context,
  { pubname: name = "", action, pubobjects, options }: AlterPublicationStmt,
): void {
  const { execution } = context;
  const known = execution.catalog.publications.get(name);
  const before = known ?? { ...EMPTY, name, uncertain: true };
  if (!pubobjects) return replacePublication(execution, known, withOptions(execution, before, options));
  if (before.allTables && !before.uncertain)
    refuse(
      execution,
      "object_not_in_prerequisite_state",
      `${name} publishes all tables, so none can be added or dropped.`,
    );
  const start = action === "AP_SetObjects" ? { ...before, tables: [], schemas: [] } : before;
  replacePublication(
    execution,
    known,
    (action === "AP_DropObjects" ? withoutObjects : withObjects)(context, start, pubobjects),
  );
}

function withOptions(
  execution: Execution,
  publication: Publication,
  options: readonly Node[] | undefined,
): Publication {
  const isOn = (name: string): boolean | undefined => {
    const value = optionText(options, name);
    return value === undefined ? undefined : !/^(?:false|off|0|none)$/i.test(value);
  };
  const listed = optionText(options, "publish")
    ?.toLowerCase()
    .split(/[\s,"]+/)
    .filter(Boolean);
  const stray = listed?.find((word) => !OPERATIONS.some((operation) => operation === word));
  if (stray !== undefined) refuse(execution, "syntax_error", `A publication cannot publish ${stray}.`);
  return {
    ...publication,
    publish: listed ? OPERATIONS.filter((operation) => listed.includes(operation)) : publication.publish,
    generatedColumns: isOn("publish_generated_columns") ?? publication.generatedColumns,
    viaPartitionRoot: isOn("publish_via_partition_root") ?? publication.viaPartitionRoot,
  };
}

function schemasIn({ execution }: Context, objects: readonly Node[] | undefined): string[] {
  const specs = nodesOf(objects, "PublicationObjSpec").filter(({ pubtable }) => !pubtable);
  return [...new Set(specs.flatMap(({ name }) => name ?? currentSchema(execution) ?? []))];
}

/** Without ONLY a table brings its children; a partitioned one stands for its partitions. */
function tablesIn(
  context: Context,
  objects: readonly Node[] | undefined,
): { table: Table; written: PublicationTable }[] {
  return nodesOf(objects, "PublicationObjSpec").flatMap(({ pubtable: written }) => {
    const named = written && lookUpTable(context, written.relation);
    if (!named) return [];
    const tables = written.relation?.inh && !named.partitionKey ? familyOf(context.execution.catalog, named) : [named];
    return tables.map((table) => ({ table, written }));
  });
}

function withObjects(context: Context, publication: Publication, objects: readonly Node[] | undefined): Publication {
  const { execution } = context;
  const refuseTwice = (what: string, table?: Table): void => {
    if (!publication.uncertain)
      refuse(execution, "duplicate_object", `${what} is already in the publication ${publication.name}.`, table);
  };
  const tables = new Map(publication.tables.map((published) => [published.tableId, published]));
  for (const { table, written } of tablesIn(context, objects)) {
    const published = readPublishedTable(context, publication, table, written);
    const earlier = tables.get(table.id);
    // One statement may repeat a table, as long as it is plain both times.
    if (
      earlier &&
      (publication.tables.includes(earlier) ||
        [earlier, published].some((each) => each.columnIds ?? each.filterColumnIds))
    )
      refuseTwice(shown(table), table);
    tables.set(table.id, published);
  }
  const added = schemasIn(context, objects);
  for (const schema of added) if (publication.schemas.includes(schema)) refuseTwice(`The schema ${schema}`);
  const changed = {
    ...publication,
    tables: [...tables.values()],
    schemas: [...new Set([...publication.schemas, ...added])],
  };
  if (changed.schemas.length > 0 && changed.tables.some(({ columnIds }) => columnIds))
    refuse(
      execution,
      "invalid_parameter_value",
      `${publication.name} cannot have both a column list and whole schemas.`,
    );
  return changed;
}

function readPublishedTable(
  context: Context,
  publication: Publication,
  table: Table,
  { relation, columns, whereClause }: PublicationTable,
): PublishedTable {
  const { execution, source } = context;
  if (table.kind !== "table" || table.temporary || table.unlogged)
    refuse(
      execution,
      "invalid_parameter_value",
      `${shown(table)} cannot be published: only lasting, logged tables can.`,
      table,
    );
  const idOf = (name: string): number =>
    requireColumn(execution, table, source.nameIn(name, source.after(relation))).id;
  const columnIds = columns && strings(columns).map(idOf);
  const filterColumnIds = whereClause && readExpression(context, whereClause, source.whole, table).columns?.map(idOf);
  if (columnIds && new Set(columnIds).size < columnIds.length)
    refuse(execution, "duplicate_object", `The column list of ${shown(table)} repeats a column.`, table);
  if ((columns ?? whereClause) && table.partitionKey && !publication.viaPartitionRoot)
    refuse(
      execution,
      "invalid_parameter_value",
      `A column list or a filter on the partitioned table ${shown(table)} needs publish_via_partition_root.`,
      table,
    );
  return { tableId: table.id, ...(columnIds && { columnIds }), ...(filterColumnIds && { filterColumnIds }) };
}

function withoutObjects(context: Context, publication: Publication, objects: readonly Node[] | undefined): Publication {
  const refuseAbsent = (what: string, table?: Table): void => {
    if (!publication.uncertain)
      refuse(context.execution, "undefined_object", `${what} is not in the publication ${publication.name}.`, table);
  };
  const [tables, schemas] = [tablesIn(context, objects).map(({ table }) => table), schemasIn(context, objects)];
  for (const table of tables)
    if (!publication.tables.some(({ tableId }) => tableId === table.id)) refuseAbsent(shown(table), table);
  for (const schema of schemas) if (!publication.schemas.includes(schema)) refuseAbsent(`The schema ${schema}`);
  return {
    ...publication,
    tables: publication.tables.filter(({ tableId }) => !tables.some(({ id }) => id === tableId)),
    schemas: publication.schemas.filter((schema) => !schemas.includes(schema)),
  };
}

/** The publications whose column list or filter names the column. */
export function publicationsListing({ publications }: Catalog, table: Table, column: Column): Publication[] {
  const lists = ({ tableId, columnIds = [], filterColumnIds = [] }: PublishedTable): boolean =>
    tableId === table.id && [...columnIds, ...filterColumnIds].includes(column.id);
  return [...publications.values()].filter(({ tables }) => tables.some(lists));
}

export function unpublish(
  execution: Execution,
  table: Table,
  from = [...execution.catalog.publications.values()],
): void {
  for (const publication of from) {
    const tables = publication.tables.filter(({ tableId }) => tableId !== table.id);
    if (tables.length < publication.tables.length)
      replacePublication(execution, publication, { ...publication, tables });
  }
}

/** The server refuses to change rows that a subscriber could not find, even when there are none. */
export function requireReplicable(execution: Execution, table: Table, operation: "update" | "delete"): void {
  const { catalog } = execution;
  const certain = [...catalog.publications.values()].filter(({ uncertain }) => !uncertain);
  const obstacle = replicationObstacle(table, membershipsOf(certain, table, catalog), [operation]);
  if (obstacle === undefined) return;
  const condition =
    replicaIdentityOf(table).length === 0 ? "object_not_in_prerequisite_state" : "invalid_column_reference";
  refuse(execution, condition, `Cannot ${operation} rows of ${shown(table)}: it is published, and ${obstacle}.`, table);
}
