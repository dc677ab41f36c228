// Reads a data type, and spells it in lower case with its default sizes written out.
import { keyOf } from "../../schema/catalog";
import { didYouMean, nearMiss } from "../../text/near-miss";
import { belongsToHost, qualify, type DottedNameAt } from "../ddl/lookup";
import type { Execution } from "../execution";
import type { Cursor } from "../syntax/cursor";
import { refuse, serverError } from "./errors";

export interface WrittenType {
  readonly name: DottedNameAt;
  readonly sizes: readonly string[];
}

interface ResolvedType {
  readonly type: string;
  /** What a column of the type is when its definition does not say. */
  readonly nullable: boolean;
}

const UNSIZED = `bigint int smallint tinyint bit money smallmoney real date datetime smalldatetime text ntext image
  uniqueidentifier xml sql_variant hierarchyid geography geometry timestamp json`.split(/\s+/);
const LONGEST = new Map(
  Object.entries({ char: 8000, varchar: 8000, binary: 8000, varbinary: 8000, nchar: 4000, nvarchar: 4000 }),
);
const WITH_FRACTION = ["datetime2", "datetimeoffset", "time"];
const SYNONYMS = new Map(
  Object.entries({ integer: "int", dec: "decimal", character: "char", rowversion: "timestamp" }),
);
const SINGLE_PRECISION_BITS = 24;

export function parseType(cursor: Cursor): WrittenType {
  const national = cursor.accept("NATIONAL") ? "n" : "";
  let name = cursor.qualifiedName("a data type");
  const word = SYNONYMS.get(name.name.toLowerCase()) ?? name.name.toLowerCase();
  if (cursor.accept("VARYING"))
    name = { ...name, name: `${national || (word === "nchar" ? "n" : "")}var${word.replace(/^n/, "")}` };
  else if (national) name = { ...name, name: `n${word}` };
  else if (word === "double" && cursor.accept("PRECISION")) name = { ...name, name: "float" };
  if (!cursor.at("(")) return { name, sizes: [] };
  const size = (): string =>
    cursor.accept("MAX") ? "max" : word === "xml" ? cursor.slice(cursor.skipTo()) : String(cursor.number());
  return { name, sizes: cursor.parenthesized(() => cursor.list(size)) };
}

/** Undefined for a type that is not the server's own. `length` is the default, which is larger in a cast. */
export function spellSystemType({ name, sizes: [first, second] }: WrittenType, length = "1"): string | undefined {
  const lower = name.name.toLowerCase();
  const base = SYNONYMS.get(lower) ?? lower;
  if (UNSIZED.includes(base)) return base;
  if (LONGEST.has(base) || base === "vector") return `${base}(${first ?? length})`;
  if (WITH_FRACTION.includes(base)) return `${base}(${first ?? 7})`;
  if (base === "decimal" || base === "numeric") return `${base}(${first ?? 18},${second ?? 0})`;
  if (base === "float") return Number(first ?? Infinity) > SINGLE_PRECISION_BITS ? "float" : "real";
  return base === "sysname" ? "nvarchar(128)" : undefined;
}

/** An alias type gives its base type, as INFORMATION_SCHEMA does. */
export function resolveType(execution: Execution, written: WrittenType): ResolvedType {
  const { name, sizes } = written;
  const lower = name.name.toLowerCase();
  const system = spellSystemType(written);
  const most = LONGEST.get(lower);
  if (most !== undefined && Number(sizes[0]) > most)
    refuse(
      execution,
      "typeTooLong",
      `${lower} holds at most ${most}; for more, write ${lower.replace(/^(n?)(?:var)?/, "$1var")}(max).`,
    );
  if (sizes.length > 0 && /^(?:(?:big|small|tiny)?int|bit|date|datetime|uniqueidentifier)$/.test(system ?? ""))
    refuse(execution, "typeTakesNoSize", `The type ${lower} takes no size.`);
  if (system !== undefined) return { type: system, nullable: lower !== "sysname" && system !== "timestamp" };
  const own = execution.catalog.types.get(keyOf("sqlserver", qualify(execution, name)));
  if (own) return { type: own.baseType ?? lower, nullable: own.notNull !== true };
  if (belongsToHost(execution, name) && !execution.options.forwardReferences) return { type: lower, nullable: true };
  const near = nearMiss(lower, [...UNSIZED, ...LONGEST.keys(), ...WITH_FRACTION, "decimal", "numeric", "float"]);
  const suggestion = near === undefined ? undefined : { place: execution.locate(name.span), replacement: near };
  const message = `There is no type ${name.name}.${didYouMean(near)}`;
  return execution.refuse({ ...serverError("noType"), message, suggestion }, name.span);
}

export function isLargeType(type: string): boolean {
  return /\(max\)$|^(?:n?text|image|xml)$/.test(type);
}
