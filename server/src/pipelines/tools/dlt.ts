import * as z from "zod";
import { isNumeric, type TypeShape } from "../../schema/type-shape";
import { choice } from "../../text/choice";
import { defineTool } from "../model/define-tool";
import { eventPhrase, type EventKind, type Rule, type SyncEvent } from "../model/events";
import { columnList, listedShields } from "../model/shields";
import type { Sync } from "../model/sync";
import { columnIgnored, fresh, frozen, resumed, splitByName } from "../rules/columns";
import { noEffect, stops, when } from "../rules/general";
import { manual, splitRemedies } from "../rules/remedies";
import { rewriteMissed, rowsStay, updateFollowsCursor } from "../rules/rows";
import { columnRefused, frozenUnlessRequired, notNullKept, requiredRenamed } from "../rules/strict";
import { created, tableFrozen, tableIgnored, tableResumed, tableSplit } from "../rules/tables";
import { typeKept, withoutSize, type TypeEvent } from "../rules/types";

const TYPE_WORDS: Partial<Record<TypeShape["kind"], string>> = { integer: "bigint", float: "double", boolean: "bool" };
const OWN_KINDS = new Set([
  "integer",
  "float",
  "decimal",
  "boolean",
  "date",
  "time",
  "timestamp",
  "binary",
  "json",
  "text",
]);

const CONTRACT_MODES = ["evolve", "freeze", "discard_row", "discard_value"] as const;
const contract = (entity: string): z.ZodType<(typeof CONTRACT_MODES)[number]> =>
  choice(CONTRACT_MODES).default("evolve").describe(`The schema contract's mode for ${entity}.`);

function shape(level: string, source: TypeShape): TypeShape {
  if (source.kind === "array") return { kind: "json", name: source.name };
  // MySQL's boolean is an integer with a width, and only a small integer keeps a size.
  if (source.kind === "integer" || (source.kind === "boolean" && source.bits !== undefined))
    return {
      kind: "integer",
      name: source.name,
      bits: level === "full_with_precision" && source.name === "smallint" ? 32 : 64,
    };
  if (!OWN_KINDS.has(source.kind)) return { kind: "text", name: source.name };
  const isSized = level === "full_with_precision" || (level === "full" && source.kind === "decimal");
  return isSized ? source : withoutSize(source);
}

/** In BigQuery, dlt spells out the sizes that it knows. */
function sizedInBigQuery(plain: string, { kind, length, precision, scale = 0 }: TypeShape): string {
  if (kind === "decimal" && precision !== undefined) return `${plain}(${precision},${scale})`;
  return (kind === "text" || kind === "binary") && length !== undefined ? `${plain}(${length})` : plain;
}

function snakeCase(name: string): string {
  if (/^[a-z][a-z0-9]*(?:_[a-z0-9]+)*$/.test(name)) return name;
  const words = name
    .trim()
    .replace(/([^_])([A-Z][a-z])/g, "$1_$2")
    .replace(/([a-z0-9])([A-Z])/g, "$1_$2");
  return words
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^\d/, "_$&");
}

const requiredAdded = columnRefused(
  "Fails, if the table has rows",
  (name) => `it adds ${name} as NOT NULL with no default, which the rows already there cannot meet`,
);

/** Values that can be coerced go on to the old column. */
function variantColumn(fold: (name: string) => string): Rule<TypeEvent> {
  return {
    says: "A value that cannot be coerced goes to a new `<column>__v_<type>`",
    play(sync, { target, column, stored }) {
      const name = target.name + fold(`__v_${TYPE_WORDS[stored.kind] ?? stored.kind}`);
      const known = sync.copy.columns.find((other) => other.name === name);
      const variant =
        known ?? sync.create({ ...sync.scope.foreignColumn(name, stored.name), newRows: "values" }, false);
      const message = `dlt sends the ${column.type} values that it cannot coerce to ${sync.nameOf(variant)}, and leaves ${target.name} NULL in those rows.`;
      sync.warn("column-split", message, {
        affects: { table: sync.copy, column: target.name, successor: name },
        remedies: splitRemedies(sync, target, variant),
      });
    },
  };
}

/** An integer column takes other numbers rounded. */
function rounding(rule: Rule<TypeEvent>): Rule<TypeEvent> {
  return {
    says: rule.says,
    play(sync, event) {
      const rounds = event.target.stored.kind === "integer" && isNumeric(event.stored.capacity);
      rule.play(sync, rounds && event.fit === "overflows" ? { ...event, fit: "rounds" } : event);
    },
  };
}

function discarded(what: string): Rule {
  return {
    says: `${what} are discarded`,
    play(sync, event) {
      const message = `${what} are discarded by dlt's schema contract when ${eventPhrase(sync, event)}.`;
      sync.warn("values-lost", message, { remedies: [manual("let the schema contract evolve for one run")] });
    },
  };
}

function underContract<Kind extends EventKind>(
  mode: (typeof CONTRACT_MODES)[number],
  evolves: Rule<Kind>,
  discardsValue: Rule<NoInfer<Kind>>,
): Rule<Kind> {
  if (mode === "freeze") return stops("halts", () => "let the schema contract evolve for one run");
  if (mode === "discard_row") return discarded("The rows that do not match");
  return mode === "evolve" ? evolves : discardsValue;
}

export const dlt = defineTool({
  id: "dlt",
  title: "dlt",
  warehouses: [
    "postgres",
    "snowflake",
    "bigquery",
    "redshift",
    "databricks",
    "duckdb",
    "clickhouse",
    "mysql",
    "sqlserver",
  ],
  createsOnFirstValue: true,
  settings: {
    reflectionLevel: choice(["minimal", "full", "full_with_precision"])
      .default("full")
      .describe("The source's reflection_level."),
    contractTables: contract("tables"),
    contractColumns: contract("columns"),
    contractDataType: contract("data types, which governs variant columns"),
    exclude: columnList("excluded_columns lists"),
  },
  variants: [
    { title: "A cursor and `merge`" },
    { title: "`reflectionLevel: minimal`", options: { reflectionLevel: "minimal" } },
    ...CONTRACT_MODES.slice(1).map((mode) => ({
      title: `Every contract \`${mode}\`, with \`reflectionLevel: minimal\``,
      options: {
        reflectionLevel: "minimal" as const,
        contractTables: mode,
        contractColumns: mode,
        contractDataType: mode,
      },
    })),
  ],
  behave(setup) {
    const { reflectionLevel, contractTables, contractColumns, contractDataType } = setup.options;
    const fold = (name: string): string => setup.warehouse.fold(name);
    const REQUIRED = "it is NOT NULL";
    const isRequired = (_: Sync, { column }: SyncEvent<"addColumn">): boolean => !column.nullable;
    const wasRequired = (_: Sync, { column, target }: SyncEvent<"renameColumn">): boolean =>
      !column.nullable || !target.nullable;
    const overflows = (_: Sync, { fit }: SyncEvent<TypeEvent>): boolean => fit === "overflows";
    const variant = underContract(contractDataType, variantColumn(fold), discarded("The values that do not fit"));
    const LISTED = "`tables` names it, as table_names does";
    const isListed = ({ scope, copy }: Sync): boolean => scope.listsByName(copy.source);
    const unlisted = stops("fails", ({ copy }) => `take ${copy.source.name} out of table_names`);
    const takesTables = contractTables === "evolve" || contractTables === "freeze";
    return {
      reads: "snapshots",
      resync: (table) => `refresh ${table} in dlt`,
      resyncStep: (table) =>
        `Run the dlt pipeline once for ${table} alone, with refresh="drop_resources", which drops its copy and loads it again.`,
      tableName: ({ name }) => fold(snakeCase(name)),
      columnName: (name) => fold(snakeCase(name)),
      shape: (source) => shape(reflectionLevel, source),
      typeName(stored) {
        const plain = setup.warehouse.typeFor(stored);
        return setup.warehouse.id === "bigquery" ? sizedInBigQuery(plain, stored) : plain;
      },
      keeps: { notNull: true },
      reloadEmpties: true,
      shields: listedShields(setup),
      rules: {
        addColumn: underContract(contractColumns, when(REQUIRED, isRequired, requiredAdded, fresh), columnIgnored),
        dropColumn: frozenUnlessRequired,
        renameColumn: underContract(contractColumns, when(REQUIRED, wasRequired, requiredRenamed, splitByName), frozen),
        reuseColumn: resumed,
        resizeColumn: typeKept(),
        retypeColumn:
          reflectionLevel === "minimal"
            ? when("its values may not fit", overflows, variant, typeKept())
            : rounding(typeKept()),
        dropNotNull: notNullKept(),
        setNotNull: noEffect,
        changeKey: { ...noEffect, says: "The merge key follows the source" },
        loseCursor: stops("fails", () => "point cursor_path at a column that exists"),
        addTable: takesTables ? underContract(contractTables, created, created) : tableIgnored,
        dropTable: when(LISTED, isListed, unlisted, tableFrozen),
        renameTable: takesTables ? underContract(contractTables, tableSplit("kept"), tableFrozen) : tableFrozen,
        replaceTable: tableResumed,
        truncate: rowsStay,
        update: updateFollowsCursor,
        rewrite: rewriteMissed,
        delete: rowsStay,
      },
    };
  },
});
