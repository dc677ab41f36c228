import type { CodeAction } from "vscode-languageserver";
import type { KeyedRow, TreeName, TreePath } from "../../../../shared/protocol";
import { DIALECT_TITLES } from "../../schema/dialect-name";
import { actionsFor } from "../code-actions";
import type { Session, SourceContext } from "../session";
import { driftNodes, seenNodes } from "./drift";
import { migrationNodes } from "./migrations";
import { joined, type Node } from "./node";
import { pipelineNodes } from "./pipelines";
import { tableNodes } from "./tables";

const TREES: Readonly<Record<TreeName, (context: SourceContext, search?: string) => readonly Node[]>> = {
  migrations: migrationNodes,
  tables: (context, search) => [...seenNodes(context, search), ...tableNodes(context, search)],
  pipelines: pipelineNodes,
  drift: driftNodes,
};

export function children(session: Session, params: TreePath & { limit: number }): { rows: KeyedRow[]; total: number } {
  const nodes = childrenOf(nodeAt(session, params));
  const rows = [...nodes].slice(0, params.limit).map(([key, node]): KeyedRow => {
    const folding = node.children && (node.expanded ? "expanded" : "collapsed");
    return { ...node.row(), key, folding };
  });
  return { rows, total: nodes.size };
}

export function fixesAt(session: Session, path: TreePath): CodeAction[] {
  const shown = nodeAt(session, path)?.finding;
  return shown ? actionsFor(shown.root, shown.finding) : [];
}

type Parent = Pick<Node, "children" | "finding"> | undefined;

function nodeAt(session: Session, path: TreePath): Parent {
  const top: Parent = { children: () => topNodes(session, path) };
  return path.keys.reduce<Parent>((parent, key) => childrenOf(parent).get(key), top);
}

/** By keys that are made unique, as a name may be used again. */
function childrenOf(parent: Parent): Map<string, Node> {
  const nodes = new Map<string, Node>();
  for (const node of parent?.children?.() ?? [])
    nodes.set(nodes.has(node.key) ? `${node.key}\0${nodes.size}` : node.key, node);
  return nodes;
}

/** A level for the sources appears only when there are several. */
function topNodes(session: Session, { tree, search }: TreePath): readonly Node[] {
  const sources = session.sources();
  return sources.flatMap((context): readonly Node[] => {
    const nodes = TREES[tree](context, search);
    if (sources.length === 1 || nodes.length === 0) return nodes;
    const { label, ref, source } = context;
    const { dialect, migrations } = source.analysis.settings;
    const row = {
      label,
      description: joined(DIALECT_TITLES[dialect], migrations?.runner.title),
      icon: { id: "database" },
    };
    return [{ key: JSON.stringify(ref), row: () => row, children: () => nodes, expanded: true }];
  });
}
