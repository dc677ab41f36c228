import type { TypeShape } from "../../schema/type-shape";
import { choice } from "../../text/choice";
import type { StoredType } from "../model/copy";
import { defineTool } from "../model/define-tool";
import type { EventKind, Rule, Rules } from "../model/events";
import { columnList, listedShields } from "../model/shields";
import type { Sync } from "../model/sync";
import { fresh, frozen, resumed, split, splitByName } from "../rules/columns";
import { noEffect, noting, stops, undocumented, when } from "../rules/general";
import { removalArrives, rewriteMissed, rowsStay, updateArrives, updateFollowsCursor } from "../rules/rows";
import { tableFrozen, tableIgnored, tableResumed } from "../rules/tables";
import { columnForType, splitByType, withoutSize, type TypeEvent } from "../rules/types";

type Suffixes = Partial<Record<TypeShape["kind"], string>>;

const COMMON: Suffixes = { integer: "it", decimal: "de", float: "fl", boolean: "bo", timestamp: "ti" };
const SUFFIXES: Readonly<Record<string, Suffixes>> = {
  redshift: { ...COMMON, float: "do" },
  postgres: { ...COMMON, float: "do" },
  snowflake: { ...COMMON, json: "va", array: "va" },
  bigquery: { ...COMMON, decimal: "nu" },
};

function suffixOf(warehouse: string, { kind, capacity }: StoredType): string {
  const hasWidths = warehouse === "redshift" || warehouse === "postgres";
  return hasWidths && kind === "integer" && capacity.bits === 64
    ? "bi"
    : ((SUFFIXES[warehouse] ?? COMMON)[kind] ?? "st");
}

function shape(warehouse: string, source: TypeShape): TypeShape {
  const { kind, name, bits = 64 } = source;
  if (kind === "integer") return { kind, name, bits: Math.max(32, bits) };
  if (kind === "date" || kind === "timestamp") return { kind: "timestamp", name, timeZone: true };
  return (SUFFIXES[warehouse] ?? COMMON)[kind] === undefined ? { kind: "text", name } : withoutSize(source);
}

function retypeRule(warehouse: string, fold: (name: string) => string): Rule<TypeEvent> {
  const suffixed = (base: string, type: StoredType): string => base + fold(`__${suffixOf(warehouse, type)}`);
  if (warehouse === "snowflake" || warehouse === "bigquery")
    return splitByType(
      "Split: the column stops updating, and `<column>__<suffix>` is NULL in old rows",
      (base, { stored }) => suffixed(base, stored),
    );
  const bothSuffixed: Rule<TypeEvent> = {
    says: "Split: the column is renamed with its own suffix and stops updating, and `<column>__<suffix>` is NULL in old rows",
    play(sync, event) {
      const { target, column, stored } = event;
      const [base, readAs] = [sync.scope.columnName(column, sync.table), target.name];
      if (readAs === base) target.name = suffixed(base, target.stored);
      split(sync, target, columnForType(sync, event, suffixed(base, stored)), { readAs });
    },
  };
  return warehouse === "postgres"
    ? noting(bothSuffixed, "One of Stitch's examples keeps the original name")
    : bothSuffixed;
}

/** A table with a cursor of its own, or synced in full, is not read from the log. */
function fromLog(polled: Rules, structural: Rule | undefined): Rules {
  const isPolled = (sync: Sync): boolean => sync.reloads || sync.cursor !== undefined;
  const logged = <Kind extends EventKind>(kind: Kind, rule: Rule<Kind> | undefined): Rule<Kind> =>
    rule ? when<Kind>("the table has a cursor, or is synced in full", isPolled, polled[kind], rule) : polled[kind];
  return {
    ...polled,
    addColumn: logged("addColumn", structural),
    dropColumn: logged("dropColumn", structural),
    renameColumn: logged("renameColumn", structural),
    resizeColumn: logged("resizeColumn", structural),
    retypeColumn: logged("retypeColumn", structural),
    update: logged("update", updateArrives),
    delete: logged("delete", removalArrives),
  };
}

export const stitch = defineTool({
  id: "stitch",
  title: "Stitch",
  warehouses: ["snowflake", "bigquery", "redshift", "postgres"],
  createsOnFirstValue: true,
  settings: {
    replicationMethod: choice(["key", "log"], { "key-based": "key", "log-based": "log" })
      .default("key")
      .describe("How incremental tables are read. With log, version is that of the PostgreSQL integration: 1 or 2."),
    exclude: columnList("are deselected"),
  },
  variants: [
    { title: "Key-based, into Snowflake or BigQuery" },
    { title: "`warehouse: redshift`", warehouse: "redshift" },
    { title: "`warehouse: postgres`", warehouse: "postgres" },
    { title: "`replicationMethod: log`", options: { replicationMethod: "log" } },
    {
      title: "`replicationMethod: log`, from PostgreSQL with `version: 2`",
      options: { replicationMethod: "log" },
      version: "2",
    },
  ],
  behave(setup) {
    const { options, warehouse, dialect, settings } = setup;
    const fold = (name: string): string =>
      warehouse.id === "postgres" ? name : warehouse.id === "bigquery" ? name.toLowerCase() : warehouse.fold(name);
    const polled: Rules = {
      addColumn: fresh,
      dropColumn: frozen,
      renameColumn: splitByName,
      reuseColumn: resumed,
      resizeColumn: {
        ...undocumented,
        says: "Text is widened. A wider integer is no change in Snowflake and BigQuery, and not documented elsewhere",
      },
      retypeColumn: retypeRule(warehouse.id, fold),
      dropNotNull: noEffect,
      setNotNull: noEffect,
      changeKey: stops("fails", (sync) => `drop ${sync.copy.name} from the destination and ${sync.resync}`),
      loseCursor: undocumented,
      addTable: tableIgnored,
      dropTable: tableFrozen,
      renameTable: tableFrozen,
      replaceTable: tableResumed,
      truncate: rowsStay,
      update: updateFollowsCursor,
      rewrite: rewriteMissed,
      delete: rowsStay,
    };
    const blocked = noting(stops("fails"), "The other log-based tables wait too");
    const brittle =
      dialect === "postgres" ? noting(blocked, "Version 2 of the PostgreSQL integration goes on") : blocked;
    const adapts = dialect === "postgres" && /^v?2/i.test(settings.version ?? "");
    return {
      reads: options.replicationMethod === "log" ? "rows" : "snapshots",
      hasSyncModes: true,
      resync: (table) => `reset the table ${table} in Stitch`,
      tableName: ({ name }) => fold(name),
      columnName: fold,
      isSplitOf: (name, home) => name.slice(0, -4).toLowerCase() === home.toLowerCase() && /__[a-z]{2}$/i.test(name),
      shape: (source) => shape(warehouse.id, source),
      shields: listedShields(setup),
      rules: options.replicationMethod === "log" ? fromLog(polled, adapts ? undefined : brittle) : polled,
    };
  },
});
