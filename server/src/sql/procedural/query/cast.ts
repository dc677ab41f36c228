import type { Frame } from "../frame";
import {
  isKnown,
  isList,
  numberOf,
  numberOrUnknown,
  ObjectId,
  overOptions,
  SOMETHING,
  textOf,
  truthOf,
  UNKNOWN,
  type Value,
} from "../value";

const TEXT =
  /^(?:n?(?:var)?char|character|bpchar|(?:tiny|medium|long|n|ci)?text|name|sysname|(?:var)?binary|information_schema\.)/;
const INTEGER = /^(?:(?:tiny|small|medium|big)?int(?:eger|\d)?|(?:un)?signed|bit)\b/;
const FRACTION = /^(?:numeric|decimal|real|double|float\d?)\b/;
/** We do no arithmetic on these, and the server would spell them in its own way. */
const OPAQUE = /^(?:(?:small)?date(?:time\w*)?|time(?:stamp)?(?:tz)?|interval|jsonb?|bytea|xml)\b/;
const ARRAY_ELEMENT = /"((?:[^"\\]|\\.)*)"|[^,\s][^,]*/g;

export function cast(frame: Frame, value: Value, type: string): Value {
  return overOptions([value], ([option = null]) => castOne(frame, option, type.replace(/^pg_catalog\./, "")));
}

function castOne(frame: Frame, value: Value, type: string): Value {
  if (value === null || value === UNKNOWN) return value;
  if (type.endsWith("[]")) {
    const items = listOf(value);
    frame.run.spend(items?.length ?? 0);
    return items ? items.map((item) => cast(frame, item, isList(item) ? type : type.slice(0, -2))) : UNKNOWN;
  }
  const special = frame.program.language.functions[`::${type}`];
  if (special) return value instanceof ObjectId ? value : isKnown(value) ? special([value], frame) : SOMETHING;
  if (TEXT.test(type)) return spell(frame, value);
  if (type.startsWith("bool")) return truthOf(value);
  if (value instanceof ObjectId) return value;
  if (INTEGER.test(type)) return numberOrUnknown(Math.round(numberOf(value)));
  if (FRACTION.test(type))
    return numberOrUnknown(
      Number(numberOf(value).toFixed(Number(/,\s*(\d)\)/.exec(type)?.[1] ?? (type.includes("(") ? 0 : 9)))),
    );
  return OPAQUE.test(type) ? SOMETHING : value;
}

/** The value as the dialect writes it into a string. */
export function spell(frame: Frame, value: Value): string {
  return textOf(typeof value === "boolean" && frame.dialect !== "postgres" ? Number(value) : value);
}

/** An array, or the text of one with at most two dimensions. */
export function listOf(value: Value | undefined): readonly Value[] | undefined {
  if (isList(value)) return value;
  if (typeof value !== "string" || !isKnown(value)) return undefined;
  if (/^\{\s*\{[^"]*\}$/.test(value)) return value.match(/\{[^{}]*\}/g)?.map((inner) => listOf(inner) ?? UNKNOWN);
  if (!/^\{[^{}]*\}$/.test(value)) return undefined;
  return [...value.slice(1, -1).matchAll(ARRAY_ELEMENT)].map(
    ([bare, quoted]) => quoted?.replace(/\\(.)/g, "$1") ?? (/^null$/i.test(bare) ? null : bare.trim()),
  );
}
