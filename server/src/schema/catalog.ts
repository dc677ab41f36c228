import { Map as ImmutableMap, Set as ImmutableSet } from "immutable";
import { DEFAULT_SCHEMAS, type DialectName } from "./dialect-name";
import type { Publication, Routine, Sequence, UserType } from "./objects";
import type { Column, QualifiedName, Table } from "./table";

/** One snapshot of a database's schema. Snapshots share what did not change. Maps of names use `keyOf`. */
export interface Catalog {
  readonly dialect: DialectName;
  /** The schemas that the files created, and the default one. */
  readonly schemas: ImmutableSet<string>;
  /** Changed only through `withTable` and `withoutTable`, which keep `lookup` true. */
  readonly tables: ImmutableMap<number, Table>;
  readonly lookup: TableLookup;
  readonly lastTableId: number;
  readonly types: ImmutableMap<string, UserType>;
  readonly sequences: ImmutableMap<string, Sequence>;
  /** Each name's overloads. */
  readonly routines: ImmutableMap<string, readonly Routine[]>;
  readonly publications: ImmutableMap<string, Publication>;
  /** Each extension's schema. */
  readonly extensions: ImmutableMap<string, string>;
  /** Bare names, with `*` for any text, of tables that a statement we cannot follow may have created. */
  readonly possibleTables: ImmutableSet<string>;
  /** Bare names of tables that may exist though the files do not keep them: the runner's own, and temporary ones. */
  readonly outsideTables: ImmutableSet<string>;
  /** The types and routines that the files have dropped or renamed. Any other that is missing may be the host's. */
  readonly removed: ImmutableSet<string>;
  /** The files have run `CREATE CAST` or `CREATE OPERATOR`, so the built-in rules for types may not hold. */
  readonly customTyping?: boolean;
  /** Something has named a table as a type. Until then, dropping or renaming one need not look for its users. */
  readonly rowTypesInUse?: boolean;
  /** What the files say of the MySQL or SQL Server database that they run in. */
  readonly database?: { readonly name?: string; readonly characterSet?: string; readonly collation?: string };
}

/** Table ids by key. Most keys have one table, which needs no set. */
type TableIndex = ImmutableMap<string, number | ImmutableSet<number>>;

/** Derived from the tables, so that no statement has to scan them all. */
interface TableLookup {
  readonly byName: ImmutableMap<string, number>;
  /** The tables that have an index or a constraint of a name. */
  readonly byMemberName: TableIndex;
  /** The tables that refer to a name: by a foreign key, as a view, or as a child. */
  readonly byDependency: TableIndex;
  readonly temporary: ImmutableSet<number>;
}

export function emptyCatalog(dialect: DialectName): Catalog {
  const schema = DEFAULT_SCHEMAS[dialect];
  return {
    dialect,
    schemas: ImmutableSet(schema === null ? [] : [schema]),
    tables: ImmutableMap(),
    lookup: {
      byName: ImmutableMap(),
      byMemberName: ImmutableMap(),
      byDependency: ImmutableMap(),
      temporary: ImmutableSet(),
    },
    lastTableId: 0,
    types: ImmutableMap(),
    sequences: ImmutableMap(),
    routines: ImmutableMap(),
    publications: ImmutableMap(),
    extensions: ImmutableMap(),
    possibleTables: ImmutableSet(),
    outsideTables: ImmutableSet(),
    removed: ImmutableSet(),
  };
}

export function keyOf(dialect: DialectName, { schema, name }: QualifiedName): string {
  const key = `${schema ?? ""}\0${name}`;
  return dialect === "sqlserver" ? key.toLowerCase() : key;
}

/** The form in which two names of columns, indexes or constraints are the same name. */
export function foldMemberName(dialect: DialectName, name: string): string {
  return dialect === "postgres" ? name : name.toLowerCase();
}

/** The name as a person would say it: with its schema only outside the default one. */
export function displayName(dialect: DialectName, { schema, name }: QualifiedName): string {
  return schema === null || schema === DEFAULT_SCHEMAS[dialect] ? name : `${schema}.${name}`;
}

export function findTable(catalog: Catalog, name: QualifiedName): Table | undefined {
  const id = catalog.lookup.byName.get(keyOf(catalog.dialect, name));
  return id === undefined ? undefined : catalog.tables.get(id);
}

export function findColumn(dialect: DialectName, table: Table, name: string): Column | undefined {
  const exact = table.columns.find((column) => column.name === name);
  if (exact !== undefined || dialect === "postgres") return exact;
  const folded = foldMemberName(dialect, name);
  return table.columns.find((column) => foldMemberName(dialect, column.name) === folded);
}

/** Every table and view, oldest first. */
export function allTables(catalog: Catalog): Table[] {
  return [...catalog.tables.values()].sort((a, b) => a.id - b.id);
}

/** The tables of `name.schema` that have an index or a constraint called `name.name`. */
export function tablesWithMember(catalog: Catalog, name: QualifiedName): Table[] {
  return tablesOf(catalog, catalog.lookup.byMemberName.get(memberKey(catalog.dialect, name.schema, name.name)));
}

/** The tables with a foreign key to `name`, the views that read it, and its children. */
export function dependentsOf(catalog: Catalog, name: QualifiedName): Table[] {
  return tablesOf(catalog, catalog.lookup.byDependency.get(keyOf(catalog.dialect, name)));
}

/** Adds the table, or replaces the one with its id. */
export function withTable(catalog: Catalog, table: Table): Catalog {
  return {
    ...catalog,
    tables: catalog.tables.set(table.id, table),
    lookup: reindex(catalog, table.id, catalog.tables.get(table.id), table),
    lastTableId: Math.max(catalog.lastTableId, table.id),
  };
}

export function withoutTable(catalog: Catalog, id: number): Catalog {
  return { ...catalog, tables: catalog.tables.remove(id), lookup: reindex(catalog, id, catalog.tables.get(id)) };
}

function tablesOf({ tables }: Catalog, ids: number | ImmutableSet<number> | undefined): Table[] {
  if (ids === undefined) return [];
  const sorted = typeof ids === "number" ? [ids] : ids.toArray().sort((a, b) => a - b);
  return sorted.map((id) => tables.get(id)).filter((table) => table !== undefined);
}

function withEntry(index: TableIndex, key: string, id: number): TableIndex {
  const ids = index.get(key) ?? id;
  return index.set(key, ids === id ? id : (typeof ids === "number" ? ImmutableSet([ids]) : ids).add(id));
}

function withoutEntry(index: TableIndex, key: string, id: number): TableIndex {
  const ids = index.get(key);
  if (typeof ids === "object") return index.set(key, ids.remove(id));
  return ids === id ? index.remove(key) : index;
}

function memberKey(dialect: DialectName, schema: string | null, name: string): string {
  return keyOf(dialect, { schema, name: foldMemberName(dialect, name) });
}

function reindex({ dialect, lookup }: Catalog, id: number, before?: Table, after?: Table): TableLookup {
  let { byName, byMemberName, byDependency } = lookup;
  const moved = before?.schema !== after?.schema;
  if (moved || before?.name !== after?.name) {
    if (before && byName.get(keyOf(dialect, before)) === id) byName = byName.remove(keyOf(dialect, before));
    if (after) byName = byName.set(keyOf(dialect, after), id);
  }
  if (moved || before?.constraints !== after?.constraints || before?.indexes !== after?.indexes) {
    const [had, has] = [memberNames(before), memberNames(after)];
    for (const name of moved ? had : without(had, has))
      byMemberName = withoutEntry(byMemberName, memberKey(dialect, before?.schema ?? null, name), id);
    for (const name of moved ? has : without(has, had))
      byMemberName = withEntry(byMemberName, memberKey(dialect, after?.schema ?? null, name), id);
  }
  if (
    before?.constraints !== after?.constraints ||
    before?.view !== after?.view ||
    before?.parents !== after?.parents
  ) {
    const [had, has] = [dependencyKeys(dialect, before), dependencyKeys(dialect, after)];
    for (const key of without(had, has)) byDependency = withoutEntry(byDependency, key, id);
    for (const key of without(has, had)) byDependency = withEntry(byDependency, key, id);
  }
  let { temporary } = lookup;
  if (before?.temporary !== after?.temporary) temporary = after?.temporary ? temporary.add(id) : temporary.remove(id);
  return { byName, byMemberName, byDependency, temporary };
}

function memberNames(table?: Table): ReadonlySet<string> {
  const names = new Set<string>();
  for (const { name } of table?.constraints ?? []) names.add(name);
  for (const { name } of table?.indexes ?? []) names.add(name);
  return names;
}

function dependencyKeys(dialect: DialectName, table?: Table): ReadonlySet<string> {
  const keys = new Set<string>();
  for (const parent of table?.parents ?? []) keys.add(keyOf(dialect, parent));
  for (const source of table?.view?.reads ?? []) keys.add(keyOf(dialect, source.table));
  for (const { references } of table?.constraints ?? []) if (references) keys.add(keyOf(dialect, references.table));
  return keys;
}

function without(items: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  return [...items].filter((item) => !others.has(item));
}
