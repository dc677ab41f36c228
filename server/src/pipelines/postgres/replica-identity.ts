// PostgreSQL refuses to update or delete the rows of a published table that a subscriber could not find again.
import { appliedCatalog, finalCatalog } from "../../history/history";
import type { Catalog } from "../../schema/catalog";
import { quoteShort } from "../../schema/quote";
import { isStored, type Table } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { lineEndOf, type FileEdit } from "../../text/edit";
import type { Consequence, Remedy } from "../consequence";
import type { PipelineInput } from "../tool";
import { replicaIdentityOf, tablesTouchedBy, type Membership } from "./publications";

type Memberships = (table: Table, catalog: Catalog) => readonly Membership[];

const NO_IDENTITY = "has no primary key or other replica identity";

/** Completes "the table …", if the server refuses any of these statements on it. */
function obstacle(table: Table, memberships: readonly Membership[], verbs: readonly string[]): string | undefined {
  if (!isStored(table) || table.uncertain || table.partitionKey) return undefined;
  const publishing = memberships.filter(({ publication }) => publication.publish.some((verb) => verbs.includes(verb)));
  if (publishing.length === 0) return undefined;
  const identity = replicaIdentityOf(table);
  if (identity.length === 0) return NO_IDENTITY;
  const ids = table.columns.filter(({ name }) => identity.includes(name)).map(({ id }) => id);
  for (const { publication, entry: { columnIds, filterColumnIds = [] } = {} } of publishing) {
    if (columnIds && ids.some((id) => !columnIds.includes(id)))
      return `has a column list in ${publication.name} that leaves out part of its replica identity`;
    if (filterColumnIds.some((id) => !ids.includes(id)))
      return `has a row filter in ${publication.name} that reads a column outside its replica identity`;
  }
  return undefined;
}

export function identityProblems(input: PipelineInput, memberships: Memberships): Consequence[] {
  const problems: Consequence[] = [];
  const causes = new Map<number, PlacedChange>();
  for (const cause of input.history.pending.flatMap(({ changes }) => changes)) {
    const { change, catalog } = cause;
    if (change.kind === "createTable" || change.kind === "changePrimaryKey" || change.kind === "changeReplicaIdentity")
      causes.set(change.table.id, cause);
    for (const id of tablesTouchedBy(cause)) if (!causes.has(id)) causes.set(id, cause);
    if (change.kind !== "updateRows" && change.kind !== "deleteRows") continue;
    const verb = change.kind === "updateRows" ? "update" : "delete";
    const reason = obstacle(change.table, memberships(change.table, catalog), [verb]);
    if (reason !== undefined) problems.push(problem(input, cause, change.table, reason, `this ${verb.toUpperCase()}`));
  }
  const obstacleIn = (catalog: Catalog, id: number): string | undefined => {
    const table = catalog.tables.get(id);
    return table && obstacle(table, memberships(table, catalog), ["update", "delete"]);
  };
  const [applied, final] = [appliedCatalog(input.history), finalCatalog(input.history)];
  for (const [id, cause] of causes) {
    const [table, reason] = [final.tables.get(id), obstacleIn(final, id)];
    if (table && reason !== undefined && obstacleIn(applied, id) === undefined && !table.partition)
      problems.push({ ...problem(input, cause, table, reason, "every UPDATE and DELETE on it"), severity: "warning" });
  }
  return problems.filter(({ cause }) => !cause || !("table" in cause.change) || !isIgnored(input, cause.change.table));
}

function isIgnored(input: PipelineInput, table: Table | undefined): boolean {
  return table !== undefined && input.isIgnored(table);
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
    remedies: reason === NO_IDENTITY && !cause.nested ? [fullIdentity(input, cause, table)] : [],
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
