import { readType, type TypeNames } from "../schema/type-names";
import { isNumeric, type TypeShape } from "../schema/type-shape";
import { asWritten, backslashQuoted, decimalType } from "./spelling";
import { booleanFromText, isScalar, type Casts } from "./casts";
import { DATE_PATTERN } from "./checked-casts";
import { FAILS_TWICE, usualStatements, type ColumnRef, type Statements } from "./statements";
import type { Warehouse } from "./warehouse";

const INTEGER_WIDTHS = [8, 16, 32, 64, 128, 256];

const TYPES: TypeNames = [
  ["bool,boolean", { kind: "boolean" }],
  ...INTEGER_WIDTHS.flatMap((bits): TypeNames => [
    [`int${bits}`, { kind: "integer", bits }],
    [`uint${bits}`, { kind: "integer", bits, unsigned: true }],
  ]),
  ["decimal", { kind: "decimal", precision: 10, scale: 0 }],
  ["float32", { kind: "float", bits: 32 }],
  ["float64", { kind: "float", bits: 64 }],
  ["string", { kind: "text" }],
  ["fixedstring", { kind: "text", fixed: true }],
  ["date,date32", { kind: "date" }],
  ["time,time64", { kind: "time" }],
  ["datetime", { kind: "timestamp", precision: 0 }],
  ["datetime64", { kind: "timestamp", precision: 3 }],
  ["uuid", { kind: "uuid" }],
  ["json", { kind: "json" }],
  ["enum,enum8,enum16", { kind: "enum" }],
  ["point,ring,polygon,multipolygon", { kind: "spatial" }],
];

function typeFor(shape: TypeShape): string {
  switch (shape.kind) {
    case "boolean":
      return "Bool";
    case "integer":
      return `${shape.unsigned ? "UInt" : "Int"}${INTEGER_WIDTHS.find((bits) => bits >= (shape.bits ?? 64)) ?? 64}`;
    case "decimal":
      return decimalType("Decimal", shape, 76).replace(",", ", ");
    case "float":
      return shape.bits === 32 ? "Float32" : "Float64";
    case "date":
      return "Date32";
    case "timestamp":
      return "DateTime64(6)";
    case "uuid":
      return "UUID";
    case "array":
      return shape.element ? `Array(${typeFor(shape.element)})` : "String";
    default:
      return "String";
  }
}

/** The type inside `Nullable` and `LowCardinality`, which do not change its meaning. */
function unwrapped(type: string): string {
  const inner = /^(?:Nullable|LowCardinality)\((.*)\)$/is.exec(type)?.[1];
  return inner === undefined ? type : unwrapped(inner);
}

const quote = (name: string): string => backslashQuoted("`", name);
const literal = (text: string): string => backslashQuoted("'", text);

/** Arrays, maps and tuples cannot be nullable. */
function nullableType({ type, shape }: ColumnRef): string {
  if (!isScalar(shape) || type.includes("Nullable(")) return type;
  return type.startsWith("LowCardinality(") ? `LowCardinality(Nullable(${unwrapped(type)}))` : `Nullable(${type})`;
}

function declaredType(column: ColumnRef): string {
  return column.nullable ? nullableType(column) : column.type;
}

const statements: Statements = {
  ...usualStatements(quote),
  createTable(table, columns, key) {
    const lines = columns.map((column) => `${column.sql} ${key.includes(column) ? column.type : declaredType(column)}`);
    const engine = key.length === 0 ? "MergeTree" : "ReplacingMergeTree";
    const order = `tuple(${key.map(({ sql }) => sql).join(", ")})`;
    return `CREATE TABLE IF NOT EXISTS ${table.sql} (\n  ${lines.join(",\n  ")}\n) ENGINE = ${engine} ORDER BY ${order}`;
  },
  addColumn: (table, column) =>
    `ALTER TABLE ${table.sql} ADD COLUMN IF NOT EXISTS ${column.sql} ${nullableType(column)}`,
  widenColumn: (table, column) => [`ALTER TABLE ${table.sql} MODIFY COLUMN ${column.sql} ${declaredType(column)}`],
  dropNotNull: (table, column) => [`ALTER TABLE ${table.sql} MODIFY COLUMN ${column.sql} ${nullableType(column)}`],
  renameColumn: (table, from, to) => [`ALTER TABLE ${table.sql} RENAME COLUMN IF EXISTS ${from.sql} TO ${to.sql}`],
  renameTable: (table, to) => `RENAME TABLE ${table.sql} TO ${to.sql}`,
  update: (table, assignment, condition) =>
    `ALTER TABLE ${table.sql}\nUPDATE ${assignment}\nWHERE ${condition}\nSETTINGS mutations_sync = 2`,
  // A column that is not Nullable reads as zero or as empty until it is written.
  isUnfilled: ({ sql }) => `ifNull(${sql} = defaultValueOfArgumentType(${sql}), ${sql} IS NULL)`,
  isFilled: ({ sql }) => `ifNull(${sql} != defaultValueOfArgumentType(${sql}), ${sql} IS NOT NULL)`,
  // OR REPLACE would replace a table of that name as well.
  createView: (view, query) =>
    `CREATE VIEW IF NOT EXISTS ${view.sql} AS\n${query}\nSETTINGS prefer_column_name_to_alias = 1`,
  cautions: {
    renameTable: FAILS_TWICE,
    createView: "If an older view has this name, drop it first.",
    widenColumn: "ClickHouse refuses this for a column of the sorting key.",
  },
};

function castOrNull(value: string, type: string, { kind, precision = 0, scale = 0 }: TypeShape): string {
  const cast = `accurateCastOrNull(${value}, ${literal(unwrapped(type))})`;
  // A decimal takes whatever fits its storage, which may be more digits than it declares.
  return kind === "decimal" ? `if(abs(toFloat64OrNull(${value})) < 1e${precision - scale}, ${cast}, NULL)` : cast;
}

const casts: Casts = {
  toText: (value, from) => (from.kind === "other" ? undefined : `toString(${value})`),
  fromText(text, { type, shape }) {
    if (shape.kind === "boolean") return booleanFromText(text, ["true", "false"]);
    const cast = isScalar(shape) ? castOrNull(text, type, shape) : undefined;
    // A day that does not exist would be read as another.
    const isMoment = shape.kind === "date" || shape.kind === "timestamp";
    return isMoment ? `if(match(${text}, '^${DATE_PATTERN}'), ${cast}, NULL)` : cast;
  },
  withinFamily(value, from, { type, shape }) {
    const isRounded = isNumeric(from) && shape.kind !== "float";
    const input = isRounded ? `toString(round(${value}, ${shape.scale ?? 0}))` : value;
    return castOrNull(input, type, shape);
  },
  textLength: "length",
};

export const clickhouse: Warehouse = {
  id: "clickhouse",
  title: "ClickHouse",
  fold: asWritten,
  ignoresCase: false,
  quote,
  literal,
  typeFor,
  shapeOf: (type) => readType(TYPES, unwrapped(type)),
  statements,
  casts,
};
