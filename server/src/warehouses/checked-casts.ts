// For warehouses that have no safe cast: a value is matched against a pattern, and its range checked, before it is cast.
import type { TypeShape } from "../schema/type-shape";

const LEAP_DAY = "([0-9]{2}(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)-02-29";
const OTHER_DAY = "(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31";
export const DATE_PATTERN = `([1-9][0-9]{3}-(${OTHER_DAY})|${LEAP_DAY})`;
const TIME = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,6})?";

/** The text that surely casts to the shape's kind. No pattern has a backslash, which each warehouse reads differently. */
export function patternOf({ kind }: TypeShape): string | undefined {
  switch (kind) {
    case "integer":
    case "decimal":
      return "^ *[-+]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30}) *$";
    case "float":
      return "^ *[-+]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30})([eE][-+]?[0-9]{1,2})? *$";
    case "date":
    case "timestamp":
      return `^${DATE_PATTERN}( ${TIME})?$`;
    case "time":
      return `^${TIME}$`;
    default:
      return undefined;
  }
}

/** The number, rounded as the target rounds, or NULL when it is outside the target's range. */
export function numberInRange(number: string, shape: TypeShape): string {
  const { kind, bits = 64, unsigned, precision, scale = 0 } = shape;
  if (kind === "float") return bits > 32 ? number : between(number, unsigned ? "0" : "-3.4E38", "3.4E38");
  if (kind === "integer") {
    const limit = 1n << BigInt(unsigned ? bits : bits - 1);
    return between(`ROUND(${number}, 0)`, unsigned ? "0" : `${-limit}`, `${limit - 1n}`);
  }
  if (precision === undefined) return number;
  const most = `${"9".repeat(precision - scale) || "0"}${scale > 0 ? `.${"9".repeat(scale)}` : ""}`;
  return between(`ROUND(${number}, ${scale})`, unsigned ? "0" : `-${most}`, most);
}

function between(value: string, least: string, most: string): string {
  return `CASE WHEN ${value} BETWEEN ${least} AND ${most} THEN ${value} END`;
}
