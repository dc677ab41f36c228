import {
  passwordRequest,
  type ConnectionChoices,
  type ConnectionRef,
  type ConnectionTest,
  type Login as ProtocolLogin,
} from "../../../shared/protocol";
import type { Observation } from "../findings/drift/observation";
import { changesBetween, type SeenChange } from "../findings/drift/seen";
import type { Login } from "../live/failure";
import { InputError } from "../text/input-error";
import { counted } from "../text/words";
import type { Link, UserConnection } from "../workspace/connections-links";
import { ConnectionWatcher, DEFAULT_POLL_SECONDS, type LinkState } from "../workspace/connections-watcher";
import type { Workspace } from "../workspace/workspace";
import { Journal } from "./journal";
import type { RootHost } from "./root";

/** One folder's live databases, as this user has chosen to watch them. */
export class Databases {
  readonly watcher: ConnectionWatcher;
  readonly journal: Journal;
  /** By switch key. */
  private readonly kept = new Map<string, Observation>();

  constructor(
    private readonly root: string,
    private readonly workspace: Workspace,
    private readonly host: RootHost,
    onChange: () => void,
  ) {
    const { connection, options } = host;
    this.journal = new Journal(options.storage, root, (message) => connection.console.warn(message));
    this.watcher = new ConnectionWatcher(workspace, {
      isApproved: (login) => host.choices?.approved.includes(loginOf(login).server) === true,
      storedPassword: async (login) =>
        (options.extension ? await connection.sendRequest(passwordRequest, loginOf(login)) : null) ?? undefined,
      onChange: (link, seen) => {
        this.note(link, seen);
        onChange();
      },
    });
  }

  /** Starts and stops watches to fit the user's choices and the configuration. */
  sync(): void {
    const { choices, options } = this.host;
    const isHere = ({ root }: { root: string }): boolean => root === this.root;
    this.watcher.sync({
      trusted: options.trusted !== false,
      pollSeconds: Math.max(1, choices?.pollSeconds ?? DEFAULT_POLL_SECONDS),
      enabled: choices?.switchedOn.filter(isHere).map(({ key }) => key) ?? this.keysNamed(options.connections),
      added: (choices?.own ?? []).filter(isHere).map(addedConnection),
    });
  }

  /** Compares each database's first reading with the last one before the restart, and stores the latest. */
  keep(states: readonly LinkState[]): void {
    const { sources, inputs } = this.workspace.analysis;
    for (const { link, switchKey } of states) {
      const source = link.role === "source" ? sources.find(({ settings }) => settings.name === link.owner) : undefined;
      const observation = source && inputs.observations.ofSource(link.owner).get(link.name);
      if (!observation) this.kept.delete(switchKey);
      if (!observation || observation === this.kept.get(switchKey) || link.target.kind === "path") continue;
      const before = this.kept.has(switchKey) ? undefined : this.journal.lastCatalog(switchKey);
      if (before)
        this.note(link, changesBetween(source.replaySource.server, before, observation, source.isIgnored, new Date()));
      this.kept.set(switchKey, observation);
      if (!observation.locked?.length) this.journal.keepCatalog(switchKey, observation.catalog);
    }
  }

  async test(state: LinkState | undefined): Promise<ConnectionTest> {
    if (!state) throw new InputError("That connection is no longer there.");
    const { link, switchKey: key } = state;
    const { failure, tables } = await this.watcher.test(link);
    // The user may just have given what it lacked.
    if (state.status === "failed") void this.watcher.checkNow(link.id);
    if (!failure)
      return {
        key,
        message: `Connected to ${link.name}${tables === undefined ? "" : `: ${counted(tables, "table")}`}.`,
      };
    const needs = failure.needs && { what: failure.needs.what, login: loginOf(failure.needs.login) };
    return { key, failed: true, message: `${link.name}: ${failure.message}`, needs };
  }

  private keysNamed(names: readonly string[] = []): string[] {
    const named = names.length > 0 ? this.watcher.states().filter(({ link }) => names.includes(link.name)) : [];
    return named.map(({ switchKey }) => switchKey);
  }

  private note({ owner: source, name: connection }: Link, seen: readonly SeenChange[]): void {
    this.journal.add(seen.map((change) => ({ ...change, source, connection })));
  }
}

export function isLink({ role, name }: Link, { connection, destination = false }: ConnectionRef): boolean {
  return name === connection && destination === (role === "destination");
}

function addedConnection({ source, connection, url }: ConnectionChoices["own"][number]): UserConnection {
  return { source, name: connection, url };
}

function loginOf({ host, port, user }: Login): ProtocolLogin {
  return { server: `${host}:${port}`, user };
}
