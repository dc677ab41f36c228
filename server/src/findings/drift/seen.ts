import type { Server } from "../../history/statement";
import { displayName, emptyCatalog, type Catalog } from "../../schema/catalog";
import type { QualifiedName } from "../../schema/table";
import { Execution, stateOf } from "../../sql/execution";
import { renameColumn, renameTable } from "../../sql/tables";
import { startOfFile } from "../../text/place";
import { compareCatalogs } from "./compare";
import { changeSentence, describe } from "./describe";
import type { Observation } from "./observation";

/** A change between two readings of one database. Plain data, so that it can be stored. */
export interface SeenChange {
  /** When it was noticed, in ISO 8601. */
  readonly at: string;
  /** "Added column orders.note (text)" */
  readonly text: string;
  readonly table?: QualifiedName;
  readonly column?: string;
}

type Untimed = Omit<SeenChange, "at">;

export function changesBetween(
  server: Server,
  before: Catalog,
  after: Observation,
  isIgnored: (table: QualifiedName) => boolean,
  at: Date,
): SeenChange[] {
  const { dialect } = before;
  const { catalog, renames } =
    dialect === "postgres" ? followRenames(server, before, after.catalog) : { catalog: before, renames: [] };
  const { differences } = compareCatalogs(
    catalog,
    { catalog: after.catalog },
    { initial: emptyCatalog(dialect), isIgnored, later: after.catalog },
  );
  const others = differences.map((difference): Untimed => {
    const { table, column } = difference;
    return {
      text: changeSentence(describe(dialect, difference)),
      table: table && { schema: table.schema, name: table.name },
      column: (column?.live ?? column?.expected)?.name,
    };
  });
  return [...renames.filter(({ table }) => table && !isIgnored(table)), ...others].map((change) => ({
    at: at.toISOString(),
    ...change,
  }));
}

/** PostgreSQL's ids survive a rename. On MySQL, one reads as a drop and an addition. */
function followRenames(
  { dialect, options }: Server,
  before: Catalog,
  after: Catalog,
): { catalog: Catalog; renames: Untimed[] } {
  const nowhere = startOfFile("");
  const execution = new Execution(dialect, options, stateOf(before), nowhere, () => nowhere);
  const renames: Untimed[] = [];
  for (const { id, schema, name, columns } of after.tables.values()) {
    const [old, table] = [execution.catalog.tables.get(id), { schema, name }];
    if (!old) continue;
    const shown = displayName(before.dialect, table);
    if (old.name !== name || old.schema !== schema) {
      renameTable(execution, old, table);
      renames.push({ text: `Renamed ${old.kind} ${displayName(before.dialect, old)} to ${shown}`, table });
    }
    for (const column of columns) {
      const [from, current] = [
        old.columns.find((other) => other.id === column.id)?.name,
        execution.catalog.tables.get(id),
      ];
      if (
        from === undefined ||
        from === column.name ||
        !current ||
        current.columns.some((other) => other.name === column.name)
      )
        continue;
      renameColumn(execution, current, from, column.name);
      renames.push({ text: `Renamed column ${shown}.${from} to ${column.name}`, table, column: column.name });
    }
  }
  return { catalog: execution.catalog, renames };
}
