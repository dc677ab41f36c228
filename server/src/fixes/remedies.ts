import {
  evolutionScripts,
  findAnswer,
  marksOf,
  warehouseOf,
  writeHeader,
  type Evolution,
} from "../findings/evolution-header";
import type { Fix } from "../findings/finding";
import type { Consequence } from "../pipelines/consequence";
import type { PipelineSettings } from "../pipelines/tool";
import type { FileEdit } from "../text/edit";
import type { FixContext } from "./context";
import { scriptBody } from "./evolution/script";
import { newScript, slug } from "./new-script";
import { rewriteFixes } from "./rewrites/rewrites";

/** The fixes for a consequence's remedies. The best that needs no person's choice is the preferred one. */
export function fixesFor(consequence: Consequence, pipeline: PipelineSettings, context: FixContext): Fix[] {
  const { code, remedies, cause } = consequence;
  const isAnswered =
    remedies.some(({ kind }) => kind === "evolve") &&
    findAnswer(consequence, pipeline, evolutionScripts(context.files, context.evolutionFolder)) !== undefined;
  const fixes = remedies.flatMap((remedy): Fix[] => {
    if (remedy.kind === "edit") return [{ title: remedy.title, preferred: remedy.preferred, edits: remedy.edits }];
    if (remedy.kind !== "evolve") return cause ? rewriteFixes(remedy, cause, context) : [];
    if (isAnswered || remedy.steps.length === 0) return [];
    const edits = (): FileEdit[] => [evolutionScript(consequence, pipeline, remedy, context)];
    return [{ title: remedy.title, preferred: code !== "data-leak", edits }];
  });
  const best = isAnswered ? undefined : fixes.find(({ preferred }) => preferred);
  return fixes.map((fix) => ({ ...fix, preferred: fix === best }));
}

function evolutionScript(
  consequence: Consequence,
  pipeline: PipelineSettings,
  remedy: Evolution,
  context: FixContext,
): FileEdit {
  const warehouse = warehouseOf(remedy, pipeline, context.history.initial.dialect);
  const header = writeHeader(consequence, pipeline, remedy, warehouse, context.files);
  const body = scriptBody(remedy.steps, { warehouse, schema: pipeline.schema });
  // The mark keeps apart the names of scripts that are written in one edit.
  const [mark] = marksOf(consequence, pipeline, remedy);
  return newScript(context, slug(pipeline.name, consequence.table, consequence.column, mark), `${header}\n${body}`);
}
