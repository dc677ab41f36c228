import { memoize } from "../../text/memo";
import { flowThrough, type Flow } from "./column-flow";
import type { DbtNode, DbtParts, DbtSource } from "./project";

export interface Reader {
  readonly node: DbtNode;
  /** "table" where the column cannot be told, or the whole table is affected. */
  readonly reads: "column" | "table";
}

/** Names and schemas match in any case. A schema that either side lacks matches any. */
export function sourcesFor(
  { sources }: DbtParts,
  table: { readonly name: string; readonly schema?: string },
): DbtSource[] {
  const [name, schema] = [table.name.toLowerCase(), table.schema?.toLowerCase()];
  return sources.filter(
    (source) =>
      source.identifier.toLowerCase() === name &&
      (schema === undefined || (source.schema?.toLowerCase() ?? schema) === schema),
  );
}

/** Parents before their children. What lies on a cycle, which dbt refuses, is left out. */
const inBuildOrder = memoize(({ nodes }: DbtParts): DbtNode[] => {
  const ids = new Set(nodes.map(({ id }) => id));
  const children = new Map<string, DbtNode[]>([...ids].map((id) => [id, []]));
  const waiting = new Map(nodes.map((node) => [node, new Set(node.parents.filter((id) => ids.has(id)))]));
  for (const [node, parents] of waiting) for (const parent of parents) children.get(parent)?.push(node);
  const ordered = nodes.filter((node) => waiting.get(node)?.size === 0);
  for (const { id } of ordered)
    for (const child of children.get(id) ?? [])
      if (waiting.get(child)?.delete(id) && waiting.get(child)?.size === 0) ordered.push(child);
  return ordered;
});

/** The models and exposures that a source's column reaches, or without `column` the whole table; nearest first. */
export function readersOf(project: DbtParts, sources: readonly DbtSource[], column: string | undefined): Reader[] {
  const start: Flow = { reads: "column", outputs: new Set([column?.toLowerCase() ?? "*"]) };
  const flows = new Map(sources.map(({ id }) => [id, start]));
  const readers: Reader[] = [];
  for (const node of inBuildOrder(project)) {
    const parents = node.parents.flatMap((id) => {
      const flow = flows.get(id);
      return flow ? [[id, flow] as const] : [];
    });
    if (parents.length === 0) continue;
    const flow = flowOf(node, parents, column === undefined);
    if (flow.reads === "nothing") continue;
    flows.set(node.id, flow);
    readers.push({ node, reads: flow.reads });
  }
  return readers;
}

function flowOf({ sql }: DbtNode, parents: readonly (readonly [string, Flow])[], isWholeTable: boolean): Flow {
  const carrying = parents.filter(([, { outputs }]) => outputs.size > 0);
  if (sql === undefined || isWholeTable)
    return { reads: "table", outputs: new Set(carrying.flatMap(([, { outputs }]) => [...outputs])) };
  if (carrying.length === 0) return { reads: "nothing", outputs: new Set() };
  const flow = flowThrough(sql, new Map(carrying.map(([id, { outputs }]) => [id, outputs])));
  const isSure = carrying.some(([, { reads }]) => reads === "column");
  return flow.reads === "column" && !isSure ? { ...flow, reads: "table" } : flow;
}
