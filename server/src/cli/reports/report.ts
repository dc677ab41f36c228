import type { Finding } from "../../findings/finding";
import { counted } from "../../text/words";
import { git } from "../../workspace/git";
import type { Locator } from "../locator";

export interface Report {
  readonly findings: readonly Finding[];
  /** For each source, what was taken as pending and by which rule. */
  readonly scope: readonly string[];
  readonly locator: Locator;
  /** The workspace's real path. */
  readonly root: string;
}

export function totals(findings: readonly Finding[]): string {
  const count = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  return `${counted(count("error"), "error")}, ${counted(count("warning"), "warning")}, ${count("info")} info`;
}

/** What goes before a file's path to make it relative to the repository, as code hosts want it. */
export function repositoryPrefix(root: string): string {
  return (
    git(root, "rev-parse", "--show-prefix")
      ?.toString()
      .replace(/\r?\n$/, "") ?? ""
  );
}
