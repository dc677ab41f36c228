import { findTable } from "../../schema/catalog";
import type { Copy } from "../model/copy";
import { defineTool } from "../model/define-tool";
import type { Rule } from "../model/events";
import type { Sync } from "../model/sync";
import { fresh, resumed, split } from "../rules/columns";
import { notApplicable, noting, undocumented } from "../rules/general";
import { after, evolve, stopReading } from "../rules/remedies";
import { removalArrives, rewriteMissed, updateArrives } from "../rules/rows";
import { created, tableResumed } from "../rules/tables";

const UNCONFIRMED = "The backup's name is unconfirmed: IBM shows only that of a renamed table";

/** The counter is IBM's own, and cannot be known. */
const backupName = (name: string, operation: string): string => `${name}_${operation}_<n>`;

function columnBackedUp(
  operation: string,
): Rule<"renameColumn" | "resizeColumn" | "retypeColumn" | "dropNotNull" | "setNotNull"> {
  return {
    says: `The old column is kept as \`${backupName("<COLUMN>", operation)}\`, and a new one is NULL in old rows`,
    play(sync, { target, column }) {
      const { name } = target;
      Object.assign(target, { name: backupName(name, operation), home: undefined });
      split(sync, target, sync.columnFor(column), { readAs: name });
    },
  };
}

const columnDropped: Rule<"dropColumn"> = {
  says: `The column is kept as \`${backupName("<COLUMN>", "DROPPED")}\`, and stops updating`,
  play(sync, { target }) {
    const { name } = target;
    const readers = sync.nameOf(target);
    Object.assign(target, { name: backupName(name, "DROPPED"), home: undefined });
    sync.retire(target);
    sync.warn("column-frozen", `${sync.tool} will rename ${readers} to ${target.name}, which stops updating.`, {
      holds: () => target.lately !== "created",
      affects: { table: sync.copy, column: name },
      remedies: [stopReading(readers)],
    });
  },
};

/** Sets the copy aside, and returns it under the name that readers know. */
function backUp(sync: Sync, operation: string): Copy {
  const { copy, stage } = sync;
  const known = { ...copy };
  sync.freezeTable();
  stage.copies.remove(copy);
  const { file, start } = sync.current.cause.place;
  stage.copies.put(
    Object.assign(copy, { name: backupName(copy.name, operation), key: `${copy.key}\0${file}\0${start}` }),
  );
  return known;
}

function tableRestarted(operation: string): Rule<"renameTable" | "truncate"> {
  return {
    says: `The old rows are kept in \`${backupName("<TABLE>", operation)}\`, and a new table starts empty`,
    play(sync) {
      const from = sync.copy;
      const known = backUp(sync, operation);
      const to = Object.assign(sync.load(), { oldRows: "absent" } as const);
      const isNameFree = to.name !== known.name && !findTable(sync.stage.end, from.source);
      const view = isNameFree ? known.name : `${to.name}_ALL`;
      const message = `${sync.tool} will rename ${known.name} to ${from.name}, which keeps the old rows; ${to.name} starts empty.`;
      sync.warn("table-split", message, {
        table: from.source.name,
        affects: { table: known, successor: to.name },
        remedies: [
          evolve(`Join ${from.name} and ${to.name} in the view ${view}`, after({ kind: "joinTables", from, to, view })),
        ],
      });
    },
  };
}

const tableDropped: Rule<"dropTable"> = {
  says: `The table is kept as \`${backupName("<TABLE>", "DROPPED")}\`, with no successor`,
  play(sync) {
    const known = backUp(sync, "DROPPED");
    sync.warn("table-frozen", `${sync.tool} will rename ${known.name} to ${sync.copy.name}, which stops updating.`, {
      affects: { table: known },
      remedies: [stopReading(known.name)],
    });
  },
};

export const ibmCdc = defineTool({
  id: "ibm-cdc",
  title: "IBM Data Replication",
  warehouses: ["db2"],
  settings: {},
  variants: [{ title: "Schema Evolution with Same Table" }],
  behave() {
    const altered = noting(columnBackedUp("ALTERED"), UNCONFIRMED);
    return {
      reads: "ddl",
      followsRenames: true,
      resync: (table) => `have IBM Data Replication load ${table} again`,
      ownColumns: { SEQUENCE: "BIGINT", OPTYPE: "VARCHAR", TRANSACTION_ID: "VARCHAR", COMMIT_TIMESTAMP: "TIMESTAMP" },
      rules: {
        addColumn: fresh,
        dropColumn: noting(columnDropped, UNCONFIRMED),
        renameColumn: noting(columnBackedUp("RENAMED"), UNCONFIRMED),
        reuseColumn: { ...resumed, says: "As a new column: the backup has freed the name" },
        resizeColumn: altered,
        retypeColumn: altered,
        dropNotNull: altered,
        setNotNull: altered,
        changeKey: undocumented,
        loseCursor: notApplicable,
        addTable: created,
        dropTable: noting(tableDropped, UNCONFIRMED),
        renameTable: tableRestarted("RENAMED"),
        replaceTable: { ...tableResumed, says: "As a new table: the backup has freed the name" },
        truncate: noting(tableRestarted("TRUNCATED"), UNCONFIRMED),
        update: updateArrives,
        rewrite: rewriteMissed,
        delete: removalArrives,
      },
    };
  },
});
