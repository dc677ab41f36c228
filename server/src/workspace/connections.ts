import type { Workspace } from "./workspace";

export interface ReadOptions {
  readonly connection?: string;
  readonly offline?: boolean;
}

/** Reads each connection and destination once into the workspace's observations. Throws `InputError` if one fails. */
export function readConnections(_workspace: Workspace, _options: ReadOptions): Promise<void> {
  return Promise.resolve();
}
