import { integerDigits, isNumeric, widens, type TypeShape } from "../../schema/type-shape";
import type { StoredType } from "./copy";

const UUID_LENGTH = 36;
const MOMENTS = new Set(["date", "timestamp"]);

export function sameType(a: StoredType, b: StoredType): boolean {
  if (a.name === b.name) return true;
  return a.kind === b.kind && widens(a.capacity, b.capacity) && widens(b.capacity, a.capacity);
}

/** What becomes of values of one type in a column that keeps another. */
export function fitOf(
  { capacity: values }: StoredType,
  { capacity: column }: StoredType,
): "fits" | "rounds" | "overflows" {
  if (widens(values, column) || (column.kind === "text" && textLength(values) <= (column.length ?? Infinity)))
    return "fits";
  if (values.kind === column.kind && (values.kind === "timestamp" || values.kind === "time"))
    return (values.precision ?? 6) > (column.precision ?? 6) ? "rounds" : "fits";
  if (MOMENTS.has(values.kind) && MOMENTS.has(column.kind)) return "rounds";
  return isNumeric(values) && (column.kind === "float" || losesOnlyDecimals(values, column)) ? "rounds" : "overflows";
}

/** The most characters that a value takes when it is written out. */
function textLength(shape: TypeShape): number {
  if (shape.kind === "integer") return integerDigits(shape) + "-".length;
  return shape.kind === "uuid" ? UUID_LENGTH : Infinity;
}

function losesOnlyDecimals(values: TypeShape, column: TypeShape): boolean {
  if (values.kind !== "decimal" || column.kind !== "decimal" || values.precision === undefined) return false;
  return widens({ ...values, precision: values.precision - (values.scale ?? 0), scale: 0 }, column);
}
