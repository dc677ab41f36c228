import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { backslashQuoted, decimalType, doubleQuoted, upperCase } from "./spelling";
import type { Warehouse } from "./warehouse";

const MAX_TEXT = 16_777_216;

const TYPES: TypeNames = [
  ["boolean", { kind: "boolean" }],
  ["number,decimal,numeric,int,integer,bigint,smallint,tinyint,byteint", { kind: "decimal", precision: 38, scale: 0 }],
  ["float,float4,float8,double,double precision,real", { kind: "float", bits: 64 }],
  ["varchar,text,string,char,character", { kind: "text" }],
  ["binary,varbinary", { kind: "binary" }],
  ["date", { kind: "date" }],
  ["time", { kind: "time" }],
  ["timestamp_ntz,timestamp,datetime", { kind: "timestamp" }],
  ["timestamp_tz,timestamp_ltz", { kind: "timestamp", timeZone: true }],
  ["variant,object,array", { kind: "json" }],
  ["geography,geometry", { kind: "spatial" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
    case "float":
    case "binary":
    case "date":
    case "time":
    case "array":
      return shape.kind.toUpperCase();
    case "integer":
      return "NUMBER(38,0)";
    case "decimal":
      return decimalType("NUMBER", shape, 38);
    case "timestamp":
      return shape.timeZone ? "TIMESTAMP_TZ" : "TIMESTAMP_NTZ";
    case "json":
      return "VARIANT";
    case "text":
      return (shape.length ?? MAX_TEXT) < MAX_TEXT ? `VARCHAR(${shape.length})` : "VARCHAR";
    default:
      return "VARCHAR";
  }
}

export const snowflake: Warehouse = {
  id: "snowflake",
  title: "Snowflake",
  fold: upperCase,
  ignoresCase: false,
  nameLimit: { size: 255, unit: "characters" },
  quote: doubleQuoted,
  literal: (text) => backslashQuoted("'", text),
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
};
