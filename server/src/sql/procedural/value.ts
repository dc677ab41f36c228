import type { QualifiedName, Table } from "../../schema/table";

/**
 * Alone, it is any value, null included. Inside a string it stands for any text, so that a partly known string
 * passes through concatenation and quoting like any other.
 */
export const UNKNOWN = "\uE000";
/** Unknown, but not null. */
export const SOMETHING = UNKNOWN + UNKNOWN;
/** The name of the current database where nothing states it. It equals itself, and may equal any other name. */
export const THIS_DATABASE = "\uE001";

const MAX_OPTIONS = 16;

/** What the server's catalog numbers: a table, an index, a type, a schema. */
export class ObjectId {
  constructor(
    /** Equal for the same object. */
    readonly key: string,
    /** What it is cast to as text. */
    readonly text: string,
    readonly name: QualifiedName,
    /** The table that it is, or belongs to. */
    readonly table?: Table,
  ) {}
}

/** One of a few values, as after `IF(<rows>, 'ALTER …', 'SELECT 1')`. */
export class Either {
  constructor(readonly options: readonly Value[]) {}
}

/** A field that is absent is unknown. */
export type Fields = Readonly<Record<string, Value>>;

export class RecordValue {
  constructor(readonly fields: Fields) {}
}

/** An array whose first subscript is 0, as pg_index.indkey's is. */
export class ZeroBased extends Array<Value> {}

export interface ResultRow {
  readonly values: readonly Value[];
  /** False when the server may return it any number of times, or not at all. */
  readonly sure: boolean;
}

/** A query's result; in a variable, an open cursor. */
export class Result {
  constructor(
    readonly columns: readonly string[],
    readonly rows: readonly ResultRow[],
    readonly fetched = 0,
  ) {}

  fieldsOf({ values }: ResultRow): Fields {
    return Object.fromEntries(this.columns.map((column, at) => [column, orUnknown(values[at])]));
  }
}

export type Value = null | boolean | number | string | readonly Value[] | ObjectId | Either | RecordValue | Result;
export type Truth = boolean | null | typeof UNKNOWN;

export const UNKNOWN_ROWS = new Result([], [{ values: [], sure: false }]);

export function orUnknown(value: Value | undefined): Value {
  return value === undefined ? UNKNOWN : value;
}

export function fieldOf(fields: Fields, name: string): Value | undefined {
  return Object.hasOwn(fields, name) ? fields[name] : undefined;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isKnown(value: Value): boolean {
  if (typeof value === "string") return !value.includes(UNKNOWN);
  return isList(value) ? value.every(isKnown) : !(value instanceof Either);
}

export function optionsOf(value: Value): readonly Value[] {
  return value instanceof Either ? value.options : [value];
}

export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a instanceof ObjectId && b instanceof ObjectId) return a.key === b.key;
  if (a instanceof Either && b instanceof Either) return sameValue(a.options, b.options);
  if (a instanceof RecordValue && b instanceof RecordValue)
    return sameValue(Object.entries(a.fields), Object.entries(b.fields));
  return isList(a) && isList(b) && a.length === b.length && a.every((item, at) => sameValue(item, b[at]));
}

/** A value that is one of `values`. Only those that may end up in a statement are worth telling apart. */
export function either(values: readonly Value[]): Value {
  const all = values.flatMap(optionsOf);
  const options: Value[] = [];
  for (const option of all) {
    if (!options.some((other) => sameValue(option, other))) options.push(option);
    if (options.length > MAX_OPTIONS) return either([UNKNOWN, longestText(all)]);
  }
  if (options.length === 1) return orUnknown(options[0]);
  if (options.every((option) => option instanceof Result)) return furthest(options);
  const isTelling = (option: Value): boolean =>
    typeof option === "string" ? option !== UNKNOWN : typeof option === "object" && option !== null;
  return options.some(isTelling) ? new Either(options) : UNKNOWN;
}

/** Where a string grows by a statement for each row, the longest names every table. */
function longestText(values: readonly Value[]): string {
  return values.reduce<string>(
    (longest, value) => (typeof value === "string" && value.length > longest.length ? value : longest),
    UNKNOWN,
  );
}

function furthest(cursors: readonly Result[]): Value {
  const [first] = cursors.toSorted((a, b) => b.fetched - a.fetched);
  return first && cursors.every(({ rows }) => rows === first.rows) ? first : UNKNOWN;
}

/** Applies `compute` to each combination of the arguments' options. */
export function overOptions(args: readonly Value[], compute: (args: readonly Value[]) => Value): Value {
  const at = args.findIndex((arg) => arg instanceof Either);
  if (at < 0) return compute(args);
  if (args.reduce<number>((count, arg) => count * optionsOf(arg).length, 1) > MAX_OPTIONS)
    return compute(args.map((arg) => (arg instanceof Either ? UNKNOWN : arg)));
  return either(optionsOf(orUnknown(args[at])).map((option) => overOptions(args.with(at, option), compute)));
}

export function truthOf(value: Value): Truth {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "number") return value !== 0;
  if (typeof value !== "string") return UNKNOWN;
  if (/^(?:t|true|y|yes|on|1)$/i.test(value)) return true;
  return /^(?:f|false|n|no|off|0|)$/i.test(value) ? false : UNKNOWN;
}

export function textOf(value: Value): string {
  if (value instanceof ObjectId) return value.text;
  if (isList(value))
    return value.every((item) => /^[\w.-]+$/.test(textOf(item))) ? `{${value.map(textOf).join()}}` : SOMETHING;
  return typeof value === "object" ? UNKNOWN : String(value);
}

/** NaN when it is not a known number. */
export function numberOf(value: Value | undefined): number {
  return value === "" || typeof value === "object" ? NaN : Number(value);
}

export function numberOrUnknown(number: number): Value {
  return Number.isSafeInteger(Math.trunc(number)) ? number : UNKNOWN;
}
