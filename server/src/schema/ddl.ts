import { allTables, findTable, type Catalog } from "./catalog";
import { comment } from "./ddl/comment";
import { constraintDefinition, isSerial } from "./ddl/definitions";
import { createType, ownConstraints, tableStatements } from "./ddl/objects";
import { DEFAULT_SCHEMAS, type DialectName } from "./dialect-name";
import type { Sequence, UserType } from "./objects";
import { quoteIfNeeded, quoteShort } from "./quote";
import type { Constraint, QualifiedName, Table } from "./table";
import { userTypeOf } from "./type-shape";

/** A table or a view, with its indexes. */
export function tableDdl({ dialect }: Catalog, table: Table): string {
  const doubt = table.uncertain
    ? `${comment("Uncertain: a statement that cannot be followed may have changed it.")}\n`
    : "";
  return doubt + script(tableStatements(dialect, table));
}

/** The tables and views with what they rest on, in an order that runs. Routines and triggers are left out. */
export function catalogDdl(catalog: Catalog): string {
  const { dialect } = catalog;
  const blocks = [...schemaStatements(catalog), ...typeStatements(catalog), ...sequenceStatements(catalog)].map((sql) =>
    script([sql]),
  );
  const created = new Set<Table | undefined>();
  const laterKeys: string[] = [];
  for (const table of inCreationOrder(catalog)) {
    created.add(table);
    const later = ownConstraints(table).filter(({ references }) => {
      const target = references && findTable(catalog, references.table);
      // A key to its own table may rest on an index that follows the table.
      return target !== undefined && (!created.has(target) || (target === table && table.indexes.some(isUnique)));
    });
    const constraints = table.constraints.filter((constraint) => !later.includes(constraint));
    blocks.push(tableDdl(catalog, { ...table, constraints }));
    laterKeys.push(...later.map((constraint) => addConstraint(dialect, table, constraint)));
  }
  if (laterKeys.length > 0) blocks.push(script(laterKeys));
  return blocks.join(dialect === "sqlserver" ? "GO\n\n" : "\n");
}

function script(statements: readonly string[]): string {
  return statements.map((sql) => `${sql};\n`).join("");
}

function isUnique({ unique }: { readonly unique: boolean }): boolean {
  return unique;
}

function addConstraint(dialect: DialectName, table: Table, constraint: Constraint): string {
  return `ALTER TABLE ${quoteShort(dialect, table)} ADD ${constraintDefinition(dialect, constraint)}`;
}

function schemaStatements({ dialect, schemas, extensions }: Catalog): string[] {
  const own = [...schemas].filter((schema) => schema !== DEFAULT_SCHEMAS[dialect]).sort();
  const installed = [...extensions].sort(([a], [b]) => a.localeCompare(b));
  return [
    ...own.map((schema) => `CREATE SCHEMA ${quoteIfNeeded(dialect, schema)}`),
    ...installed.map(([name, schema]) => {
      const place = own.includes(schema) ? ` SCHEMA ${quoteIfNeeded(dialect, schema)}` : "";
      return `CREATE EXTENSION IF NOT EXISTS ${quoteIfNeeded(dialect, name)}${place}`;
    }),
  ];
}

function typeStatements(catalog: Catalog): string[] {
  const uses = ({ baseType, attributes = [] }: UserType): UserType[] =>
    [...(baseType === undefined ? [] : [baseType]), ...attributes.map(({ type }) => type)].flatMap(
      (type) => userTypeOf(catalog, type) ?? [],
    );
  return dependenciesFirst(byName(catalog.types.values()), uses).flatMap(
    (type) => createType(catalog.dialect, type) ?? [],
  );
}

function sequenceStatements(catalog: Catalog): string[] {
  const isImplied = ({ ownedBy }: Sequence): boolean => {
    const table = ownedBy && catalog.tables.get(ownedBy.tableId);
    const column = table?.columns.find(({ id }) => id === ownedBy?.columnId);
    return table !== undefined && column !== undefined && (column.identity !== undefined || isSerial(table, column));
  };
  return byName(catalog.sequences.values())
    .filter((sequence) => !isImplied(sequence))
    .map((sequence) => `CREATE SEQUENCE ${quoteShort(catalog.dialect, sequence)}`);
}

function inCreationOrder(catalog: Catalog): Table[] {
  const lasting = allTables(catalog).filter(({ temporary }) => !temporary);
  const uses = ({ parents = [], view }: Table): Table[] =>
    [...parents, ...(view?.reads.map(({ table }) => table) ?? [])].flatMap((name) => findTable(catalog, name) ?? []);
  return dependenciesFirst(lasting, uses);
}

function byName<T extends QualifiedName>(objects: Iterable<T>): T[] {
  return [...objects].sort((a, b) => (a.schema ?? "").localeCompare(b.schema ?? "") || a.name.localeCompare(b.name));
}

function dependenciesFirst<T>(items: readonly T[], uses: (item: T) => readonly T[]): T[] {
  const seen = new Set<T>();
  const order: T[] = [];
  const visit = (item: T): void => {
    if (seen.has(item)) return;
    seen.add(item);
    uses(item).forEach(visit);
    order.push(item);
  };
  items.forEach(visit);
  return order;
}
