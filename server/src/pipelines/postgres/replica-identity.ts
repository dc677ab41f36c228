// PostgreSQL refuses to update or delete the rows of a published table that a subscriber could not find again.
import { appliedCatalog, finalCatalog } from "../../history/history";
import type { Catalog } from "../../schema/catalog";
import { replicaIdentityOf, replicationObstacle, type Membership } from "../../schema/publications";
import { quoteShort } from "../../schema/quote";
import type { Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { lineEndOf, type FileEdit } from "../../text/edit";
import type { Consequence, Remedy } from "../consequence";
import type { PipelineInput } from "../tool";
import { tablesTouchedBy } from "./publications";

type Memberships = (table: Table, catalog: Catalog) => readonly Membership[];

/** The replay itself refuses a statement that a publication of the migrations forbids; this adds the rest. */
export function identityProblems(input: PipelineInput, memberships: Memberships): Consequence[] {
  const obstacle = (
    table: Table,
    catalog: Catalog,
    operations: readonly ("update" | "delete")[],
  ): string | undefined =>
    table.uncertain || input.isIgnored(table)
      ? undefined
      : replicationObstacle(table, memberships(table, catalog), operations);
  const problems: Consequence[] = [];
  const causes = new Map<number, PlacedChange>();
  for (const cause of input.history.pending.flatMap(({ changes }) => changes)) {
    const { change, catalog } = cause;
    if (change.kind === "createTable" || change.kind === "changePrimaryKey" || change.kind === "changeReplicaIdentity")
      causes.set(change.table.id, cause);
    for (const id of tablesTouchedBy(cause)) if (!causes.has(id)) causes.set(id, cause);
    if (change.kind !== "deleteRows" && (change.kind !== "updateRows" || change.rewrite)) continue;
    const verb = change.kind === "updateRows" ? "update" : "delete";
    const reason = obstacle(change.table, catalog, [verb]);
    if (reason !== undefined) problems.push(problem(input, cause, change.table, reason, `this ${verb.toUpperCase()}`));
  }
  const obstacleIn = (catalog: Catalog, id: number): string | undefined => {
    const table = catalog.tables.get(id);
    return table && obstacle(table, catalog, ["update", "delete"]);
  };
  const [applied, final] = [appliedCatalog(input.history), finalCatalog(input.history)];
  for (const [id, cause] of causes) {
    const [table, reason] = [final.tables.get(id), obstacleIn(final, id)];
    if (table && reason !== undefined && obstacleIn(applied, id) === undefined && !table.partition)
      problems.push({ ...problem(input, cause, table, reason, "every UPDATE and DELETE on it"), severity: "warning" });
  }
  return problems;
}

function problem(input: PipelineInput, cause: PlacedChange, table: Table, reason: string, what: string): Consequence {
  return {
    code: "missing-replica-identity",
    severity: "error",
    message: `${table.name} is published and ${reason}, so PostgreSQL refuses ${what}.`,
    at: cause.place,
    cause,
    table: table.name,
    column: null,
    remedies: replicaIdentityOf(table).length === 0 && !cause.nested ? [fullIdentity(input, cause, table)] : [],
  };
}

/** Goes before a statement that changes rows, and after any other. */
function fullIdentity({ files }: PipelineInput, { change, statement, catalog }: PlacedChange, table: Table): Remedy {
  const edits = (): FileEdit[] => {
    const { file, start, end } = statement;
    const text = files.read(file) ?? "";
    const sql = `ALTER TABLE ${quoteShort("postgres", catalog.tables.get(table.id) ?? table)} REPLICA IDENTITY FULL`;
    const edit =
      change.kind === "updateRows" || change.kind === "deleteRows"
        ? { start, end: start, text: `${sql};${lineEndOf(text)}` }
        : { start: end, end, text: text[end - 1] === ";" ? `${lineEndOf(text)}${sql};` : `;${lineEndOf(text)}${sql}` };
    return [{ kind: "change", file, edits: [edit] }];
  };
  return { kind: "edit", title: `Give ${table.name} REPLICA IDENTITY FULL`, preferred: false, edits };
}
