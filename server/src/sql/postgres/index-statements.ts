// CREATE INDEX and ALTER INDEX.
import type { AlterTableCmd, AlterTableStmt, IndexStmt } from "libpg-query";
import { lookUpIndexOwner, readIndex, withIndex } from "./indexes";
import { passDown } from "./inheritance";
import { relationExists } from "./names";
import { nodeOf, relationName } from "./nodes";
import { refuse, shown } from "./refusals";
import { lookUpTable, requireKind } from "./relations";
import { resolveIndexOwner } from "./search-path";
import { requireNoTransaction } from "./session";
import type { Context } from "./source";

export function createIndex(context: Context, statement: IndexStmt): void {
  const { execution } = context;
  const { relation, idxname, concurrent, if_not_exists } = statement;
  if (concurrent) requireNoTransaction(execution, "CREATE INDEX CONCURRENTLY");
  const table = lookUpTable(context, relation);
  if (!table) return;
  requireKind(execution, table, "table", "materialized view");
  if (concurrent && table.partitionKey)
    refuse(
      execution,
      "feature_not_supported",
      `The partitioned table ${shown(table)} cannot be indexed concurrently.`,
      table,
    );
  execution.clause(context.source.whole, () => {
    const index = readIndex(context, table, statement);
    const isThere = if_not_exists && relationExists(execution.catalog, { schema: table.schema, name: idxname ?? "" });
    // The definition is checked even when the name is taken.
    const changed = withIndex(execution, table, index, isThere ? undefined : idxname);
    if (isThere) return;
    execution.putTable(changed);
    const added = changed.indexes.at(-1);
    if (added && table.partitionKey && relation?.inh) passDown(execution, changed, added);
  });
}

/** Of ALTER INDEX, only ATTACH PARTITION changes the catalog. */
export function alterIndex(
  context: Context,
  { relation, missing_ok }: AlterTableStmt,
  commands: readonly AlterTableCmd[],
): void {
  const { execution } = context;
  const name = relationName(nodeOf(commands[0]?.def, "PartitionCmd")?.name);
  const child = resolveIndexOwner(execution, name);
  if (!child) return;
  lookUpIndexOwner(context, relationName(relation), missing_ok);
  execution.putTable({
    ...child,
    indexes: child.indexes.map((index) =>
      index.name === name.name ? { ...index, parentIndex: relation?.relname } : index,
    ),
    constraints: child.constraints.map((key) => (key.name === name.name ? { ...key, inherited: true } : key)),
  });
}
