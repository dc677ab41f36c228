// Row-level security policies, kept for the columns that they hold in place. One that may be gone is forgotten.
import type { AlterPolicyStmt, CreatePolicyStmt, Node, RenameStmt } from "libpg-query";
import type { Policy } from "../../schema/objects";
import type { Table } from "../../schema/table";
import type { Execution } from "../execution";
import { dottedName, nameParts, nodeOf, nodesOf, relationName } from "./nodes";
import { QueryReader } from "./query";
import { lookUpTable } from "./relations";
import { resolveTable } from "./search-path";
import type { Context } from "./source";

export function createPolicy(context: Context, statement: CreatePolicyStmt): void {
  const { table: relation, policy_name: name = "", qual, with_check } = statement;
  const table = lookUpTable(context, relation);
  if (!table) return;
  const policy = { name, using: columnIdsIn(context, table, qual), check: columnIdsIn(context, table, with_check) };
  // A block may catch the error for a name that is taken, which leaves the older policy in force.
  replacePolicy(context.execution, table, name, context.execution.isNested ? undefined : policy);
}

export function alterPolicy(context: Context, statement: AlterPolicyStmt): void {
  const { table: relation, policy_name: name = "", qual, with_check } = statement;
  const table = resolveTable(context.execution, relationName(relation));
  if (!table) return;
  const changed = {
    ...(qual && { using: columnIdsIn(context, table, qual) }),
    ...(with_check && { check: columnIdsIn(context, table, with_check) }),
  };
  const policy = findPolicy(context.execution, table, name);
  if (policy) replacePolicy(context.execution, table, name, { ...policy, ...changed });
}

export function renamePolicy({ execution }: Context, { relation, subname = "", newname = "" }: RenameStmt): void {
  const table = resolveTable(execution, relationName(relation));
  const policy = table && findPolicy(execution, table, subname);
  if (policy) replacePolicy(execution, table, subname, { ...policy, name: newname });
}

export function dropPolicy({ execution }: Context, object: Node | undefined): void {
  const parts = nameParts(object);
  const name = parts.pop() ?? "";
  const table = resolveTable(execution, dottedName(parts));
  if (table) replacePolicy(execution, table, name, undefined);
}

/** A policy goes with anything that it uses, the host's functions and roles too, so any of these may take any policy. */
export function mayDropPolicies(node: Node): boolean {
  const clauses = [nodeOf(node, "DropStmt"), ...nodesOf(nodeOf(node, "AlterTableStmt")?.cmds, "AlterTableCmd")];
  return "DropOwnedStmt" in node || clauses.some((clause) => clause?.behavior === "DROP_CASCADE");
}

function columnIdsIn(context: Context, table: Table, expression: Node | undefined): number[] {
  const names = new QueryReader(context).columnsReadFrom(table, expression);
  return table.columns.filter(({ name }) => names.has(name)).map(({ id }) => id);
}

function findPolicy({ catalog }: Execution, table: Table, name: string): Policy | undefined {
  return catalog.policies.get(table.id)?.find((policy) => policy.name === name);
}

function replacePolicy(execution: Execution, table: Table, name: string, policy: Policy | undefined): void {
  const { policies } = execution.catalog;
  const others = policies.get(table.id)?.filter((other) => other.name !== name) ?? [];
  execution.update({ policies: policies.set(table.id, policy ? [...others, policy] : others) });
}
