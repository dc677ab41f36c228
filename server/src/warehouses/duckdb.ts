import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { asWritten, decimalType, doubleQuoted, singleQuoted, standardInteger } from "./spelling";
import type { Casts } from "./casts";
import { usualStatements } from "./statements";
import type { Warehouse } from "./warehouse";

const TYPES: TypeNames = [
  ["boolean,bool", { kind: "boolean" }],
  ...["tinyint", "smallint", "integer", "bigint", "hugeint"].flatMap((name, at): TypeNames => [
    [name, { kind: "integer", bits: 8 << at }],
    [`u${name}`, { kind: "integer", bits: 8 << at, unsigned: true }],
  ]),
  ["int", { kind: "integer", bits: 32 }],
  ["decimal,numeric", { kind: "decimal", precision: 18, scale: 3 }],
  ["float,real", { kind: "float", bits: 32 }],
  ["double,double precision", { kind: "float", bits: 64 }],
  ["varchar,text,string", { kind: "text" }],
  ["blob,bytea", { kind: "binary" }],
  ["bit", { kind: "bits" }],
  ["date", { kind: "date" }],
  ["time", { kind: "time", precision: 6 }],
  ["time with time zone,timetz", { kind: "time", precision: 6, timeZone: true }],
  ["timestamp,datetime,timestamp_s,timestamp_ms,timestamp_ns", { kind: "timestamp" }],
  ["timestamp with time zone,timestamptz", { kind: "timestamp", timeZone: true }],
  ["interval", { kind: "interval" }],
  ["uuid", { kind: "uuid" }],
  ["json", { kind: "json" }],
  ["enum", { kind: "enum" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
    case "date":
    case "interval":
    case "uuid":
    case "json":
      return shape.kind.toUpperCase();
    case "integer":
      return standardInteger(shape) ?? "UBIGINT";
    case "decimal":
      return decimalType("DECIMAL", shape, 38);
    case "float":
      return shape.bits === 32 ? "FLOAT" : "DOUBLE";
    case "binary":
      return "BLOB";
    case "time":
    case "timestamp":
      return shape.kind.toUpperCase() + (shape.timeZone ? " WITH TIME ZONE" : "");
    case "array":
      return shape.element ? `${typeFor(shape.element)}[]` : "JSON";
    default:
      return "VARCHAR";
  }
}

const casts: Casts = {
  toText: (value) => `CAST(${value} AS VARCHAR)`,
  fromText: (text, { type }) => `TRY_CAST(${text} AS ${type})`,
  withinFamily: (value, _from, { type }) => `TRY_CAST(${value} AS ${type})`,
  textLength: "length",
};

export const duckdb: Warehouse = {
  id: "duckdb",
  title: "DuckDB",
  fold: asWritten,
  ignoresCase: true,
  quote: doubleQuoted,
  literal: singleQuoted,
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
  statements: usualStatements(doubleQuoted),
  casts,
};
