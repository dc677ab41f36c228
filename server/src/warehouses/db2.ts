import { readType, type TypeNames } from "../schema/type-names";
import { isNumeric, type TypeShape } from "../schema/type-shape";
import { decimalType, doubleQuoted, singleQuoted, standardInteger, upperCase } from "./spelling";
import { booleanFromText, isScalar, type Casts } from "./casts";
import { numberInRange, patternOf } from "./checked-casts";
import {
  columnDefinitions,
  FAILS_TWICE,
  keyClause,
  usualStatements,
  type Statements,
  type TableRef,
} from "./statements";
import type { Warehouse } from "./warehouse";

const MAX_TEXT = 32_672;
/** `DECFLOAT` fails on a longer text. */
const LONGEST_NUMBER = 42;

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

/** A table is left unusable by some alterations, until it is reorganised. */
function reorganised(table: TableRef, action: string): string[] {
  return [`ALTER TABLE ${table.sql} ${action}`, `CALL SYSPROC.ADMIN_CMD(${singleQuoted(`REORG TABLE ${table.sql}`)})`];
}

const statements: Statements = {
  ...usualStatements(doubleQuoted),
  createTable: (table, columns, key) => `CREATE TABLE ${table.sql} ${columnDefinitions(columns, ...keyClause(key))}`,
  addColumn: (table, { sql, type }) => `ALTER TABLE ${table.sql} ADD COLUMN ${sql} ${type}`,
  widenColumn: (table, { sql, type }) => reorganised(table, `ALTER COLUMN ${sql} SET DATA TYPE ${type}`),
  dropNotNull: (table, { sql }) => reorganised(table, `ALTER COLUMN ${sql} DROP NOT NULL`),
  renameTable: (table, to) => `RENAME TABLE ${table.sql} TO ${doubleQuoted(to.name)}`,
  columnList: () => ["SYSCAT.COLUMNS", "TABSCHEMA", "TABNAME", "COLNAME"],
  cautions: {
    createTable: FAILS_TWICE,
    addColumn: FAILS_TWICE,
    renameColumn: FAILS_TWICE,
    renameTable: `Db2 does not rename a table that a view uses. ${FAILS_TWICE}`,
  },
};

const casts: Casts = {
  toText(value, from) {
    if (from.kind === "date" || from.kind === "time") return `VARCHAR(CHAR(${value}, JIS))`;
    if (from.kind === "timestamp") return `VARCHAR_FORMAT(${value}, 'YYYY-MM-DD HH24:MI:SS.FF6')`;
    return isScalar(from) ? `VARCHAR(${value})` : undefined;
  },
  fromText(text, { type, shape }) {
    if (shape.kind === "boolean") return booleanFromText(text, ["TRUE", "FALSE"]);
    const pattern = patternOf(shape);
    if (pattern === undefined) return undefined;
    // Neither DECFLOAT nor TIMESTAMP takes a CLOB.
    const short = `CAST(${text} AS VARCHAR(${LONGEST_NUMBER}))`;
    let value = shape.kind === "time" ? `LEFT(${short}, 8)` : `TIMESTAMP(${short})`;
    if (isNumeric(shape)) value = numberInRange(`DECFLOAT(${short})`, shape);
    const fits = `REGEXP_LIKE(${text}, '${pattern}') AND OCTET_LENGTH(${text}) <= ${LONGEST_NUMBER}`;
    return `CASE WHEN ${fits} THEN CAST(${value} AS ${type}) END`;
  },
  withinFamily: (value, from, { type, shape }) =>
    `CAST(${isNumeric(from) ? numberInRange(`DECFLOAT(${value})`, shape) : value} AS ${type})`,
  textLength: "OCTET_LENGTH",
};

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
  statements,
  casts,
};
