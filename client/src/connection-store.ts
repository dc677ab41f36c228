import { workspace, type ExtensionContext } from "vscode";
import type { ConnectionChoices, ConnectionRef, Login } from "../../shared/protocol";

const KEY = "connections";

interface StoredConnection extends ConnectionRef {
  /** Present while it is switched on. */
  readonly key?: string;
  /** Only for a connection that the user added. */
  readonly url?: string;
  /** The server that the user approved for it. */
  readonly approved?: string;
  /** The login whose password was stored for it. */
  readonly login?: Login;
}

/** What this user has chosen for this workspace. None of it is in a file that a repository could supply. */
export class ConnectionStore {
  constructor(private readonly context: ExtensionContext) {}

  choices(): ConnectionChoices {
    const all = this.all();
    return {
      switchedOn: all.flatMap(({ root, key }) => (key === undefined ? [] : { root, key })),
      own: all.flatMap((stored) => (stored.url === undefined ? [] : { ...refOf(stored), url: stored.url })),
      approved: all.flatMap(({ approved }) => approved ?? []),
      pollSeconds: workspace.getConfiguration("schemaDrift").get("pollInterval", 30),
    };
  }

  private find(ref: ConnectionRef): StoredConnection | undefined {
    return this.all().find((stored) => isSame(stored, ref));
  }

  async update(ref: ConnectionRef, fields: Omit<StoredConnection, keyof ConnectionRef>): Promise<void> {
    const others = this.all().filter((stored) => !isSame(stored, ref));
    await this.context.workspaceState.update(KEY, [...others, { ...this.find(ref), ...refOf(ref), ...fields }]);
  }

  /** Switches it off, withdraws its approval, and deletes its password unless another connection here has that login. */
  async forget(ref: ConnectionRef): Promise<void> {
    const login = this.find(ref)?.login;
    const others = this.all().filter((stored) => !isSame(stored, ref));
    await this.context.workspaceState.update(KEY, others);
    if (login && !others.some((other) => other.login && secretKey(other.login) === secretKey(login)))
      await this.context.secrets.delete(secretKey(login));
  }

  async password(login: Login): Promise<string | undefined> {
    return workspace.isTrusted ? this.context.secrets.get(secretKey(login)) : undefined;
  }

  async storePassword(ref: ConnectionRef, login: Login, password: string): Promise<void> {
    await this.context.secrets.store(secretKey(login), password);
    await this.update(ref, { login });
  }

  private all(): readonly StoredConnection[] {
    return this.context.workspaceState.get(KEY, []);
  }
}

function refOf({ root, source, connection, destination }: ConnectionRef): ConnectionRef {
  return { root, source, connection, destination };
}

function isSame(a: ConnectionRef, b: ConnectionRef): boolean {
  return (
    a.root === b.root && a.source === b.source && a.connection === b.connection && !a.destination === !b.destination
  );
}

/** Secrets are shared by all workspaces. */
function secretKey({ server, user }: Login): string {
  return JSON.stringify([server, user]);
}
