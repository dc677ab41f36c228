import { readType, type TypeNames } from "../schema/type-names";
import type { TypeShape } from "../schema/type-shape";
import { decimalType, doubleQuoted, lowerCase, singleQuoted, standardInteger } from "./spelling";
import { booleanFromText, isScalar, type Casts } from "./casts";
import { FAILS_TWICE, usualStatements, type Statements } from "./statements";
import type { Warehouse } from "./warehouse";

const MAX_TEXT = 65_535;

const TYPES: TypeNames = [
  ["boolean,bool", { kind: "boolean" }],
  ["smallint,int2", { kind: "integer", bits: 16 }],
  ["integer,int,int4", { kind: "integer", bits: 32 }],
  ["bigint,int8", { kind: "integer", bits: 64 }],
  ["numeric,decimal", { kind: "decimal", precision: 18, scale: 0 }],
  ["real,float4", { kind: "float", bits: 32 }],
  ["double precision,float8,float", { kind: "float", bits: 64 }],
  ["character varying,varchar,nvarchar,text", { kind: "text" }],
  ["character,char,nchar,bpchar", { kind: "text", fixed: true }],
  ["binary varying,varbyte,varbinary", { kind: "binary" }],
  ["date", { kind: "date" }],
  ["time without time zone,time", { kind: "time", precision: 6 }],
  ["time with time zone,timetz", { kind: "time", precision: 6, timeZone: true }],
  ["timestamp without time zone,timestamp", { kind: "timestamp", precision: 6 }],
  ["timestamp with time zone,timestamptz", { kind: "timestamp", precision: 6, timeZone: true }],
  ["interval", { kind: "interval" }],
  ["super", { kind: "json" }],
  ["geometry,geography", { kind: "spatial" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
    case "date":
      return shape.kind.toUpperCase();
    case "integer":
      return standardInteger(shape) ?? decimalType("NUMERIC", shape, 38);
    case "decimal":
      return decimalType("NUMERIC", shape, 38);
    case "float":
      return shape.bits === 32 ? "REAL" : "DOUBLE PRECISION";
    case "binary":
      return "VARBYTE";
    case "time":
    case "timestamp":
      return shape.kind.toUpperCase() + (shape.timeZone ? "TZ" : "");
    case "json":
    case "array":
      return "SUPER";
    case "uuid":
      return "VARCHAR(36)";
    default:
      // The length is in bytes, and a character takes up to four.
      return `VARCHAR(${Math.min(MAX_TEXT, 4 * (shape.length ?? MAX_TEXT))})`;
  }
}

const statements: Statements = {
  ...usualStatements(doubleQuoted),
  addColumn: (table, { sql, type }) => `ALTER TABLE ${table.sql} ADD COLUMN ${sql} ${type}`,
  widenColumn: (table, { sql, type, shape }) =>
    shape.kind === "text" ? [`ALTER TABLE ${table.sql} ALTER COLUMN ${sql} TYPE ${type}`] : undefined,
  dropNotNull: () => undefined,
  renameTable: (table, to) => `ALTER TABLE ${table.sql} RENAME TO ${doubleQuoted(to.name)}`,
  cautions: {
    addColumn: FAILS_TWICE,
    renameColumn: FAILS_TWICE,
    renameTable: FAILS_TWICE,
    createView: "Redshift replaces a view only by one with the same columns: drop an earlier one that has others.",
    widenColumn: `Redshift only lengthens a VARCHAR that has no key or default, outside a transaction. ${FAILS_TWICE}`,
  },
};

const casts: Casts = {
  toText(value, from) {
    if (from.kind === "json") return `JSON_SERIALIZE(${value})`;
    return isScalar(from) ? `CAST(${value} AS VARCHAR(${MAX_TEXT}))` : undefined;
  },
  fromText(text, { type, shape }) {
    if (shape.kind === "json") return `CASE WHEN CAN_JSON_PARSE(${text}) THEN JSON_PARSE(${text}) END`;
    if (shape.kind === "boolean") return booleanFromText(text, ["TRUE", "FALSE"]);
    // TRY_CAST takes no blank text.
    return isScalar(shape) ? `TRY_CAST(NULLIF(TRIM(${text}), '') AS ${type})` : undefined;
  },
  withinFamily: (value, _from, { type }) => `TRY_CAST(${value} AS ${type})`,
  textLength: "OCTET_LENGTH",
};

export const redshift: Warehouse = {
  id: "redshift",
  title: "Redshift",
  fold: lowerCase,
  ignoresCase: true,
  nameLimit: { size: 127, unit: "bytes" },
  quote: doubleQuoted,
  literal: (text) => singleQuoted(text.replaceAll("\\", "\\\\")),
  typeFor,
  shapeOf: (type) => readType(TYPES, type),
  statements,
  casts,
};
