import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { asWritten, backslashQuoted, decimalType, standardInteger } from "./spelling";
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

export const databricks: Warehouse = {
  id: "databricks",
  title: "Databricks",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 255, unit: "characters" },
  quote: (name) => `\`${name.replaceAll("`", "``")}\``,
  literal: (text) => backslashQuoted("'", text),
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
};
