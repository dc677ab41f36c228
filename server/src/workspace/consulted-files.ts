import { posix } from "node:path";
import type { Files } from "../text/files";
import { NOT_SEARCHED } from "./disk-files";

/** What may be, or may hold, a migration folder that a search of the workspace has not met yet. */
const MIGRATION_LIKE = /\.sql$|migrat[^/]*$/i;

/** Notes what an analysis looks at, which is what an editor must watch. */
export class ConsultedFiles implements Files {
  readonly listed = new Set<string>();
  /** There or not. */
  private readonly files = new Set<string>();

  constructor(private readonly inner: Files) {}

  read(path: string): string | undefined {
    this.files.add(path);
    return this.inner.read(path);
  }

  list(folder: string): readonly string[] {
    this.listed.add(folder);
    return this.inner.list(folder);
  }

  /** Whether the analysis may differ once the file does. */
  matters(file: string): boolean {
    if (this.files.has(file) || ancestorsOf(file).some((folder) => this.listed.has(folder))) return true;
    return this.listed.has("") && MIGRATION_LIKE.test(file) && !file.split("/").some((name) => NOT_SEARCHED.test(name));
  }

  /** The folders that were listed, and those on the way to all that was looked at. The root is not among them. */
  folders(): Set<string> {
    const all = new Set([...this.listed, ...[...this.files, ...this.listed].flatMap(ancestorsOf)]);
    all.delete("");
    return all;
  }
}

function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === "." || parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
