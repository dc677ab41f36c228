import { posix } from "node:path";
import type { FileEdit } from "../text/edit";
import type { FixContext } from "./context";

const MAX_WORD = 40;

/** Words for a file name that is safe on every system, whatever they were. */
export function slug(...words: readonly (string | null | undefined)[]): string {
  return words
    .map((word) =>
      (word ?? "")
        .normalize("NFKD")
        .toLowerCase()
        .replace(/\p{M}/gu, "")
        .match(/[a-z0-9]+/g)
        ?.join("_"),
    )
    .flatMap((word) => word?.slice(0, MAX_WORD) ?? [])
    .join("_");
}

/** A file in the evolution folder, under a name that no file has. */
export function newScript({ files, evolutionFolder }: FixContext, stem: string, text: string): FileEdit {
  const taken = new Set(files.list(evolutionFolder).map((name) => name.toLowerCase()));
  let name = `${stem}.sql`;
  for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}.sql`;
  return { kind: "create", file: posix.join(evolutionFolder, name), text };
}
