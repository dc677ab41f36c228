import * as z from "zod";
import { isMysqlFamily } from "../../schema/dialect-name";
import { defineTool } from "../model/define-tool";
import type { Rule, SyncEvent } from "../model/events";
import { columnList, listedShields } from "../model/shields";
import type { Sync } from "../model/sync";
import { backfilled, fresh, frozen, resumed, shifted, shiftsColumns, splitByName } from "../rules/columns";
import { noEffect, notApplicable, noting, stops, when } from "../rules/general";
import { removalArrives, rewriteMissed, rowsStay, updateArrives } from "../rules/rows";
import { notNullKept } from "../rules/strict";
import { keptAs, keyKept, tableFrozen, tableIgnored, tableResumed } from "../rules/tables";
import { typeKept, withoutLength, type TypeEvent } from "../rules/types";

const BY_POSITION =
  "a MySQL server without binlog_row_metadata makes it fail; set binlogRowMetadata to say whether yours has it";

const keepsOldName: Rule<"renameTable"> = {
  says: "Rows go on reaching the old name",
  play: (sync) => sync.inform("change-applied", `PeerDB goes on copying ${sync.table.name} to ${sync.copy.name}.`),
};

export const peerdb = defineTool({
  id: "peerdb",
  title: "PeerDB",
  warehouses: ["snowflake", "clickhouse", "bigquery", "postgres"],
  createsOnFirstValue: true,
  settings: {
    nullable: z
      .boolean()
      .default(false)
      .describe("PEERDB_NULLABLE: whether the destination's columns follow the source's NOT NULL."),
    binlogRowMetadata: z.boolean().optional().describe("Whether the MySQL server writes column names to its log."),
    exclude: columnList("a table mapping excludes"),
  },
  variants: [
    { title: "From PostgreSQL, into Snowflake" },
    { title: "`warehouse: clickhouse`", warehouse: "clickhouse" },
    { title: "`nullable: true`", options: { nullable: true } },
    { title: "From MySQL", dialect: "mysql" },
    { title: "From MySQL, with `binlogRowMetadata: false`", dialect: "mysql", options: { binlogRowMetadata: false } },
  ],
  behave(setup) {
    const { options, warehouse, dialect } = setup;
    const isMysql = isMysqlFamily(dialect);
    const metadata = isMysql ? options.binlogRowMetadata : true;
    const fold = (name: string): string =>
      warehouse.id === "snowflake" && name === name.toLowerCase() ? name.toUpperCase() : name;
    const hasConstant = (_: Sync, { constant }: SyncEvent<"addColumn">): boolean => constant !== undefined;
    const isDecimal = (_: Sync, { stored }: SyncEvent<TypeEvent>): boolean => stored.kind === "decimal";
    const added =
      warehouse.id === "clickhouse" ? when("its default is a constant", hasConstant, backfilled, fresh) : fresh;
    const misplaced = metadata === false ? stops("fails") : shifted(BY_POSITION);
    const ZEROES = "ClickHouse shows such a NULL as 0 or an empty text";
    const showsZeroes = warehouse.id === "clickhouse" && !options.nullable;
    const dropped = showsZeroes ? noting(frozen, ZEROES) : frozen;
    return {
      reads: "rows",
      followsRenames: dialect === "postgres",
      resync: (table) => `resync ${table} in PeerDB`,
      tableName: ({ name }) => fold(name),
      columnName: fold,
      shape: withoutLength,
      keeps: { notNull: options.nullable },
      shields: listedShields(setup),
      rules: {
        addColumn: metadata ? added : when("it is not the last column", shiftsColumns, misplaced, added),
        dropColumn: metadata === false ? stops("fails") : dropped,
        renameColumn: splitByName,
        reuseColumn: resumed,
        resizeColumn: when("it is a decimal", isDecimal, typeKept("a number that overflows becomes NULL"), typeKept()),
        retypeColumn: typeKept(),
        dropNotNull: options.nullable ? notNullKept() : noEffect,
        setNotNull: noEffect,
        changeKey: keyKept("rows may be merged or duplicated"),
        loseCursor: notApplicable,
        addTable: tableIgnored,
        dropTable: tableFrozen,
        renameTable: dialect === "postgres" ? keptAs(keepsOldName) : tableFrozen,
        replaceTable:
          dialect === "postgres"
            ? noting(tableResumed, "It follows a table by its OID, so new rows may not arrive")
            : tableResumed,
        truncate: rowsStay,
        update: updateArrives,
        rewrite: rewriteMissed,
        delete: removalArrives,
      },
    };
  },
});
