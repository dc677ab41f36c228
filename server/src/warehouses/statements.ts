import type { QualifiedName } from "../schema/table";
import type { TypeShape } from "../schema/type-shape";

/** A table's stored name, and the same as SQL. */
export interface TableRef extends QualifiedName {
  readonly sql: string;
}

export interface ColumnRef {
  readonly name: string;
  readonly sql: string;
  readonly type: string;
  readonly shape: TypeShape;
  readonly nullable: boolean;
}

/** How a warehouse spells each operation. Statements have no terminator. */
export interface Statements {
  createTable(table: TableRef, columns: readonly ColumnRef[], key: readonly ColumnRef[]): string;
  /** Always nullable, since the rows that are there have no value for it. */
  addColumn(table: TableRef, column: ColumnRef): string;
  /** Undefined where the warehouse cannot reach that type in place. */
  widenColumn(table: TableRef, column: ColumnRef): readonly string[] | undefined;
  dropNotNull(table: TableRef, column: ColumnRef): readonly string[] | undefined;
  renameColumn(table: TableRef, from: ColumnRef, to: ColumnRef): readonly string[];
  /** `to` is in the same schema. */
  renameTable(table: TableRef, to: TableRef): string;
  update(table: TableRef, assignment: string, condition: string): string;
  /** The condition that a row has been given no value in the column. */
  isUnfilled(column: ColumnRef): string;
  isFilled(column: ColumnRef): string;
  createView(view: TableRef, query: string): string;
  /** The view that lists every column of a schema, with its columns for the schema's, table's and column's name. */
  columnList(schema: string | null): readonly [view: string, schema: string, table: string, column: string];
  /** What a person should know before running an operation. */
  readonly cautions?: Readonly<Partial<Record<Operation, string>>>;
}

export type Operation = Exclude<keyof Statements, "cautions" | "isUnfilled" | "isFilled" | "columnList">;

export const FAILS_TWICE = "A second run of this fails, and changes nothing.";

export function columnDefinitions(columns: readonly ColumnRef[], ...more: readonly string[]): string {
  const lines = columns.map(({ sql, type, nullable }) => `${sql} ${type}${nullable ? "" : " NOT NULL"}`);
  return `(\n  ${[...lines, ...more].join(",\n  ")}\n)`;
}

export function keyClause(key: readonly ColumnRef[]): string[] {
  return key.length === 0 ? [] : [`PRIMARY KEY (${key.map(({ sql }) => sql).join(", ")})`];
}

/** What most warehouses accept. Each one's file gives what differs. */
export function usualStatements(quote: (name: string) => string): Statements {
  return {
    createTable: (table, columns, key) =>
      `CREATE TABLE IF NOT EXISTS ${table.sql} ${columnDefinitions(columns, ...keyClause(key))}`,
    addColumn: (table, { sql, type }) => `ALTER TABLE ${table.sql} ADD COLUMN IF NOT EXISTS ${sql} ${type}`,
    widenColumn: (table, { sql, type }) => [`ALTER TABLE ${table.sql} ALTER COLUMN ${sql} SET DATA TYPE ${type}`],
    dropNotNull: (table, { sql }) => [`ALTER TABLE ${table.sql} ALTER COLUMN ${sql} DROP NOT NULL`],
    renameColumn: (table, from, to) => [`ALTER TABLE ${table.sql} RENAME COLUMN ${from.sql} TO ${to.sql}`],
    renameTable: (table, to) => `ALTER TABLE IF EXISTS ${table.sql} RENAME TO ${quote(to.name)}`,
    update: (table, assignment, condition) => `UPDATE ${table.sql}\nSET ${assignment}\nWHERE ${condition}`,
    isUnfilled: ({ sql }) => `${sql} IS NULL`,
    isFilled: ({ sql }) => `${sql} IS NOT NULL`,
    createView: (view, query) => `CREATE OR REPLACE VIEW ${view.sql} AS\n${query}`,
    columnList: () => ["information_schema.columns", "table_schema", "table_name", "column_name"],
    cautions: { renameColumn: FAILS_TWICE },
  };
}
