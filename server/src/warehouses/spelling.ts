import { integerDigits, type TypeShape } from "../schema/type-shape";

export const asWritten = (name: string): string => name;
export const upperCase = (name: string): string => name.toUpperCase();
export const lowerCase = (name: string): string => name.toLowerCase();

export function doubleQuoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** Between two `mark`s, for a warehouse in which a backslash escapes. */
export function backslashQuoted(mark: string, text: string): string {
  const escaped = text.replaceAll("\\", "\\\\").replaceAll(mark, `\\${mark}`);
  return mark + escaped.replaceAll("\n", "\\n").replaceAll("\r", "\\r") + mark;
}

/** The scale that a decimal with no limit of its own is given. */
const USUAL_SCALE = 9;

/** `name(precision,scale)` for a decimal or an integer, in at most `most` digits. Whole digits are kept first. */
export function decimalType(name: string, shape: TypeShape, most: number): string {
  const precision = shape.kind === "integer" ? integerDigits(shape) : shape.precision;
  if (precision === undefined) return `${name}(${most},${USUAL_SCALE})`;
  const scale = Math.max(0, shape.scale ?? 0);
  const whole = Math.min(most, Math.max(0, precision - (shape.scale ?? 0)));
  const kept = Math.min(scale, most - whole);
  return `${name}(${whole + kept},${kept})`;
}

/** The narrowest of the three standard signed integers that holds the shape's values, if one does. */
export function standardInteger({ bits = 64, unsigned }: TypeShape): string | undefined {
  const needed = unsigned ? bits + 1 : bits;
  if (needed <= 16) return "SMALLINT";
  if (needed <= 32) return "INTEGER";
  return needed <= 64 ? "BIGINT" : undefined;
}
