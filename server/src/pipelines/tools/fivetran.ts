import * as z from "zod";
import { isMysqlFamily } from "../../schema/dialect-name";
import { choice } from "../../text/choice";
import { defineTool } from "../model/define-tool";
import type { Rule, SyncEvent } from "../model/events";
import { columnList, listedShields } from "../model/shields";
import type { Sync } from "../model/sync";
import { backfilled, columnIgnored, freshAsFarAsKnown, frozen, resumed, split } from "../rules/columns";
import { applied, noEffect, notApplicable, noting, undocumented, when } from "../rules/general";
import { removalArrives, updateArrives } from "../rules/rows";
import { created, keyKept, tableFrozen, tableIgnored, tableResumed, tableSplit } from "../rules/tables";
import { typeKept, type TypeEvent } from "../rules/types";

const renamedBeside: Rule<"renameColumn"> = {
  says: "Both columns exist, and the old one stops updating",
  play: (sync, { target, column }) => split(sync, target, sync.columnFor(column), { claimsGap: false }),
};

export const fivetran = defineTool({
  id: "fivetran",
  title: "Fivetran",
  warehouses: [
    "snowflake",
    "bigquery",
    "redshift",
    "databricks",
    "postgres",
    "clickhouse",
    "duckdb",
    "mysql",
    "sqlserver",
  ],
  createsOnFirstValue: true,
  settings: {
    schemaChanges: choice(["ALLOW_ALL", "ALLOW_COLUMNS", "BLOCK_ALL"])
      .default("ALLOW_ALL")
      .describe("The connector's schema_change_handling."),
    updateMethod: choice(["WAL_PGOUTPUT", "QUERY_BASED", "BINLOG", "TELEPORT"])
      .optional()
      .describe("The connector's update_method. By default, BINLOG on MySQL and the log elsewhere."),
    lockTypes: z.boolean().default(false).describe('Whether "Lock source data type" is on.'),
    prefix: z.string().optional().describe("The connector's schema prefix: a schema is copied to <prefix>_<schema>."),
    exclude: columnList("are blocked"),
    hash: columnList("are hashed"),
  },
  variants: [
    { title: "`ALLOW_ALL`, from PostgreSQL's log" },
    { title: "From MySQL's binary log", dialect: "mysql" },
    { title: "`updateMethod: QUERY_BASED` or `TELEPORT`", options: { updateMethod: "QUERY_BASED" } },
    { title: "`schemaChanges: ALLOW_COLUMNS`", options: { schemaChanges: "ALLOW_COLUMNS" } },
    { title: "`schemaChanges: BLOCK_ALL`", options: { schemaChanges: "BLOCK_ALL" } },
    { title: "`lockTypes: true`", options: { lockTypes: true } },
  ],
  behave(setup) {
    const { options, dialect, warehouse, database } = setup;
    const method = options.updateMethod ?? (isMysqlFamily(dialect) ? "BINLOG" : "WAL_PGOUTPUT");
    const polls = method === "QUERY_BASED" || method === "TELEPORT";
    const [takesColumns, takesTables] = [options.schemaChanges !== "BLOCK_ALL", options.schemaChanges === "ALLOW_ALL"];
    const added = method === "BINLOG" ? backfilled : freshAsFarAsKnown;
    const fits = (_: Sync, { fit }: SyncEvent<TypeEvent>): boolean => fit === "fits";
    const altered = (rule: Rule<TypeEvent>): Rule<TypeEvent> =>
      when("the column already holds such values", fits, { ...typeKept(), says: "It stays as it is" }, rule);
    const locked = typeKept("a value that does not fit becomes NULL");
    return {
      reads: polls ? "snapshots" : "rows",
      hasSyncModes: false,
      resync: (table) => `re-sync ${table} in Fivetran`,
      schemaName({ schema }) {
        const name = schema ?? database;
        return options.prefix === undefined || name === undefined
          ? undefined
          : warehouse.fold(`${options.prefix}_${name}`);
      },
      shields: listedShields(setup),
      rules: {
        addColumn: takesColumns ? added : columnIgnored,
        dropColumn: frozen,
        renameColumn: takesColumns
          ? noting(renamedBeside, "Whether old rows fill the new column is not documented")
          : frozen,
        reuseColumn: resumed,
        resizeColumn: options.lockTypes ? locked : altered(applied),
        retypeColumn: options.lockTypes ? locked : altered(noting(applied, "The type that results is not documented")),
        dropNotNull: undocumented,
        setNotNull: undocumented,
        changeKey: noting(keyKept("rows may be duplicated"), "Drop the destination's table before the re-sync"),
        loseCursor: notApplicable,
        addTable: takesTables ? created : tableIgnored,
        dropTable: tableFrozen,
        renameTable: takesTables ? tableSplit("kept") : tableFrozen,
        replaceTable: tableResumed,
        truncate: undocumented,
        update: updateArrives,
        rewrite: method === "QUERY_BASED" ? { ...noEffect, says: "Arrives: the table is re-synced" } : undocumented,
        delete: polls ? undocumented : removalArrives,
      },
    };
  },
});
