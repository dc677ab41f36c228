import { renameTable } from "../schema/ddl/changes";
import { renameColumn } from "../schema/ddl/column-changes";
import { quoteIfNeeded, quoteText } from "../schema/quote";
import { builtInShape, isNumeric, widens, type TypeShape } from "../schema/type-shape";
import { decimalType, lowerCase, standardInteger } from "./spelling";
import type { Casts } from "./casts";
import { usualStatements, type Statements } from "./statements";
import type { Warehouse } from "./warehouse";

const MAX_VARCHAR = 10_485_760;

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
    case "date":
    case "interval":
    case "uuid":
    case "xml":
      return shape.kind;
    case "integer":
      return standardInteger(shape)?.toLowerCase() ?? decimalType("numeric", shape, 1000);
    case "decimal":
      return shape.precision === undefined ? "numeric" : decimalType("numeric", shape, 1000);
    case "float":
      return shape.bits === 32 ? "real" : "double precision";
    case "binary":
      return "bytea";
    case "time":
    case "timestamp":
      return `${shape.kind} ${shape.timeZone ? "with" : "without"} time zone`;
    case "json":
      return "jsonb";
    case "array":
      return shape.element ? `${typeFor(shape.element)}[]` : "jsonb";
    case "text":
      return (shape.length ?? Infinity) <= MAX_VARCHAR ? `character varying(${shape.length})` : "text";
    default:
      return "text";
  }
}

const quote = (name: string): string => quoteIfNeeded("postgres", name);

const statements: Statements = {
  ...usualStatements(quote),
  // Every type converts through text, and a value that does not fit is refused. A cast to text would cut it.
  widenColumn: (table, { sql, type, shape }) => [
    `ALTER TABLE ${table.sql} ALTER COLUMN ${sql} TYPE ${type}${shape.kind === "text" ? "" : ` USING ${sql}::text::${type}`}`,
  ],
  renameColumn: (table, from, to) => [renameColumn("postgres", table, from.name, to.name)],
  renameTable: (table, to) => renameTable("postgres", table, to.name),
  cautions: {},
};

function checkedCast(text: string, type: string): string {
  const isValid = `pg_input_is_valid(${text}, ${quoteText("postgres", type)}) /* PostgreSQL 16 or later */`;
  return `CASE WHEN ${isValid} THEN CAST(${text} AS ${type}) END`;
}

const casts: Casts = {
  toText: (value) => `${value}::text`,
  fromText: (text, { type }) => checkedCast(text, type),
  withinFamily(value, from, to) {
    if (widens(from, to.shape) || !isNumeric(from)) return `${value}::${to.type}`;
    const number = to.shape.kind === "integer" ? `round(${value}::numeric)` : `${value}::numeric`;
    return checkedCast(`${number}::text`, to.type);
  },
  textLength: "char_length",
};

export const postgres: Warehouse = {
  id: "postgres",
  title: "PostgreSQL",
  fold: lowerCase,
  ignoresCase: false,
  nameLimit: { size: 63, unit: "bytes" },
  quote,
  literal: (text) => quoteText("postgres", text),
  typeFor,
  shapeOf: (type) => builtInShape("postgres", type),
  statements,
  casts,
};
