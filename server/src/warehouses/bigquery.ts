import { readType, type TypeNames } from "../schema/type-names";
import { isNumeric, widens, type TypeShape } from "../schema/type-shape";
import { asWritten, backslashQuoted } from "./spelling";
import { isScalar, type Casts } from "./casts";
import { columnDefinitions, usualStatements, type Statements } from "./statements";
import type { Warehouse } from "./warehouse";

const DATASET = "<dataset>";

const TYPES: TypeNames = [
  ["bool,boolean", { kind: "boolean" }],
  ["int64,integer,int,smallint,bigint,tinyint,byteint", { kind: "integer", bits: 64 }],
  ["numeric,decimal", { kind: "decimal", precision: 38, scale: 9 }],
  ["bignumeric,bigdecimal", { kind: "decimal", precision: 76, scale: 38 }],
  ["float64,float", { kind: "float", bits: 64 }],
  ["string", { kind: "text" }],
  ["bytes", { kind: "binary" }],
  ["date", { kind: "date" }],
  ["time", { kind: "time", precision: 6 }],
  ["datetime", { kind: "timestamp", precision: 6 }],
  ["timestamp", { kind: "timestamp", precision: 6, timeZone: true }],
  ["interval", { kind: "interval" }],
  ["json", { kind: "json" }],
  ["geography", { kind: "spatial" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
      return "BOOL";
    case "integer":
      return shape.unsigned && shape.bits === 64 ? "NUMERIC" : "INT64";
    case "decimal":
      return widens(shape, readType(TYPES, "numeric")) ? "NUMERIC" : "BIGNUMERIC";
    case "float":
      return "FLOAT64";
    case "binary":
      return "BYTES";
    case "date":
    case "time":
    case "json":
      return shape.kind.toUpperCase();
    case "timestamp":
      return shape.timeZone ? "TIMESTAMP" : "DATETIME";
    case "array":
      return shape.element ? `ARRAY<${typeFor(shape.element)}>` : "JSON";
    default:
      return "STRING";
  }
}

const quote = (name: string): string => backslashQuoted("`", name);
const usual = usualStatements(quote);

/** The name that SQL knows, for one that the API reports. A cast takes no parameters. */
function sqlType(type: string): string {
  return type.replace(/\(.*/s, "").replace(/^FLOAT$/i, "FLOAT64");
}

const statements: Statements = {
  ...usual,
  createTable: (table, columns) => `CREATE TABLE IF NOT EXISTS ${table.sql} ${columnDefinitions(columns)}`,
  widenColumn: (table, column) =>
    isNumeric(column.shape) || column.shape.length !== undefined ? usual.widenColumn(table, column) : undefined,
  columnList: (schema) => [
    `${quote(schema ?? DATASET)}.INFORMATION_SCHEMA.COLUMNS`,
    "table_schema",
    "table_name",
    "column_name",
  ],
};

const casts: Casts = {
  toText(value, from) {
    if (from.kind === "json" || from.kind === "array")
      return `CASE WHEN ${value} IS NOT NULL THEN TO_JSON_STRING(${value}) END`;
    return isScalar(from) || from.kind === "binary" ? `SAFE_CAST(${value} AS STRING)` : undefined;
  },
  fromText(text, { type, shape }) {
    if (shape.kind === "json") return `SAFE.PARSE_JSON(${text})`;
    return isScalar(shape) || shape.kind === "binary" ? `SAFE_CAST(${text} AS ${sqlType(type)})` : undefined;
  },
  withinFamily: (value, _from, { type }) => `SAFE_CAST(${value} AS ${sqlType(type)})`,
  textLength: "LENGTH",
};

export const bigquery: Warehouse = {
  id: "bigquery",
  title: "BigQuery",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 300, unit: "characters" },
  schemaPlaceholder: DATASET,
  quote,
  literal: (text) => backslashQuoted("'", text),
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
  statements,
  casts,
};
