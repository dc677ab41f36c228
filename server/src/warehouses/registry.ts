import type { DialectName } from "../schema/dialect-name";
import { bigquery } from "./bigquery";
import { clickhouse } from "./clickhouse";
import { databricks } from "./databricks";
import { db2 } from "./db2";
import { duckdb } from "./duckdb";
import { mysql } from "./mysql";
import { postgres } from "./postgres";
import { redshift } from "./redshift";
import { snowflake } from "./snowflake";
import { sqlserver } from "./sqlserver";
import type { Warehouse } from "./warehouse";

export const WAREHOUSES: readonly Warehouse[] = [
  bigquery,
  clickhouse,
  databricks,
  db2,
  duckdb,
  mysql,
  postgres,
  redshift,
  snowflake,
  sqlserver,
];

export function findWarehouse(id: string | undefined): Warehouse | undefined {
  return WAREHOUSES.find((warehouse) => warehouse.id === id);
}

/** For a tool that copies a database into another of the same kind. */
export function warehouseLike(dialect: DialectName): Warehouse {
  return { postgres, mysql, mariadb: mysql, sqlserver }[dialect];
}
