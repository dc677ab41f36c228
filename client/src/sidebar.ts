import { commands, Disposable, window, workspace, type TreeView, type ViewBadge } from "vscode";
import { fixesRequest, type Status, type TreePath } from "../../shared/protocol";
import type { Server } from "./server";
import { Tree, type Element, type RowElement } from "./tree";

/** The History, Drift and Pipelines views. */
export class Sidebar implements Disposable {
  private readonly history: Tree;
  private readonly drift: Tree;
  private readonly views: Readonly<Record<"history" | "drift" | "pipelines", TreeView<Element>>>;
  private readonly subscriptions: readonly Disposable[];

  readonly commands = {
    historyByMigration: () => this.showHistory("migrations"),
    historyByTable: () => this.showHistory("tables"),
    search: (text?: unknown) => this.search(text),
    clearSearch: () => this.showHistory("tables"),
    showMore: (tree: Tree, parent: TreePath) => tree.showMore(parent),
    fix: (element?: RowElement) => element && this.fix(element.path),
  };

  constructor(private readonly server: Server) {
    this.history = new Tree(server, "migrations");
    const pipelines = new Tree(server, "pipelines");
    this.drift = new Tree(server, "drift");
    const view = (name: string, treeDataProvider: Tree): TreeView<Element> =>
      window.createTreeView(`schemaDrift.${name}`, { treeDataProvider });
    this.views = {
      history: view("history", this.history),
      drift: view("drift", this.drift),
      pipelines: view("pipelines", pipelines),
    };
    this.subscriptions = [
      server.onStatus((status) => this.update(status)),
      server.onRevision(() => this.history.refresh()),
      server.onRevision(() => pipelines.refresh()),
    ];
    this.showHistory("migrations");
  }

  private update({ busy, sources, undecided, alarms }: Status): void {
    const found = sources.length > 0 ? "sources" : undecided.length > 0 ? "undecided" : busy ? undefined : "nothing";
    void commands.executeCommand("setContext", "schemaDrift.found", found);
    void commands.executeCommand("setContext", "schemaDrift.undecided", undecided.length > 0);
    if (busy) return;
    this.views.drift.badge = badge(alarms.drift, "on live databases");
    this.views.pipelines.badge = badge(alarms.pipelines, "for pipelines");
    this.drift.refresh();
  }

  private showHistory(tree: "migrations" | "tables", search?: string): void {
    this.history.show(tree, search);
    this.views.history.description = search ? `“${search}”` : `by ${tree === "tables" ? "table" : "migration"}`;
    void commands.executeCommand("setContext", "schemaDrift.history", search ? "search" : tree);
  }

  private async search(text: unknown): Promise<void> {
    await commands.executeCommand("schemaDrift.history.focus");
    if (typeof text === "string") return this.showHistory("tables", text);
    const earlier = this.history.root;
    const accepted = await window.showInputBox({
      prompt: "Search the history. Former names match too.",
      placeHolder: "table, column or table.column",
      value: earlier.search,
      // The view follows the typing.
      validateInput: (typed) => {
        this.showHistory("tables", typed);
        return undefined;
      },
    });
    if (accepted !== undefined) this.showHistory("tables", accepted);
    else this.showHistory(earlier.tree === "tables" ? "tables" : "migrations", earlier.search);
  }

  private async fix(path: TreePath): Promise<void> {
    const { client } = this.server;
    const actions = await client.sendRequest(fixesRequest, path);
    const items = actions.map((action) => ({ label: action.title, action }));
    const { action } = (await window.showQuickPick(items, { placeHolder: "Choose a fix" })) ?? {};
    if (!action) return;
    const { edit, command } = await client.sendRequest<typeof action>("codeAction/resolve", action);
    if (!edit || !(await workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit)))) return;
    if (command) await commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
  }

  dispose(): void {
    Disposable.from(...this.subscriptions, ...Object.values(this.views)).dispose();
  }
}

function badge(value: number, where: string): ViewBadge | undefined {
  return value === 0 ? undefined : { value, tooltip: `${value} ${value === 1 ? "problem" : "problems"} ${where}` };
}
