import { appliedCatalog } from "../../history/history";
import { quoteQualified, quoteText } from "../../schema/quote";
import { userTypeOf } from "../../schema/type-shape";
import { sameName } from "../../schema/table";
import type { Consequence } from "../consequence";
import type { Scope } from "../model/scope";
import { before, evolve } from "../rules/remedies";
import type { PipelineInput } from "../tool";

/** A subscriber has enums of its own, and cannot read a label that they lack. */
export function missingLabels({ history }: PipelineInput, scope: Scope): Consequence[] {
  const catalog = appliedCatalog(history);
  return history.pending
    .flatMap(({ changes }) => changes)
    .flatMap((cause): Consequence[] => {
      const { change } = cause;
      if (change.kind !== "changeType" || !change.before || !change.after || change.after.uncertain) return [];
      const { before: type, after } = change;
      const labels = after.labels?.filter((label) => !type.labels?.includes(label)) ?? [];
      const isOfType = (column: { type: string }): boolean => {
        const declared = userTypeOf(catalog, column.type);
        return declared !== undefined && sameName(declared, type);
      };
      const table =
        labels.length === 0
          ? undefined
          : catalog.tables.find(
              (each) =>
                !each.uncertain && scope.selects(each, catalog) && scope.visible(each, catalog).columns.some(isOfType),
            );
      if (!table) return [];
      const quoted = labels.map((label) => quoteText("postgres", label));
      const steps = quoted.map((label) => {
        const sql = `ALTER TYPE ${quoteQualified("postgres", type)} ADD VALUE IF NOT EXISTS ${label}`;
        return before({ kind: "statement", sql });
      });
      return [
        {
          code: "fails-on-value",
          severity: "warning",
          message: `${scope.title} fails on the first ${quoted.join(" or ")} in ${table.name}: the subscriber's ${type.name} lacks that label.`,
          at: cause.place,
          cause,
          table: table.name,
          column: table.columns.find(isOfType)?.name ?? null,
          remedies: [evolve(`Add the label to ${type.name} on the subscriber first`, ...steps)],
        },
      ];
    });
}
