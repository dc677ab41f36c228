import { EventEmitter, Uri, window, workspace, type Diagnostic, type Disposable, type ExtensionContext } from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import {
  connectionsNotification,
  passwordRequest,
  statusNotification,
  type InitializationOptions,
  type SourceStatus,
  type Status,
} from "../../shared/protocol";
import type { ConnectionStore } from "./connection-store";

/** Migrations, the configuration, job files and catalog exports. */
const FOLLOWED_FILES = "**/*.{sql,SQL,pgsql,psql,mysql,ddl,yaml,yml,json,tf,csv}";

/** The language server, and what it last said of the workspace. */
export class Server implements Disposable {
  readonly client: LanguageClient;
  status: Status | undefined;
  private readonly statusChanged = new EventEmitter<Status>();
  readonly onStatus = this.statusChanged.event;
  private readonly revised = new EventEmitter<void>();
  /** The history or the findings may have changed. */
  readonly onRevision = this.revised.event;
  private readonly subscriptions: readonly { dispose(): unknown }[];

  constructor(
    context: ExtensionContext,
    private readonly connections: ConnectionStore,
  ) {
    this.client = languageClient(context);
    this.subscriptions = [
      this.statusChanged,
      this.revised,
      this.client.onNotification(statusNotification, (status) => this.take(status)),
      this.client.onRequest(passwordRequest, async (login) => (await connections.password(login)) ?? null),
      this.client.onDidChangeState(({ newState }) => newState === State.Running && this.sendConnections()),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration("schemaDrift") && this.sendConnections(),
      ),
    ];
  }

  private take(status: Status): void {
    const isRevised = status.revision !== this.status?.revision;
    this.status = status;
    this.statusChanged.fire(status);
    if (isRevised) this.revised.fire();
  }

  async sendConnections(): Promise<void> {
    if (workspace.isTrusted) await this.client.sendNotification(connectionsNotification, this.connections.choices());
  }

  /** Asks only when there are several. */
  async pickSource(): Promise<SourceStatus | undefined> {
    const sources = this.status?.sources ?? [];
    if (sources.length === 0) void window.showInformationMessage("Schema Drift found no migrations in this workspace.");
    return sources.length > 1 ? window.showQuickPick(sources, { placeHolder: "Which source?" }) : sources[0];
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
    void this.client.dispose();
  }
}

function languageClient(context: ExtensionContext): LanguageClient {
  const executable = {
    command: process.execPath,
    args: [context.asAbsolutePath("dist/cli.js"), "lsp"],
    // Windows would otherwise prefer a git.exe that the repository itself holds.
    options: { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1", NoDefaultCurrentDirectoryInExePath: "1" } },
  };
  return new LanguageClient("schemaDrift", "Schema Drift", executable, {
    documentSelector: [
      { scheme: "file", language: "sql" },
      { scheme: "file", pattern: FOLLOWED_FILES },
    ],
    initializationOptions: (): InitializationOptions => ({
      extension: true,
      trusted: workspace.isTrusted,
      storage: context.storageUri?.fsPath,
    }),
    markdown: { isTrusted: { enabledCommands: ["schemaDrift.search"] } },
    middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToRenderedPage)) },
  });
}

/** A plain link would open the page as Markdown source. */
function linkToRenderedPage(diagnostic: Diagnostic): Diagnostic {
  if (typeof diagnostic.code === "object") {
    const { value } = diagnostic.code;
    const target = Uri.from({ scheme: "command", path: "schemaDrift.explain", query: JSON.stringify([value]) });
    diagnostic.code = { value, target };
  }
  return diagnostic;
}
