// A catalog that arrives whole. Replaying on it needs the lookup that grows table by table; comparing does not.
import { Map as ImmutableMap } from "immutable";
import { keyOf, withTable, type Catalog } from "../../schema/catalog";
import type { QualifiedName, Table } from "../../schema/table";

/** `start` holds no tables. The lookup is built when something first asks for it. */
export function catalogWith(start: Catalog, tables: readonly Table[]): Catalog {
  let lookup: Catalog["lookup"] | undefined;
  return {
    ...start,
    tables: ImmutableMap(tables.map((table) => [table.id, table])),
    lastTableId: tables.reduce((last, { id }) => Math.max(last, id), 0),
    get lookup() {
      return (lookup ??= tables.reduce(withTable, start).lookup);
    },
  };
}

/** `findTable`, for looking up every table of one catalog in another. */
export function tableFinder({ dialect, tables }: Catalog): (name: QualifiedName) => Table | undefined {
  const byName = new Map<string, Table>();
  tables.forEach((table) => byName.set(keyOf(dialect, table), table));
  return (name) => byName.get(keyOf(dialect, name));
}
