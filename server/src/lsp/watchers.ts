import { readdirSync, statSync, watch, type FSWatcher } from "node:fs";
import { join, posix, resolve } from "node:path";
import { InputError } from "../text/input-error";
import { git } from "../workspace/git";
import type { Workspace } from "../workspace/workspace";

/** Watches a set of folders, each without its subfolders. */
export class FolderWatchers {
  private readonly watchers = new Map<string, { watcher: FSWatcher; inode: number }>();

  constructor(
    private readonly onChange: (folder: string, name: string) => void,
    private readonly onFailure: (message: string) => void,
  ) {}

  /** Takes each folder's real path by the name that `onChange` is to get. Returns the ones that it began to watch. */
  watchOnly(folders: ReadonlyMap<string, string>): string[] {
    const inodeOf = (path?: string): number | undefined =>
      path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })?.ino;
    for (const [folder, { inode }] of this.watchers) if (inodeOf(folders.get(folder)) !== inode) this.stop(folder);
    const added: string[] = [];
    for (const [folder, path] of folders) {
      if (this.watchers.has(folder)) continue;
      try {
        this.start(folder, path);
        added.push(folder);
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException;
        if (code === "ENOENT" || code === "ENOTDIR") continue;
        this.onFailure(`Changes on disk may go unnoticed: ${message}`);
        break;
      }
    }
    return added;
  }

  private start(folder: string, path: string): void {
    const inode = statSync(path).ino;
    const watcher = watch(path, { persistent: false }, (_, name) => {
      // The folder itself is gone, and one that takes its place may get its inode.
      if (path.endsWith(name ?? "")) this.stop(folder);
      this.onChange(folder, path.endsWith(name ?? "") ? "" : (name ?? ""));
    });
    watcher.on("error", () => this.stop(folder));
    this.watchers.set(folder, { watcher, inode });
  }

  private stop(folder: string): void {
    this.watchers.get(folder)?.watcher.close();
    this.watchers.delete(folder);
  }
}

/** What to watch for a client that watches nothing itself. */
export function workspaceFolders({ files, consulted }: Workspace): Map<string, string> {
  const found = new Map([["", files.root]]);
  const add = (folder: string, withSubfolders: boolean): void => {
    try {
      const path = files.resolve(folder);
      const entries = withSubfolders ? readdirSync(path, { withFileTypes: true }) : [];
      found.set(folder, path);
      for (const entry of entries) if (entry.isDirectory()) add(posix.join(folder, entry.name), true);
    } catch (error) {
      if (!(error instanceof InputError) && !("code" in (error as Error))) throw error;
    }
  };
  for (const folder of consulted.listed) if (folder !== "") add(folder, true);
  for (const folder of consulted.folders()) if (!found.has(folder)) add(folder, false);
  return found;
}

/** Where a commit, a fetch or a switch of branch leaves a trace. They may be outside the workspace. */
export function gitFolders(root: string): Map<string, string> {
  const [own, common] = git(root, "rev-parse", "--git-dir", "--git-common-dir")?.toString().split("\n") ?? [];
  if (own === undefined || common === undefined) return new Map();
  const paths = [own, join(own, "logs"), common, join(common, "refs/heads"), join(common, "refs/remotes/origin")];
  return new Map(paths.map((path) => [resolve(root, path), resolve(root, path)]));
}

/** `git status`, which editors run all the time, writes the others. */
export function isGitReference(name: string): boolean {
  return !/^(?:index|objects|fsmonitor.*|.*\.lock|sharedindex\..*)$/.test(name);
}
