import type { Fix } from "../../findings/finding";
import { allSteps } from "../../history/history";
import type { Remedy } from "../../pipelines/consequence";
import type { PlacedChange } from "../../sql/execution";
import type { FixContext } from "../context";
import { addDefault } from "./add-default";
import { expandAndContract } from "./expand-and-contract";
import { freshName } from "./fresh-name";
import { moveCursor } from "./move-cursor";
import type { Rewrite, Site } from "./site";

type RewriteRemedy = Exclude<Remedy, { kind: "evolve" | "edit" }>;

/** A rewrite changes what its author meant, so it is never preferred. Blocks and dynamic SQL are left alone. */
export function rewriteFixes(remedy: RewriteRemedy, cause: PlacedChange, { history, files }: FixContext): Fix[] {
  const { file } = cause.place;
  const position = history.pending.findIndex(({ migration }) => migration.file === file);
  const text = files.read(file);
  if (position < 0 || text === undefined || cause.nested) return [];
  const steps = history.pending.slice(position);
  const site: Site = { dialect: cause.catalog.dialect, cause, files, text, steps, everyStep: () => allSteps(history) };
  const rewrite = rewriteFor(remedy, site);
  return rewrite ? [{ ...rewrite, preferred: false }] : [];
}

function rewriteFor(remedy: RewriteRemedy, site: Site): Rewrite | undefined {
  switch (remedy.kind) {
    case "addDefault":
      return addDefault(site);
    case "freshName":
      return freshName(site);
    case "expandAndContract":
      return expandAndContract(site, remedy.cursor);
    case "moveCursor":
      return moveCursor(site, remedy.cursor);
  }
}
