import { outputOf, type Output, type Stem } from "../../formats/neosync/transformers";
import type { Catalog } from "../../schema/catalog";
import type { Column } from "../../schema/table";
import { isNumeric, shapeOf, type TypeKind, type TypeShape } from "../../schema/type-shape";
import { largestValue, needsValue, takesNull } from "./column-facts";

/** `certain` is false where only some values are refused. `reason` follows the transformer's name. */
interface Misfit {
  readonly certain: boolean;
  readonly reason: string;
}

type Options = (name: string) => string | undefined;

const NUMBERS: readonly TypeKind[] = ["integer", "decimal", "float"];
const MOMENTS: readonly TypeKind[] = ["date", "time", "timestamp"];
/** The kinds of column that take each output, besides text, which takes all. */
const TAKEN_BY: Partial<Readonly<Record<Output, readonly TypeKind[]>>> = {
  boolean: ["boolean", "bits"],
  integer: NUMBERS,
  float: NUMBERS,
  time: MOMENTS,
  uuid: ["uuid"],
  text: [],
};
const NOUNS: Partial<Readonly<Record<Output, string>>> = {
  boolean: "booleans",
  integer: "integers",
  float: "numbers",
  time: "timestamps",
  uuid: "UUIDs",
};
const ALL_DIGITS: readonly Stem[] = ["generateZipcode", "generateStringPhoneNumber"];
/** Neosync's own upper bound for a number that is given none. */
const DEFAULT_MAXIMUM = 10_000;

/** Why the destination would refuse what the transformer writes to the column, if it would. */
export function misfitOf(catalog: Catalog, column: Column, stem: Stem, option: Options): Misfit | undefined {
  const output = outputOf(stem);
  if (output === "null")
    return takesNull(catalog, column) ? undefined : certain("writes NULL, and the column is NOT NULL");
  if (output === "default")
    return needsValue(catalog, column) ? certain("needs a default, and the column has none") : undefined;
  if (output === "any" && stem !== "generateCategorical") return undefined;
  const shape = shapeOf(catalog, column.type);
  if (stem === "generateCategorical") return categoryMisfit(shape, option("categories"));
  return kindMisfit(catalog, column, shape, stem) ?? sizeMisfit(column, shape, stem, option);
}

function certain(reason: string): Misfit {
  return { certain: true, reason };
}

function kindMisfit({ dialect }: Catalog, column: Column, shape: TypeShape, stem: Stem): Misfit | undefined {
  const output = outputOf(stem);
  const noun = NOUNS[output] ?? "text";
  if (shape.kind === "other" || shape.kind === "binary" || TAKEN_BY[output]?.includes(shape.kind)) return undefined;
  if (shape.kind === "text") {
    const readsNumbers = stem.startsWith("transform") && (output === "integer" || output === "float");
    return readsNumbers ? certain(`reads ${noun}, and the column is ${column.type}`) : undefined;
  }
  // Outside PostgreSQL a boolean is a small number.
  const isFlag = (output === "boolean" && isNumeric(shape)) || (output === "integer" && shape.kind === "boolean");
  if ((isFlag && dialect !== "postgres") || (ALL_DIGITS.includes(stem) && isNumeric(shape))) return undefined;
  return {
    certain: shape.kind !== "json" && shape.kind !== "xml",
    reason: `writes ${noun}, and the column is ${column.type}`,
  };
}

function sizeMisfit(column: Column, shape: TypeShape, stem: Stem, option: Options): Misfit | undefined {
  if (
    stem === "generateFloat64" &&
    shape.kind === "decimal" &&
    shape.precision !== undefined &&
    option("precision") === undefined
  )
    return certain(`crashes on ${column.type} unless it is given a precision`);
  const isText = shape.kind === "text";
  const [least, most] = (isText ? lengthsOf(stem, option) : isNumeric(shape) ? valuesOf(stem, option) : undefined) ?? [
    0, 0,
  ];
  const limit = isText ? (shape.length ?? Infinity) : largestValue(shape);
  if (most <= limit) return undefined;
  const size = isText ? `${least === most ? "" : "up to "}${most} characters` : `numbers up to ${most}`;
  return { certain: least > limit, reason: `writes ${size}, and the column is ${column.type}` };
}

/** Of the transformers that do not shorten their output to fit. */
function lengthsOf(stem: Stem, option: Options): readonly [number, number] | undefined {
  if (stem === "generateSsn") return [11, 11];
  if (stem === "generateSha256hash") return [64, 64];
  if (stem === "generateUuid") return option("includeHyphens") === "false" ? [32, 32] : [32, 36];
  if (stem !== "generateStringPhoneNumber" && stem !== "generateE164PhoneNumber") return undefined;
  const plus = Number(stem === "generateE164PhoneNumber");
  return [Number(option("min") ?? 9) + plus, Number(option("max") ?? 15) + plus];
}

function valuesOf(stem: Stem, option: Options): readonly [number, number] | undefined {
  if (stem === "generateCardNumber") return [1e15, 1e16];
  if (stem === "generateInt64PhoneNumber") return [1e9, 9_999_999_999];
  if (stem !== "generateInt64" && stem !== "generateFloat64") return undefined;
  return [Number(option("min") ?? 1), Math.floor(Number(option("max") ?? DEFAULT_MAXIMUM)) || 0];
}

function categoryMisfit(
  { kind, labels, length = Infinity }: TypeShape,
  categories: string | undefined,
): Misfit | undefined {
  const values = categories?.split(",") ?? [];
  const refused = values.filter((value) =>
    kind === "enum" ? !labels?.includes(value) : kind === "text" && value.length > length,
  );
  if (refused.length === 0) return undefined;
  return {
    certain: refused.length === values.length,
    reason: `writes ${refused.join(", ")}, which the column does not take`,
  };
}
