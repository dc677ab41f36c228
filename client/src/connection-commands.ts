import { ProgressLocation, window, workspace } from "vscode";
import { testConnectionRequest, type ConnectionRef, type ConnectionTest, type Login } from "../../shared/protocol";
import type { ConnectionStore } from "./connection-store";
import type { Server } from "./server";
import type { RowElement } from "./tree";

type Command = (element?: RowElement) => Promise<void>;

export function connectionCommands(server: Server, store: ConnectionStore): Record<string, Command> {
  const connections = new Connections(server, store);
  // A command that is hidden can still be called.
  const whenTrusted =
    (command: Command): Command =>
    async (element) => {
      if (workspace.isTrusted) return command(element);
      void window.showWarningMessage("Schema Drift opens no connection until you trust this workspace.");
    };
  const onConnection = (act: (ref: ConnectionRef) => Promise<void>): Command =>
    whenTrusted(async (element) => {
      const subject = element?.row.subject;
      const ref = subject?.connection === undefined ? await connections.pick() : (subject as ConnectionRef);
      if (ref) await act(ref);
      await server.sendConnections();
    });
  return {
    addConnection: whenTrusted(() => connections.add()),
    testConnection: onConnection((ref) => connections.test(ref)),
    switchOn: onConnection((ref) => connections.switchOn(ref)),
    switchOff: onConnection((ref) => store.update(ref, { key: undefined })),
    removeConnection: onConnection((ref) => store.forget(ref)),
  };
}

class Connections {
  constructor(
    private readonly server: Server,
    private readonly store: ConnectionStore,
  ) {}

  async pick(): Promise<ConnectionRef | undefined> {
    const items = (this.server.status?.sources ?? []).flatMap(({ root, source, label, connections }) =>
      connections.map((connection) => ({ label: connection, description: label, ref: { root, source, connection } })),
    );
    const placeHolder = items.length > 0 ? "Which connection?" : "There are no connections yet";
    return (await window.showQuickPick(items, { placeHolder }))?.ref;
  }

  async add(): Promise<void> {
    const source = await this.server.pickSource();
    if (!source) return;
    const typed = await window.showInputBox({
      prompt: "The database's URL. It stays on this machine, and is only read.",
      placeHolder: "postgres://user@host:5432/database",
      ignoreFocusOut: true,
      validateInput: (text) =>
        /^(?:postgres(?:ql)?|mysql|mariadb):\/\//.test(text.trim()) && URL.canParse(text)
          ? undefined
          : "Give a postgres://, mysql:// or mariadb:// URL.",
    });
    if (typed === undefined) return;
    const { url, password } = withoutPassword(typed);
    const connection = await window.showInputBox({
      prompt: "A name for the connection",
      placeHolder: "staging",
      ignoreFocusOut: true,
      validateInput: (name) =>
        name.trim() === "" ? "Give a name." : source.connections.includes(name) ? "That name is taken." : undefined,
    });
    if (connection === undefined) return;
    const ref = { root: source.root, source: source.source, connection };
    await this.store.update(ref, { url });
    await this.switchOn(ref, password);
    await this.server.sendConnections();
  }

  async switchOn(ref: ConnectionRef, password?: string): Promise<void> {
    const result = await this.signIn(ref, password);
    if (!result) return;
    await this.store.update(ref, { key: result.key });
    if (result.failed) void window.showErrorMessage(withoutLinks(result.message));
  }

  async test(ref: ConnectionRef): Promise<void> {
    const result = await this.signIn(ref);
    if (result?.failed) void window.showErrorMessage(withoutLinks(result.message));
    else if (result) void window.showInformationMessage(withoutLinks(result.message));
  }

  /** Tries the connection, asking for what it lacks. Undefined when the user gives up. */
  private async signIn(ref: ConnectionRef, known?: string): Promise<ConnectionTest | undefined> {
    await this.server.sendConnections();
    const result = await window.withProgress(
      { location: ProgressLocation.Window, title: `Connecting to ${withoutLinks(ref.connection)}` },
      () => this.server.client.sendRequest(testConnectionRequest, ref),
    );
    if (!result.needs) return result;
    const { what, login } = result.needs;
    if (what === "approval") {
      if (!(await askApproval(login))) return undefined;
      await this.store.update(ref, { approved: login.server });
    } else {
      const password = known ?? (await askPassword(login, result.message));
      if (password === undefined) return undefined;
      await this.store.storePassword(ref, login, password);
    }
    return this.signIn(ref);
  }
}

async function askApproval({ server, user }: Login): Promise<boolean> {
  const detail = `Only this repository names that server. If you allow it, it may be sent the password that you have stored for ${user}, or the one in PGPASSWORD or .pgpass.`;
  return (await window.showWarningMessage(`Sign in to ${server}?`, { modal: true, detail }, "Allow")) !== undefined;
}

async function askPassword({ server, user }: Login, reason: string): Promise<string | undefined> {
  const title = `Password for ${user} on ${server}`;
  return window.showInputBox({ title, prompt: withoutLinks(reason), password: true, ignoreFocusOut: true });
}

function withoutPassword(text: string): { url: string; password?: string } {
  const url = new URL(text);
  const password = url.searchParams.get("password") ?? decodeURIComponent(url.password.replace(/%(?!\w\w)/g, "%25"));
  url.password = "";
  if (url.searchParams.has("password")) url.searchParams.delete("password");
  return { url: url.href, password: password === "" ? undefined : password };
}

/** Notifications turn `[text](command:…)` into a link, and these messages hold names from a repository or a server. */
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
