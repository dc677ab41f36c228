/** A workspace's files. Paths are relative to its root, with forward slashes; texts have no byte-order mark. */
export interface Files {
  /** The editor's unsaved text where there is one. Undefined when there is no such file. */
  read(path: string): string | undefined;
  /** Every file below `folder` ("" is the root), at any depth, relative to `folder` and sorted. */
  list(folder: string): readonly string[];
}

export function filesInMemory(texts: Readonly<Record<string, string>>): Files {
  return {
    read: (path) => (Object.hasOwn(texts, path) ? texts[path] : undefined),
    list(folder) {
      const prefix = folder === "" ? "" : `${folder}/`;
      const inside = Object.keys(texts).filter((path) => path.startsWith(prefix));
      return inside.map((path) => path.slice(prefix.length)).sort();
    },
  };
}
