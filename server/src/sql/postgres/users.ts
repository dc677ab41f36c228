import type { Catalog } from "../../schema/catalog";
import type { QualifiedName, Table } from "../../schema/table";
import { tableIndex } from "../../schema/table-index";
import { usesOf } from "./expressions";

/** Without its modifiers and array brackets. */
export const bareTypeOf = (spelled: string): string => spelled.replace(/(?:\([^"]*\))?(?:\[\])*$/, "");

/** The tables with a column, or a default, of a type that `bareTypeOf` spells so. */
export const tablesWithType = tableIndex({
  fields: ["columns"],
  keysOf: ({ columns }) =>
    [...new Set(columns.flatMap(({ type, default: value }) => [type, value?.type ?? type]))].map(bareTypeOf),
});

const byUsedName = tableIndex({
  fields: ["view", "columns", "constraints", "indexes", "triggers", "ofType"],
  keysOf: (table) =>
    [...usesOf(table), table.ofType, ...table.triggers.map(({ routine }) => routine)].flatMap(
      (used) => used?.name ?? [],
    ),
});

/** The tables whose expressions, triggers or `OF` clause name some object of this bare name. */
export function tablesNaming(catalog: Catalog, { name }: QualifiedName): Table[] {
  return byUsedName(catalog, name);
}
