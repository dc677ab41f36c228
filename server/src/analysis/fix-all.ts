import type { Finding, Fix } from "../findings/finding";
import { applyEdits, editBetween, type FileEdit } from "../text/edit";
import { withTexts } from "../text/files";
import { InputError } from "../text/input-error";
import { Analysis } from "./analysis";

export interface FixAllResult {
  /** One for each file. */
  readonly edits: readonly FileEdit[];
  readonly titles: readonly string[];
  /** The errors and warnings that are left. */
  readonly remaining: readonly Finding[];
}

/**
 * Applies the preferred fix of each chosen error and warning to a copy of the files. The copy is analysed again after
 * each, so two fixes never collide, and a fix that answers several findings is applied once.
 */
export async function fixAll(
  start: Analysis,
  isChosen: (finding: Finding) => boolean = () => true,
): Promise<FixAllResult> {
  const original = start.inputs.files;
  const texts = new Map<string, string>();
  const files = withTexts(original, texts);
  const tried = new Set<string>();
  const titles: string[] = [];
  for (let analysis = start; ; analysis = await Analysis.open({ ...start.inputs, files }, analysis)) {
    const remaining = analysis.findings().filter(({ severity }) => severity !== "info");
    const fix = nextFix(remaining.filter(isChosen), tried);
    if (!fix) {
      const changed = [...texts].filter(([file, text]) => text !== original.read(file));
      return { edits: changed.map(([file, text]) => editBetween(file, original.read(file), text)), titles, remaining };
    }
    titles.push(fix.title);
    for (const edit of fix.edits()) {
      const text = files.read(edit.file);
      if (edit.kind === "create" && text !== undefined)
        throw new InputError(`${edit.file} already exists, and is left as it is.`);
      texts.set(edit.file, edit.kind === "create" ? edit.text : applyEdits(text ?? "", edit.edits));
    }
  }
}

function nextFix(findings: readonly Finding[], tried: Set<string>): Fix | undefined {
  for (const { code, pipeline, connection, table, column, message, statement, fixes } of findings) {
    const key = JSON.stringify([code, pipeline, connection, table, column, message, statement]);
    if (tried.has(key)) continue;
    tried.add(key);
    const fix = fixes?.().find(({ preferred }) => preferred);
    if (fix) return fix;
  }
  return undefined;
}
