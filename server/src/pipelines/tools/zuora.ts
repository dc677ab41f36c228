import * as z from "zod";
import { defineTool } from "../model/define-tool";
import type { Rule } from "../model/events";
import type { Sync } from "../model/sync";
import { fresh, frozen, resumed, splitByName } from "../rules/columns";
import { noEffect, noting, undocumented, when } from "../rules/general";
import { expandAndContract, manual, resync } from "../rules/remedies";
import { rewriteMissed, updateFollowsCursor } from "../rules/rows";
import { created, tableFrozen, tableResumed, tableSplit } from "../rules/tables";
import { withoutLength, type TypeEvent } from "../rules/types";

const retyped: Rule<TypeEvent> = {
  says: "A deletion and an addition: the old column stops updating until a manual refresh. The new one's name is not documented",
  play(sync, { target, stored }) {
    sync.retire(target);
    const message = `Zuora takes the change to ${stored.name} for a deleted column and a new one: ${sync.nameOf(target)} stops updating until you ${sync.resync}.`;
    sync.warn("column-frozen", message, {
      affects: { table: sync.copy, column: target.name },
      remedies: [resync(sync), expandAndContract(sync)],
    });
  },
};

const columnNameTaken: Rule<"reuseColumn"> = {
  says: "The name cannot be reused until a manual refresh",
  play(sync, { target }) {
    const message = `Zuora cannot reuse the name ${sync.nameOf(target)}, which ${target.retiredBy ?? "an earlier migration"} left behind: the new column is not copied until you ${sync.resync}.`;
    sync.warn("name-conflict", message, { remedies: [resync(sync), { kind: "freshName" }] });
  },
};

const tableNameTaken: Rule<"replaceTable"> = {
  says: "Fails until the old table is removed and the object is onboarded again",
  play(sync) {
    const { name, retiredBy = "an earlier migration" } = sync.copy;
    const message = `Zuora cannot reuse the name ${name}, which ${retiredBy} left behind: the transfer fails until you remove the old table and ${sync.resync}.`;
    sync.stop("fails", message, { remedies: [resync(sync), { kind: "freshName" }] }, "name-conflict");
  },
};

const reservedName: Rule<"addTable" | "renameTable"> = {
  says: "Refused",
  play(sync) {
    const { name } = sync.table;
    const message = `Zuora does not transfer ${name}: the name is reserved for a standard object.`;
    const remedies = [
      manual(`give the object ${name} a name that no standard object has`),
      { kind: "freshName" } as const,
    ];
    sync.stop("fails", message, { remedies }, "name-conflict");
  },
};

export const zuora = defineTool({
  id: "zuora",
  title: "Zuora",
  warehouses: ["redshift", "bigquery", "databricks", "snowflake", "sqlserver"],
  settings: {
    reservedNames: z.array(z.string()).default([]).describe("The standard objects, whose names no new table may take."),
  },
  variants: [{ title: "An incremental object" }],
  behave({ options }) {
    const reserved = new Set(options.reservedNames.map((name) => name.toLowerCase()));
    const isReserved = ({ table }: Sync): boolean => reserved.has(table.name.toLowerCase());
    const RESERVED = "a standard object has the name";
    const WITHIN_SYNC = "no transfer came between the two";
    return {
      reads: "snapshots",
      resync: (table) => `request a manual refresh of ${table}`,
      resyncStep: (table, reason) =>
        `Send Zuora Global Support this request: "Please run a manual refresh of the object ${table} in our data ` +
        `warehouse connector, re-onboarding it and backfilling its history. The reason: ${reason}." ` +
        `If an old column or table of the same name is still in the destination, rename it first.`,
      shape: withoutLength,
      rules: {
        addColumn: fresh,
        dropColumn: frozen,
        renameColumn: noting(splitByName, "A manual refresh fills the new column", (sync) => !sync.reloads),
        reuseColumn: when(WITHIN_SYNC, (_, { target }) => target.lately === "retired", resumed, columnNameTaken),
        resizeColumn: retyped,
        retypeColumn: retyped,
        dropNotNull: noEffect,
        setNotNull: noEffect,
        changeKey: undocumented,
        loseCursor: undocumented,
        addTable: when(RESERVED, isReserved, reservedName, created),
        dropTable: tableFrozen,
        renameTable: when(RESERVED, isReserved, reservedName, tableSplit("kept")),
        replaceTable: when(WITHIN_SYNC, ({ copy }) => copy.lately === "retired", tableResumed, tableNameTaken),
        truncate: undocumented,
        update: updateFollowsCursor,
        rewrite: rewriteMissed,
        delete: undocumented,
      },
    };
  },
});
