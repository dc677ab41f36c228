import { EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, type TreeDataProvider } from "vscode";
import { childrenRequest, type KeyedRow, type TreeName, type TreePath } from "../../shared/protocol";
import type { Server } from "./server";

const PAGE = 100;
const FOLDINGS = { collapsed: TreeItemCollapsibleState.Collapsed, expanded: TreeItemCollapsibleState.Expanded };

/** What a command gets when it is run on a row. */
export interface RowElement {
  readonly path: TreePath;
  readonly row: KeyedRow;
}

interface MoreElement {
  readonly parent: TreePath;
  readonly remaining: number;
}

export type Element = RowElement | MoreElement;

/** Draws one of the server's trees, a page at a time. */
export class Tree implements TreeDataProvider<Element> {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly limits = new Map<string, number>();
  root: TreePath;

  constructor(
    private readonly server: Server,
    tree: TreeName,
  ) {
    this.root = { tree, keys: [] };
  }

  show(tree: TreeName, search?: string): void {
    this.root = { tree, keys: [], search };
    this.refresh();
  }

  refresh(): void {
    this.changed.fire(undefined);
  }

  async getChildren(element?: Element): Promise<Element[]> {
    if (!this.server.status) return [];
    const parent = element && "path" in element ? element.path : this.root;
    const { rows, total } = await this.server.client.sendRequest(childrenRequest, {
      ...parent,
      limit: this.limitOf(parent),
    });
    const elements = rows.map((row) => ({ row, path: { ...parent, keys: [...parent.keys, row.key] } }));
    return total > rows.length ? [...elements, { parent, remaining: total - rows.length }] : elements;
  }

  getTreeItem(element: Element): TreeItem {
    if ("row" in element) return itemOf(element);
    const item = new TreeItem("Show more");
    item.description = `${element.remaining} left`;
    item.iconPath = new ThemeIcon("ellipsis");
    item.command = { title: "Show more", command: "schemaDrift.showMore", arguments: [this, element.parent] };
    return item;
  }

  showMore(parent: TreePath): void {
    this.limits.set(JSON.stringify(parent), this.limitOf(parent) * 2);
    this.refresh();
  }

  private limitOf(parent: TreePath): number {
    return this.limits.get(JSON.stringify(parent)) ?? PAGE;
  }
}

function itemOf({ path, row }: RowElement): TreeItem {
  const { label, description, tooltip, icon, folding, tags, location } = row;
  const item = new TreeItem(label, folding && FOLDINGS[folding]);
  item.id = JSON.stringify(path);
  item.description = description;
  item.tooltip = tooltip ?? [label, description].filter(Boolean).join("\n");
  item.iconPath = new ThemeIcon(icon.id, icon.color === undefined ? undefined : new ThemeColor(icon.color));
  item.contextValue = tags?.join(" ");
  if (location) item.command = { title: "Open", command: "schemaDrift.open", arguments: [location] };
  return item;
}
