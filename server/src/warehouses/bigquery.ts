import { readType, type TypeNames } from "../schema/type-names";
import { widens, type TypeShape } from "../schema/type-shape";
import { asWritten, backslashQuoted } from "./spelling";
import type { Warehouse } from "./warehouse";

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

export const bigquery: Warehouse = {
  id: "bigquery",
  title: "BigQuery",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 300, unit: "characters" },
  quote: (name) => backslashQuoted("`", name),
  literal: (text) => backslashQuoted("'", text),
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
};
