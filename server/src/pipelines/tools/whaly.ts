import * as z from "zod";
import type { TypeShape } from "../../schema/type-shape";
import type { ObservedTable } from "../destination";
import { defineTool } from "../model/define-tool";
import type { SyncEvent } from "../model/events";
import type { Sync } from "../model/sync";
import { fresh, frozen, resumed, splitByName } from "../rules/columns";
import { noEffect, noting, undocumented, when } from "../rules/general";
import { rewriteMissed, rowsStay, updateFollowsCursor } from "../rules/rows";
import { created, tableFrozen, tableResumed, tableSplit } from "../rules/tables";
import { splitByType, withoutSize, type TypeEvent } from "../rules/types";

const BIGQUERY_TYPES: Partial<Record<TypeShape["kind"], string>> = {
  text: "STRING",
  decimal: "NUMERIC",
  binary: "BYTES",
};
const SUFFIX =
  /^(__?)(?:STRING|INTEGER|NUMERIC|BOOLEAN|TIMESTAMP(?:_TZ)?|DATE|TIME|BYTES|BINARY|VARCHAR|NUMBER|ARRAY)$/i;
const SNOWFLAKE = "On Snowflake, the type in the name is unconfirmed";
const RELOAD = "On a full table, Whaly's published SDK empties the old column at the next reload";

/** Values pass through JSON Schema, which has few types and no sizes. */
function shape(source: TypeShape): TypeShape {
  const plain = withoutSize(source);
  switch (plain.kind) {
    case "float":
      return { kind: "decimal", name: plain.name };
    case "timestamp":
      return { ...plain, timeZone: true };
    case "array":
      return { ...plain, element: plain.element && shape(plain.element) };
    case "integer":
    case "decimal":
    case "boolean":
    case "date":
    case "time":
    case "binary":
      return plain;
    default:
      return { kind: "text", name: plain.name };
  }
}

function typeWord(kind: TypeShape["kind"]): string {
  return BIGQUERY_TYPES[kind] ?? kind.toUpperCase();
}

function bigQueryType({ kind, element }: TypeShape): string {
  return element ? `ARRAY<${bigQueryType(element)}>` : typeWord(kind);
}

/** Whaly does not say which of these it loads as which, so a change among them may be none. */
function isUnmapped(_: Sync, { stored, target }: SyncEvent<TypeEvent>): boolean {
  const kinds = [stored.kind, target.stored.kind];
  const isVague = (kind: string): boolean => kind === "date" || kind === "time" || kind === "binary";
  return kinds.some(isVague) && kinds.every((kind) => isVague(kind) || kind === "text" || kind === "timestamp");
}

function safeName(name: string, limit: number): string {
  if (/^[a-z0-9_]*$/.test(name)) return name.slice(0, limit);
  const plain = name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return plain.slice(0, limit).replace(/[^a-z0-9_]/g, "_");
}

function showsDoubleSeparator(observed: readonly ObservedTable[] = []): boolean {
  return observed.some(({ columns }) =>
    columns.some(({ name }) => SUFFIX.exec(name.slice(Math.max(0, name.lastIndexOf("__"))))?.[1] === "__"),
  );
}

export const whaly = defineTool({
  id: "whaly",
  title: "Whaly",
  warehouses: ["bigquery", "snowflake"],
  settings: {
    typeSeparator: z
      .enum(["_", "__"])
      .optional()
      .describe(
        "What stands between a column's name and its new type: _ by default, or __ where the real destination shows it.",
      ),
  },
  variants: [{ title: "An incremental table" }],
  behave({ options, warehouse, observed }) {
    const separator = options.typeSeparator ?? (showsDoubleSeparator(observed) ? "__" : "_");
    const isBigQuery = warehouse.id === "bigquery";
    const retyped = splitByType(
      `Split: the old column stops updating, and \`<column>${separator}<TYPE>\` is NULL in old rows`,
      (base, { stored }) => base + separator + typeWord(stored.capacity.element?.kind ?? stored.kind),
    );
    const reloads = (sync: Sync): boolean => sync.reloads;
    return {
      reads: "snapshots",
      resync: (table) => `resync ${table} in Whaly`,
      tableName: ({ name }) => warehouse.fold(safeName(name, 1024)),
      columnName: (name) => warehouse.fold(safeName(name.replace(/^(?:_TABLE_|_FILE_|_PARTITION)?[\d\s-]*/, ""), 300)),
      isSplitOf: (name, home) =>
        name.toLowerCase().startsWith(home.toLowerCase()) && SUFFIX.test(name.slice(home.length)),
      shape,
      typeName: isBigQuery ? bigQueryType : undefined,
      rules: {
        addColumn: fresh,
        dropColumn: noting(frozen, RELOAD, reloads),
        renameColumn: noting(splitByName, RELOAD, reloads),
        reuseColumn: resumed,
        resizeColumn: { ...retyped, says: "No effect: lengths and precisions do not reach the warehouse" },
        retypeColumn: when(
          "it is among dates, times, binary and text",
          isUnmapped,
          undocumented,
          noting(noting(retyped, RELOAD, reloads), SNOWFLAKE, () => !isBigQuery),
        ),
        dropNotNull: noEffect,
        setNotNull: noEffect,
        changeKey: undocumented,
        loseCursor: undocumented,
        addTable: created,
        dropTable: tableFrozen,
        renameTable: tableSplit("kept"),
        replaceTable: tableResumed,
        truncate: rowsStay,
        update: updateFollowsCursor,
        rewrite: rewriteMissed,
        delete: rowsStay,
      },
    };
  },
});
