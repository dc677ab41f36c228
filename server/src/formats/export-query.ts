import type { Warehouse } from "../warehouses/warehouse";

interface ColumnListing {
  readonly from: string;
  /** The schema, table, column, type and nullability. */
  readonly fields: readonly [string, string, string, string, string];
  readonly position: string;
  readonly filter: string;
}

const HEADINGS = ["table_schema", "table_name", "column_name", "data_type", "is_nullable"] as const;

const standard = (type: string, from = "information_schema.columns"): ColumnListing => ({
  from,
  fields: ["table_schema", "table_name", "column_name", type, "is_nullable"],
  position: "ordinal_position",
  filter: "lower(table_schema) NOT IN ('information_schema', 'pg_catalog', 'mysql', 'performance_schema', 'sys')",
});
const sized = (length: string): string =>
  `CASE WHEN character_maximum_length IS NOT NULL AND data_type NOT IN ('xml', 'ntext', 'image') THEN CONCAT(data_type, '(', ${length}, ')')
    WHEN lower(data_type) IN ('number', 'numeric', 'decimal') THEN CONCAT(data_type, '(', numeric_precision, ',', numeric_scale, ')')
    ELSE data_type END`;
// information_schema would hide the columns on which the role has no grant.
const PG_CATALOG: ColumnListing = {
  from: "pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace",
  fields: [
    "nspname",
    "relname",
    "attname",
    "format_type(atttypid, atttypmod)",
    "CASE WHEN attnotnull THEN 'NO' ELSE 'YES' END",
  ],
  position: "attnum",
  filter:
    "attnum > 0 AND NOT attisdropped AND relkind IN ('r', 'p', 'v') AND nspname !~ '^pg_' AND nspname <> 'information_schema'",
};

const LISTINGS: Readonly<Record<string, ColumnListing>> = {
  postgres: PG_CATALOG,
  redshift: PG_CATALOG,
  mysql: standard("column_type"),
  snowflake: standard(sized("character_maximum_length")),
  sqlserver: standard(
    sized("IIF(character_maximum_length = -1, 'max', CAST(character_maximum_length AS varchar))"),
    "INFORMATION_SCHEMA.COLUMNS",
  ),
  databricks: standard("full_data_type"),
  clickhouse: {
    from: "system.columns",
    fields: ["database", "table", "name", "type", "if(type LIKE '%Nullable(%', 'YES', 'NO')"],
    position: "position",
    filter: "lower(database) NOT IN ('system', 'information_schema')",
  },
  db2: {
    from: "SYSCAT.COLUMNS",
    fields: [
      "RTRIM(TABSCHEMA)",
      "TABNAME",
      "COLNAME",
      `CASE WHEN TYPENAME = 'DECIMAL' THEN 'DECIMAL(' || LENGTH || ',' || SCALE || ')'
    WHEN TYPENAME IN ('CHARACTER', 'VARCHAR') THEN TYPENAME || '(' || LENGTH || ')' ELSE TYPENAME END`,
      "NULLS",
    ],
    position: "COLNO",
    filter: "TABSCHEMA NOT LIKE 'SYS%'",
  },
};

/** The query that lists a warehouse's columns as `tablesOfRows` reads them. It reads no row of any table. */
export function exportQuery(warehouse: Warehouse, schema?: string): string {
  // BigQuery has one information schema for each dataset.
  const dataset = `${warehouse.quote(schema ?? "DATASET")}.INFORMATION_SCHEMA.COLUMNS`;
  const { from, fields, position, filter } =
    LISTINGS[warehouse.id] ?? standard("data_type", warehouse.id === "bigquery" ? dataset : undefined);
  const selected = fields.map((field, at) => (field === HEADINGS[at] ? field : `${field} AS ${HEADINGS[at] ?? ""}`));
  const inSchema =
    schema === undefined ? "" : `\n  AND lower(${fields[0]}) = ${warehouse.literal(schema.toLowerCase())}`;
  return `SELECT ${selected.join(",\n  ")}\nFROM ${from}\nWHERE ${filter}${inSchema}\nORDER BY ${fields[0]}, ${fields[1]}, ${position}`;
}
