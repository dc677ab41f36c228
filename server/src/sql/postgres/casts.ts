// Which conversions the server is certain to refuse. Of a type that is not listed here, nothing is certain.
import type { Catalog } from "../../schema/catalog";
import { elementOf, userTypeOf, withoutModifiers } from "./type-names";

export const NUMBERS_BY_WIDTH = ["smallint", "integer", "bigint", "numeric", "real", "double precision"];
export const MOMENTS_BY_WIDTH = ["date", "timestamp without time zone", "timestamp with time zone"];
export const STRINGS = ["text", "character varying", "bpchar"];

const FAMILIES = new Map([
  ...NUMBERS_BY_WIDTH.map((type) => [type, "number"] as const),
  ...MOMENTS_BY_WIDTH.map((type) => [type, "moment"] as const),
  ...STRINGS.map((type) => [type, "string"] as const),
  ["json", "json"],
  ["jsonb", "json"],
  ["boolean", "boolean"],
  ["uuid", "uuid"],
  ["bytea", "bytea"],
  ["interval", "interval"],
  ["inet", "address"],
  ["cidr", "address"],
]);

/** The type under a domain, without modifiers. */
export function baseOf(catalog: Catalog, type: string): string {
  let base = withoutModifiers(type);
  // Bounded, since domains that may or may not exist can form a circle.
  for (let depth = 0; depth < 32 && !FAMILIES.has(base); depth++) {
    const under = userTypeOf(catalog, base)?.baseType;
    if (under === undefined) break;
    base = withoutModifiers(under);
  }
  return base;
}

/** Types of one family convert to each other on assignment. An enum or a composite is a family of its own. */
function familyOf(catalog: Catalog, type: string): string | undefined {
  const base = baseOf(catalog, type);
  const element = elementOf(base);
  if (element !== undefined) {
    const family = elementOf(baseOf(catalog, element)) === undefined ? familyOf(catalog, element) : undefined;
    return family && `${family}[]`;
  }
  const own = FAMILIES.has(base) ? undefined : userTypeOf(catalog, base);
  return (own?.kind === "enum" || own?.kind === "composite") && !own.uncertain
    ? `${own.kind} ${base}`
    : FAMILIES.get(base);
}

function familiesOf(catalog: Catalog, from: string, to: string): [string, string] | undefined {
  const [source, target] = [familyOf(catalog, from), familyOf(catalog, to)];
  return catalog.customTyping || source === undefined || target === undefined ? undefined : [source, target];
}

export function cannotAssign(catalog: Catalog, from: string, to: string): boolean {
  const [source, target] = (from === to ? undefined : familiesOf(catalog, from, to)) ?? [];
  if (source === undefined || source === target || target === "string") return false;
  return !(target === "string[]" && source.endsWith("[]"));
}

/** Whether even an explicit cast is refused. */
export function cannotCast(catalog: Catalog, from: string, to: string): boolean {
  const [source, target] = familiesOf(catalog, from, to) ?? [];
  if (source === undefined || target === undefined || source === target) return false;
  if (source === "string" || target === "string") return false;
  const [fromElement, toElement] = [elementOf(baseOf(catalog, from)), elementOf(baseOf(catalog, to))];
  if (fromElement !== undefined && toElement !== undefined) return cannotCast(catalog, fromElement, toElement);
  const pair = `${baseOf(catalog, from)}>${baseOf(catalog, to)}`;
  if (pair.startsWith("jsonb>")) return target !== "number" && target !== "boolean";
  return !/^(?:integer>boolean|boolean>integer|bytea>(?:\w*int\w*|uuid)|(?:\w*int\w*|uuid)>bytea)$/.test(pair);
}

/** Whether a foreign key's column cannot be compared with the one that it refers to. */
export function cannotReference(catalog: Catalog, from: string, to: string): boolean {
  const [source, target] = (from === to ? undefined : familiesOf(catalog, from, to)) ?? [];
  if (source !== target) return true;
  if (source !== "number") return false;
  // Integers compare with each other, as do floats; otherwise the key must widen to its target.
  const rank = (type: string): number => [0, 0, 0, 1, 2, 2][NUMBERS_BY_WIDTH.indexOf(baseOf(catalog, type))] ?? 0;
  return rank(from) > rank(to);
}

/** Loose on purpose: what does not match is certain to be no value of the family. */
const LITERAL_FORMS = new Map([
  ["number", /\d|nan|inf/i],
  ["boolean", /^\s*[tfyno01]/i],
  ["uuid", /.{32}/],
  ["composite", /^\s*\(/],
  ["array", /^\s*(?:\{|\[[^]*=)/],
  ["json", /^\s*(?:[{["\d-]|true|false|null)/],
]);

/** Why the text is no value of the type, if it is certain to be none. */
export function literalFault(catalog: Catalog, text: string, type: string): string | undefined {
  const base = baseOf(catalog, type);
  const [family = ""] = elementOf(base) === undefined ? (familyOf(catalog, base)?.split(" ") ?? []) : ["array"];
  if (family === "enum")
    return userTypeOf(catalog, base)?.labels?.includes(text) ? undefined : `The enum ${base} has no label '${text}'.`;
  return LITERAL_FORMS.get(family)?.test(text) === false ? `'${text}' is not a valid ${base}.` : undefined;
}
