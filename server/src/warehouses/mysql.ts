import { renameTable } from "../schema/ddl/changes";
import { addDefinedColumn, renameColumn } from "../schema/ddl/column-changes";
import { quoteIfNeeded, quoteText } from "../schema/quote";
import { builtInShape, isNumeric, widens, type TypeShape } from "../schema/type-shape";
import { asWritten, decimalType } from "./spelling";
import { booleanFromText, isScalar, type Casts } from "./casts";
import { numberInRange, patternOf } from "./checked-casts";
import { usualStatements, type Statements } from "./statements";
import type { Warehouse } from "./warehouse";

const MAX_VARCHAR = 16_383;
const INTEGERS: Readonly<Record<number, string>> = { 8: "tinyint", 16: "smallint", 24: "mediumint", 32: "int" };

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
      return "tinyint(1)";
    case "integer":
      return (INTEGERS[shape.bits ?? 64] ?? "bigint") + (shape.unsigned ? " unsigned" : "");
    case "decimal":
      return decimalType("decimal", shape, 65);
    case "float":
      return shape.bits === 32 ? "float" : "double";
    case "binary":
      return "longblob";
    case "date":
      return "date";
    case "time":
      return "time(6)";
    case "timestamp":
      return "datetime(6)";
    case "uuid":
      return "char(36)";
    case "json":
    case "array":
      return "json";
    case "text":
      return (shape.length ?? Infinity) <= MAX_VARCHAR ? `varchar(${shape.length})` : "longtext";
    default:
      return "longtext";
  }
}

const quote = (name: string): string => quoteIfNeeded("mysql", name);
const RESTATES = "MODIFY restates the column: add its default, collation and comment, if it has them.";

const statements: Statements = {
  ...usualStatements(quote),
  addColumn: (table, { name, sql, type }) => addDefinedColumn("mysql", table, name, `${sql} ${type} NULL`),
  widenColumn: (table, { sql, type, nullable }) => [
    `ALTER TABLE ${table.sql} MODIFY ${sql} ${type} ${nullable ? "NULL" : "NOT NULL"}`,
  ],
  dropNotNull: (table, { sql, type }) => [`ALTER TABLE ${table.sql} MODIFY ${sql} ${type} NULL`],
  renameColumn: (table, from, to) => [renameColumn("mysql", table, from.name, to.name)],
  renameTable: (table, to) => renameTable("mysql", table, to.name),
  cautions: { widenColumn: RESTATES, dropNotNull: RESTATES },
};

function momentAs(value: string, { kind, name }: TypeShape): string {
  const cast = `CAST(${value} AS ${kind === "time" ? "TIME(6)" : "DATETIME(6)"})`;
  if (kind === "date") return `DATE(${cast})`;
  return name === "timestamp" ? `CASE WHEN ${cast} BETWEEN '1970-01-02' AND '2038-01-18' THEN ${cast} END` : cast;
}

/** A cast that fails only warns in a query, but stops an `UPDATE`. */
const casts: Casts = {
  // Unlike a cast, CONCAT gives text that takes on the collation of the column that it meets.
  toText: (value, from) =>
    isScalar(from) || from.kind === "json" || from.kind === "set" ? `CONCAT(${value})` : undefined,
  fromText(text, { shape }) {
    if (shape.kind === "boolean") return booleanFromText(text, ["TRUE", "FALSE"]);
    if (shape.kind === "json") return `CASE WHEN JSON_VALID(${text}) THEN ${text} END`;
    if (shape.kind === "enum" && shape.labels?.length)
      return `CASE WHEN ${text} IN (${shape.labels.map((label) => quoteText("mysql", label)).join(", ")}) THEN ${text} END`;
    const pattern = patternOf(shape);
    if (pattern === undefined) return undefined;
    const number = `CAST(${text} AS ${shape.kind === "float" ? "DOUBLE" : "DECIMAL(65,30)"})`;
    const value = isNumeric(shape) ? numberInRange(number, shape) : momentAs(text, shape);
    return `CASE WHEN ${text} REGEXP '${pattern}' THEN ${value} END`;
  },
  withinFamily(value, from, { shape }) {
    if (!isNumeric(from)) return momentAs(value, shape);
    return widens(from, shape) ? value : numberInRange(value, shape);
  },
  textLength: "CHAR_LENGTH",
};

export const mysql: Warehouse = {
  id: "mysql",
  title: "MySQL",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 64, unit: "characters" },
  quote,
  literal: (text) => quoteText("mysql", text),
  typeFor,
  shapeOf: (type) => builtInShape("mysql", type),
  statements,
  casts,
};
