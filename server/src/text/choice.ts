import * as z from "zod";
import { didYouMean, nearMiss } from "./near-miss";

const squeeze = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, "");

/** One of `values`, in any letter case and with or without hyphens and underscores. */
export function choice<const T extends string>(
  values: readonly T[],
  aliases: Readonly<Record<string, T>> = {},
): z.ZodType<T> {
  const canonical = (typed: unknown): unknown => {
    if (typeof typed !== "string") return typed;
    const alias = Object.entries(aliases).find(([name]) => squeeze(name) === squeeze(typed));
    return alias?.[1] ?? values.find((value) => squeeze(value) === squeeze(typed)) ?? typed;
  };
  const error = ({ input }: { input: unknown }): string =>
    typeof input === "string"
      ? `${input} is not one of ${values.join(", ")}.${didYouMean(nearMiss(input, values))}`
      : `Expected one of ${values.join(", ")}.`;
  return z.preprocess(canonical, z.enum(values, { error }));
}
