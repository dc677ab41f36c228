import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { backslashQuoted, decimalType, doubleQuoted, upperCase } from "./spelling";
import { isScalar, type Casts } from "./casts";
import { usualStatements, type Statements } from "./statements";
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

const usual = usualStatements(doubleQuoted);

const statements: Statements = {
  ...usual,
  widenColumn: (table, column) =>
    column.shape.kind === "text" || column.shape.kind === "decimal" ? usual.widenColumn(table, column) : undefined,
  // A name without its schema would move the table to the session's.
  renameTable: (table, to) => `ALTER TABLE IF EXISTS ${table.sql} RENAME TO ${to.sql}`,
  createView: (view, query) => `CREATE OR REPLACE VIEW ${view.sql} COPY GRANTS AS\n${query}`,
  cautions: {
    ...usual.cautions,
    widenColumn: "Snowflake can lengthen text and raise a number's precision; it refuses another scale or kind.",
  },
};

/** `TRY_CAST` takes only text, so every value goes through it. */
const casts: Casts = {
  toText(value, from) {
    if (from.kind === "timestamp")
      return `TO_VARCHAR(${value}, 'YYYY-MM-DD HH24:MI:SS.FF9${from.timeZone ? " TZH:TZM" : ""}')`;
    return isScalar(from) || from.kind === "json" ? `TO_VARCHAR(${value})` : undefined;
  },
  fromText(text, { type, shape }) {
    if (shape.name === "variant") return `TRY_PARSE_JSON(${text})`;
    return isScalar(shape) ? `TRY_CAST(${text} AS ${type})` : undefined;
  },
  textLength: "LENGTH",
};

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
  statements,
  casts,
};
