import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { asWritten, backslashQuoted, decimalType } from "./spelling";
import type { Warehouse } from "./warehouse";

const INTEGER_WIDTHS = [8, 16, 32, 64, 128, 256];

const TYPES: TypeNames = [
  ["bool,boolean", { kind: "boolean" }],
  ...INTEGER_WIDTHS.flatMap((bits): TypeNames => [
    [`int${bits}`, { kind: "integer", bits }],
    [`uint${bits}`, { kind: "integer", bits, unsigned: true }],
  ]),
  ["decimal", { kind: "decimal", precision: 10, scale: 0 }],
  ["float32", { kind: "float", bits: 32 }],
  ["float64", { kind: "float", bits: 64 }],
  ["string", { kind: "text" }],
  ["fixedstring", { kind: "text", fixed: true }],
  ["date,date32", { kind: "date" }],
  ["time,time64", { kind: "time" }],
  ["datetime", { kind: "timestamp", precision: 0 }],
  ["datetime64", { kind: "timestamp", precision: 3 }],
  ["uuid", { kind: "uuid" }],
  ["json", { kind: "json" }],
  ["enum,enum8,enum16", { kind: "enum" }],
  ["point,ring,polygon,multipolygon", { kind: "spatial" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
      return "Bool";
    case "integer":
      return `${shape.unsigned ? "UInt" : "Int"}${INTEGER_WIDTHS.find((bits) => bits >= (shape.bits ?? 64)) ?? 64}`;
    case "decimal":
      return decimalType("Decimal", shape, 76).replace(",", ", ");
    case "float":
      return shape.bits === 32 ? "Float32" : "Float64";
    case "date":
      return "Date32";
    case "timestamp":
      return "DateTime64(6)";
    case "uuid":
      return "UUID";
    case "array":
      return shape.element ? `Array(${typeFor(shape.element)})` : "String";
    default:
      return "String";
  }
}

/** The type inside `Nullable` and `LowCardinality`, which do not change its meaning. */
function unwrapped(type: string): string {
  const inner = /^(?:Nullable|LowCardinality)\((.*)\)$/is.exec(type)?.[1];
  return inner === undefined ? type : unwrapped(inner);
}

export const clickhouse: Warehouse = {
  id: "clickhouse",
  title: "ClickHouse",
  fold: asWritten,
  ignoresCase: false,
  quote: (name) => backslashQuoted("`", name),
  literal: (text) => backslashQuoted("'", text),
  typeFor,
  shapeOf: (type) => readType(TYPES, unwrapped(type)),
};
