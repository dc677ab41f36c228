import { quoteIfNeeded, quoteText } from "../schema/quote";
import { builtInShape, type TypeShape } from "../schema/type-shape";
import { decimalType, lowerCase, standardInteger } from "./spelling";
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

export const postgres: Warehouse = {
  id: "postgres",
  title: "PostgreSQL",
  fold: lowerCase,
  ignoresCase: false,
  nameLimit: { size: 63, unit: "bytes" },
  quote: (name) => quoteIfNeeded("postgres", name),
  literal: (text) => quoteText("postgres", text),
  typeFor,
  shapeOf: (type) => builtInShape("postgres", type),
};
