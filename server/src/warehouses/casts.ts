import { isNumeric, sameFamily, widens, type TypeKind, type TypeShape } from "../schema/type-shape";
import type { ColumnRef } from "./statements";

type Target = Pick<ColumnRef, "type" | "shape">;

/** How a warehouse converts values. Each function gives undefined for what it cannot do without the risk of an error. */
export interface Casts {
  toText(value: string, from: TypeShape): string | undefined;
  /** NULL for text that is not a value of the type. */
  fromText(text: string, to: Target): string | undefined;
  /** Between two numbers, or two dates or timestamps. Where it is absent, they go through text. */
  withinFamily?(value: string, from: TypeShape, to: Target): string;
  /** The function that measures text as a column's limit does. */
  readonly textLength: string;
  readonly booleans?: readonly [whenTrue: string, whenFalse: string];
}

/** The kinds whose text every warehouse writes and reads in the same way. */
const SCALARS: ReadonlySet<TypeKind> = new Set([
  "boolean",
  "integer",
  "decimal",
  "float",
  "text",
  "date",
  "time",
  "timestamp",
  "uuid",
  "enum",
] as const);

/** No number, time or label is longer as text. */
const LONGEST_SCALAR = 1000;

export function isScalar({ kind }: TypeShape): boolean {
  return SCALARS.has(kind);
}

/** The column's value as the target's type: NULL where it does not convert, and never an error. */
export function safeCast(
  casts: Casts,
  from: Pick<ColumnRef, "sql" | "type" | "shape">,
  to: Target,
): string | undefined {
  const { sql: value, shape } = from;
  if (from.type === to.type || (shape.kind === "text" && widens(shape, to.shape))) return value;
  const [yes, no] = casts.booleans ?? ["TRUE", "FALSE"];
  const either = (one: string, other: string): string =>
    `CASE WHEN ${value} = ${no} THEN ${other} WHEN ${value} <> ${no} THEN ${one} END`;
  if (shape.kind === "boolean" && isNumeric(to.shape)) return shape.bits ? value : either("1", "0");
  if (isNumeric(shape) && to.shape.kind === "boolean")
    return `CASE WHEN ${value} = 0 THEN ${no} WHEN ${value} <> 0 THEN ${yes} END`;
  const isMeasure = isNumeric(shape) || shape.kind === "date" || shape.kind === "timestamp";
  if (casts.withinFamily && isMeasure && sameFamily(shape, to.shape)) return casts.withinFamily(value, shape, to);

  let text: string | undefined = value;
  if (shape.kind === "boolean" && !shape.bits) text = either("'true'", "'false'");
  else if (shape.kind !== "text") text = casts.toText(value, shape);
  if (text === undefined) return undefined;
  if (to.shape.kind !== "text") return casts.fromText(text, to);
  const { length } = to.shape;
  const isShort = shape.kind !== "text" && isScalar(shape) && (length ?? 0) >= LONGEST_SCALAR;
  return length === undefined || isShort
    ? text
    : `CASE WHEN ${casts.textLength}(${text}) <= ${length} THEN ${text} END`;
}

const TRUE_WORDS = ["1", "t", "true", "y", "yes", "on"];
const FALSE_WORDS = ["0", "f", "false", "n", "no", "off"];

/** A source's constant, given as its text, as a value of the target's type. */
export function constantAs(
  casts: Casts,
  literal: (text: string) => string,
  text: string,
  to: Target,
): string | undefined {
  const [yes, no] = casts.booleans ?? ["TRUE", "FALSE"];
  if (to.shape.kind === "boolean" && TRUE_WORDS.includes(text.toLowerCase())) return yes;
  if (to.shape.kind === "boolean" && FALSE_WORDS.includes(text.toLowerCase())) return no;
  if (isNumeric(to.shape) && /^-?\d+(?:\.\d+)?$/.test(text)) return text;
  if (isNumeric(to.shape) && /^(?:true|false)$/i.test(text)) return text.toLowerCase() === "true" ? "1" : "0";
  return to.shape.kind === "text" ? literal(text) : casts.fromText(literal(text), to);
}

/** For a warehouse with no boolean cast from text. */
export function booleanFromText(text: string, [yes, no]: readonly [string, string]): string {
  const among = (list: readonly string[]): string =>
    `LOWER(TRIM(${text})) IN (${list.map((word) => `'${word}'`).join(", ")})`;
  return `CASE WHEN ${among(TRUE_WORDS)} THEN ${yes} WHEN ${among(FALSE_WORDS)} THEN ${no} END`;
}
