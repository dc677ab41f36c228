import { quoteIfNeeded, quoteText } from "../schema/quote";
import { builtInShape, type TypeShape } from "../schema/type-shape";
import { asWritten, decimalType, standardInteger } from "./spelling";
import type { Warehouse } from "./warehouse";

const MAX_NVARCHAR = 4000;

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
      return "bit";
    case "integer":
      return standardInteger(shape)?.replace("INTEGER", "INT").toLowerCase() ?? decimalType("decimal", shape, 38);
    case "decimal":
      return decimalType("decimal", shape, 38);
    case "float":
      return shape.bits === 32 ? "real" : "float";
    case "binary":
      return "varbinary(max)";
    case "date":
    case "time":
    case "xml":
      return shape.kind;
    case "timestamp":
      return shape.timeZone ? "datetimeoffset" : "datetime2";
    case "uuid":
      return "uniqueidentifier";
    case "text":
      return `nvarchar(${(shape.length ?? Infinity) <= MAX_NVARCHAR ? shape.length : "max"})`;
    default:
      return "nvarchar(max)";
  }
}

export const sqlserver: Warehouse = {
  id: "sqlserver",
  title: "SQL Server",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 128, unit: "characters" },
  quote: (name) => quoteIfNeeded("sqlserver", name),
  literal: (text) => quoteText("sqlserver", text),
  typeFor,
  shapeOf: (type) => builtInShape("sqlserver", type),
};
