import { commands, window, workspace, type ExtensionContext } from "vscode";
import { refreshNotification } from "../../shared/protocol";
import { connectionCommands } from "./connection-commands";
import { ConnectionStore } from "./connection-store";
import { navigationCommands } from "./navigation";
import { PreviewPanel } from "./preview-panel";
import { SchemaDocuments } from "./schema-documents";
import { Server } from "./server";
import { Setup } from "./setup";
import { Sidebar } from "./sidebar";
import { statusBarItem } from "./status-bar";

export async function activate(context: ExtensionContext): Promise<void> {
  const connections = new ConnectionStore(context);
  const server = new Server(context, connections);
  const sidebar = new Sidebar(server);
  const schemas = new SchemaDocuments(server);
  const preview = new PreviewPanel(server, context.extensionUri);
  const setup = new Setup(server, context.workspaceState);
  const handlers = {
    ...sidebar.commands,
    ...schemas.commands,
    ...preview.commands,
    ...setup.commands,
    ...connectionCommands(server, connections),
    ...navigationCommands(context.extensionUri),
    refresh: () => server.client.sendNotification(refreshNotification),
  };
  context.subscriptions.push(
    server,
    sidebar,
    schemas,
    preview,
    setup,
    statusBarItem(server),
    workspace.onDidGrantWorkspaceTrust(() => server.client.restart()),
    ...Object.entries(handlers).map(([name, handler]) => commands.registerCommand(`schemaDrift.${name}`, handler)),
  );
  await window.withProgress({ location: { viewId: "schemaDrift.history" } }, () => server.client.start());
}
