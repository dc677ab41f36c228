import { quoteIfNeeded, quoteText } from "../schema/quote";
import { builtInShape, type TypeShape } from "../schema/type-shape";
import { asWritten, decimalType } from "./spelling";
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

export const mysql: Warehouse = {
  id: "mysql",
  title: "MySQL",
  fold: asWritten,
  ignoresCase: true,
  nameLimit: { size: 64, unit: "characters" },
  quote: (name) => quoteIfNeeded("mysql", name),
  literal: (text) => quoteText("mysql", text),
  typeFor,
  shapeOf: (type) => builtInShape("mysql", type),
};
