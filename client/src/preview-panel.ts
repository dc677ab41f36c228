import { commands, Disposable, Uri, ViewColumn, window, type Webview, type WebviewPanel } from "vscode";
import { COMMANDS, previewRequest } from "../../shared/protocol";
import { html } from "./html";
import { openLocation } from "./navigation";
import { previewHtml } from "./preview-html";
import type { Server } from "./server";
import type { RowElement } from "./tree";

/** The warehouse preview, which follows the migration that is being edited. */
export class PreviewPanel implements Disposable {
  private panel: WebviewPanel | undefined;
  private migration: string | undefined;
  private readonly subscriptions: Disposable;

  readonly commands = {
    preview: async (target?: RowElement | Uri | string) => {
      const location = typeof target === "object" && "row" in target ? target.row.location : undefined;
      if (location) await openLocation(location, ViewColumn.One);
      this.panel ??= this.createPanel();
      this.panel.reveal(this.panel.viewColumn ?? ViewColumn.Beside, true);
      await this.follow(typeof target === "string" || target instanceof Uri ? target.toString() : activeUri());
    },
  };

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {
    this.subscriptions = Disposable.from(
      server.onRevision(() => this.follow(activeUri())),
      window.onDidChangeActiveTextEditor(() => this.follow(activeUri())),
    );
  }

  /** Turns to the file if it is a migration, and otherwise stays with the last one. */
  private async follow(uri: string | undefined): Promise<void> {
    const inFolder = this.server.status?.sources.some(
      ({ folder }) => folder && activeUri()?.startsWith(folder.replace(/\/?$/, "/")),
    );
    void commands.executeCommand("setContext", "schemaDrift.inMigration", inFolder);
    if (!this.panel) return;
    let preview = uri === undefined ? null : await this.server.client.sendRequest(previewRequest, { uri });
    if (preview) this.migration = uri;
    else if (this.migration) preview = await this.server.client.sendRequest(previewRequest, { uri: this.migration });
    await this.draw(previewHtml(preview).markup);
  }

  private async draw(markup: string): Promise<void> {
    await this.panel?.webview.postMessage(markup);
  }

  private createPanel(): WebviewPanel {
    const media = Uri.joinPath(this.extension, "media");
    const panel = window.createWebviewPanel(
      "schemaDrift.preview",
      "Warehouse Preview",
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: true,
        enableFindWidget: true,
        enableCommandUris: [COMMANDS.open, "schemaDrift.addPipeline"],
        localResourceRoots: [media],
      },
    );
    panel.iconPath = Uri.joinPath(media, "icon.svg");
    panel.webview.html = page(panel.webview, media);
    // The page asks whenever it loads, which it does again after being hidden.
    panel.webview.onDidReceiveMessage(() => this.follow(this.migration ?? activeUri()));
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }
}

function activeUri(): string | undefined {
  return window.activeTextEditor?.document.uri.toString();
}

function page(webview: Webview, media: Uri): string {
  const asset = (name: string): string => webview.asWebviewUri(Uri.joinPath(media, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <title>Warehouse Preview</title>
        <link rel="stylesheet" href="${asset("preview.css")}" />
      </head>
      <body>
        <main></main>
        <script src="${asset("preview.js")}"></script>
      </body>
    </html>`.markup;
}
