import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { decimalType, doubleQuoted, singleQuoted, standardInteger, upperCase } from "./spelling";
import type { Warehouse } from "./warehouse";

const MAX_TEXT = 32_672;

const TYPES: TypeNames = [
  ["boolean", { kind: "boolean" }],
  ["smallint", { kind: "integer", bits: 16 }],
  ["integer,int", { kind: "integer", bits: 32 }],
  ["bigint", { kind: "integer", bits: 64 }],
  ["decimal,dec,numeric", { kind: "decimal", precision: 5, scale: 0 }],
  ["decfloat", { kind: "float", bits: 128 }],
  ["real", { kind: "float", bits: 32 }],
  ["double,double precision,float", { kind: "float", bits: 64 }],
  ["varchar,character varying,vargraphic,clob,dbclob,character large object", { kind: "text" }],
  ["character,char,graphic", { kind: "text", fixed: true }],
  ["binary,varbinary,blob,binary large object", { kind: "binary" }],
  ["date", { kind: "date" }],
  ["time", { kind: "time", precision: 0 }],
  ["timestamp", { kind: "timestamp", precision: 6 }],
  ["xml", { kind: "xml" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
    case "date":
    case "time":
    case "timestamp":
    case "xml":
      return shape.kind.toUpperCase();
    case "integer":
      return standardInteger(shape) ?? decimalType("DECIMAL", shape, 31);
    case "decimal":
      return shape.precision === undefined ? "DECFLOAT" : decimalType("DECIMAL", shape, 31);
    case "float":
      return shape.bits === 32 ? "REAL" : "DOUBLE";
    case "binary":
      return "BLOB";
    case "uuid":
      return "VARCHAR(36)";
    default:
      return `VARCHAR(${Math.min(MAX_TEXT, shape.length ?? MAX_TEXT)})`;
  }
}

export const db2: Warehouse = {
  id: "db2",
  title: "Db2",
  fold: upperCase,
  ignoresCase: false,
  nameLimit: { size: 128, unit: "bytes" },
  quote: doubleQuoted,
  literal: singleQuoted,
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
};
