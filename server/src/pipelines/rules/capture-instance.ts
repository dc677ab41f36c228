// SQL Server's change capture records the columns that a table had when its capture instance was made.
import type { Rule } from "../model/events";
import { manual } from "./remedies";

export const notCaptured: Rule<"addColumn"> = {
  says: "The run goes on without the column, until the table has a new capture instance",
  play(sync, { column }) {
    const name = `${sync.table.name}.${column.name}`;
    const cure = `create a new capture instance for ${sync.table.name} with sys.sp_cdc_enable_table, and then ${sync.resync}`;
    const message = `${sync.tool} goes on without ${name}: SQL Server does not capture a new column until you ${cure}.`;
    sync.warn("values-lost", message, { remedies: [manual(cure)] });
  },
};
