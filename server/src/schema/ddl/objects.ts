// Whole objects, each as the statements that create it.
import { isMysqlFamily, type DialectName } from "../dialect-name";
import type { UserType } from "../objects";
import { quoteIfNeeded, quoteShort, quoteText } from "../quote";
import type { Constraint, Index, Table } from "../table";
import { columnDefinition, constraintDefinition, createIndex, inlineIndex, nameList, words } from "./definitions";

export function createTable(dialect: DialectName, table: Table, ifAbsent = false): string {
  const [parent] = table.parents ?? [];
  const lines = [
    ...table.columns
      .filter(({ inherited }) => !table.partition && inherited?.local !== false)
      .map((column) => columnDefinition(dialect, table, column)),
    ...ownConstraints(table).flatMap((constraint) => constraintDefinition(dialect, constraint) ?? []),
    ...(isMysqlFamily(dialect) ? ownIndexes(table).map((index) => inlineIndex(dialect, index)) : []),
  ];
  const isPartition = table.partition === true && parent !== undefined;
  return words(
    "CREATE",
    table.unlogged && "UNLOGGED",
    "TABLE",
    ifAbsent && "IF NOT EXISTS",
    quoteShort(dialect, table),
    isPartition && `PARTITION OF ${quoteShort(dialect, parent)}`,
    lines.length > 0 ? `(\n  ${lines.join(",\n  ")}\n)` : !isPartition && "()",
    isPartition ? table.partitionBound : inheritance(dialect, table),
    dialect === "postgres" && partitioning(table),
    table.engine !== undefined && `ENGINE = ${table.engine}`,
    table.characterSet !== undefined && `CHARACTER SET ${table.characterSet}`,
    table.collation !== undefined && `COLLATE ${table.collation}`,
  );
}

function inheritance(dialect: DialectName, { parents = [] }: Table): string | undefined {
  if (parents.length === 0) return undefined;
  return `INHERITS (${parents.map((parent) => quoteShort(dialect, parent)).join(", ")})`;
}

function partitioning({ partitionKey }: Table): string | undefined {
  if (!partitionKey) return undefined;
  const { strategy, columns, sql } = partitionKey;
  return `PARTITION BY ${strategy.toUpperCase()} ${sql === undefined ? nameList("postgres", columns) : `(${sql})`}`;
}

export function ownConstraints({ constraints }: Table): Constraint[] {
  return constraints.filter(({ inherited }) => !inherited);
}

function ownIndexes({ indexes }: Table): Index[] {
  return indexes.filter(({ parentIndex }) => parentIndex === undefined);
}

/** The indexes that `createTable` leaves out. */
export function separateIndexes(dialect: DialectName, table: Table): Index[] {
  return isMysqlFamily(dialect) ? [] : ownIndexes(table);
}

export function replicaIdentity(table: Table): string {
  const { replicaIdentity: identity = "default" } = table;
  const value =
    typeof identity === "string" ? identity.toUpperCase() : `USING INDEX ${quoteIfNeeded("postgres", identity.index)}`;
  return `ALTER TABLE ${quoteShort("postgres", table)} REPLICA IDENTITY ${value}`;
}

export function tableStatements(dialect: DialectName, table: Table): string[] {
  return [
    table.view
      ? `CREATE ${table.kind.toUpperCase()} ${quoteShort(dialect, table)} AS\n${table.view.sql.trim().replace(/;$/, "")}`
      : createTable(dialect, table),
    ...separateIndexes(dialect, table).map((index) => createIndex(dialect, table, index)),
    ...(table.replicaIdentity === undefined ? [] : [replicaIdentity(table)]),
  ];
}

/** Undefined for a type of which the catalog holds only the name. */
export function createType(dialect: DialectName, type: UserType): string | undefined {
  const name = quoteShort(dialect, type);
  const { kind, labels = [], attributes = [], baseType, notNull } = type;
  if (kind === "enum")
    return `CREATE TYPE ${name} AS ENUM (${labels.map((label) => quoteText(dialect, label)).join(", ")})`;
  if (kind === "composite" && dialect === "postgres") {
    const list = attributes.map((attribute) => `${quoteIfNeeded(dialect, attribute.name)} ${attribute.type}`);
    return `CREATE TYPE ${name} AS (${list.join(", ")})`;
  }
  if (kind !== "domain" || baseType === undefined) return undefined;
  const head = dialect === "sqlserver" ? `CREATE TYPE ${name} FROM` : `CREATE DOMAIN ${name} AS`;
  return words(head, baseType, notNull && "NOT NULL", type.default && `DEFAULT ${type.default.sql}`);
}
