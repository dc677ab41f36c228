import { readType, type TypeNames } from "../schema/type-names";
import { quoteName } from "../schema/quote";
import { isNumeric, type TypeShape } from "../schema/type-shape";
import { asWritten, backslashQuoted, decimalType, standardInteger } from "./spelling";
import { isScalar, type Casts } from "./casts";
import { columnDefinitions, FAILS_TWICE, usualStatements, type Statements } from "./statements";
import type { Warehouse } from "./warehouse";

const TYPES: TypeNames = [
  ["boolean", { kind: "boolean" }],
  ["tinyint,byte", { kind: "integer", bits: 8 }],
  ["smallint,short", { kind: "integer", bits: 16 }],
  ["int,integer", { kind: "integer", bits: 32 }],
  ["bigint,long", { kind: "integer", bits: 64 }],
  ["decimal,dec,numeric", { kind: "decimal", precision: 10, scale: 0 }],
  ["float,real", { kind: "float", bits: 32 }],
  ["double", { kind: "float", bits: 64 }],
  ["string,varchar,char", { kind: "text" }],
  ["binary", { kind: "binary" }],
  ["date", { kind: "date" }],
  ["timestamp_ntz", { kind: "timestamp", precision: 6 }],
  ["timestamp,timestamp_ltz", { kind: "timestamp", precision: 6, timeZone: true }],
  ["interval", { kind: "interval" }],
  ["variant", { kind: "json" }],
  ["array", { kind: "array" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
    case "binary":
    case "date":
      return shape.kind.toUpperCase();
    case "integer":
      return standardInteger(shape)?.replace("INTEGER", "INT") ?? decimalType("DECIMAL", shape, 38);
    case "decimal":
      return decimalType("DECIMAL", shape, 38);
    case "float":
      return shape.bits === 32 ? "FLOAT" : "DOUBLE";
    case "timestamp":
      return shape.timeZone ? "TIMESTAMP" : "TIMESTAMP_NTZ";
    case "array":
      return shape.element ? `ARRAY<${typeFor(shape.element)}>` : "STRING";
    default:
      return "STRING";
  }
}

const quote = (name: string): string => quoteName("mysql", name);

const statements: Statements = {
  ...usualStatements(quote),
  createTable: (table, columns) => `CREATE TABLE IF NOT EXISTS ${table.sql} ${columnDefinitions(columns)}`,
  addColumn: (table, { sql, type }) => `ALTER TABLE ${table.sql} ADD COLUMN ${sql} ${type}`,
  widenColumn: (table, { sql, type, shape }) =>
    isNumeric(shape) || shape.name === "timestamp_ntz"
      ? [
          `ALTER TABLE ${table.sql} SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')`,
          `ALTER TABLE ${table.sql} ALTER COLUMN ${sql} TYPE ${type}`,
        ]
      : undefined,
  renameColumn: (table, from, to) => [
    `ALTER TABLE ${table.sql} SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')`,
    `ALTER TABLE ${table.sql} RENAME COLUMN ${from.sql} TO ${to.sql}`,
  ],
  renameTable: (table, to) => `ALTER TABLE ${table.sql} RENAME TO ${to.sql}`,
  cautions: {
    addColumn: FAILS_TWICE,
    renameTable: FAILS_TWICE,
    renameColumn: `Column mapping upgrades the table's protocol, which older Delta clients cannot read. ${FAILS_TWICE}`,
    widenColumn: "Type widening upgrades the table's protocol, which older Delta clients cannot read.",
  },
};

const casts: Casts = {
  toText(value, from) {
    if (from.kind === "json" || from.kind === "array") return `to_json(${value})`;
    return isScalar(from) ? `CAST(${value} AS STRING)` : undefined;
  },
  fromText(text, { type, shape }) {
    if (shape.kind === "json") return `try_parse_json(${text})`;
    return isScalar(shape) ? `try_cast(${text} AS ${type})` : undefined;
  },
  withinFamily: (value, _from, { type }) => `try_cast(${value} AS ${type})`,
  textLength: "length",
};

export const databricks: Warehouse = {
  id: "databricks",
  title: "Databricks",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 255, unit: "characters" },
  quote,
  literal: (text) => backslashQuoted("'", text),
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
  statements,
  casts,
};
