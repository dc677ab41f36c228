import { setNewColumnStrategy, type NewName } from "../../formats/neosync/edit";
import type { NewColumnStrategy } from "../../formats/neosync/job";
import { titleOf, type Transformer } from "../../formats/neosync/transformers";
import { quoteIfNeeded } from "../../schema/quote";
import type { TextEdit } from "../../text/edit";
import type { Remedy } from "../consequence";
import type { Choices } from "./choose";
import { hasOnlyHaltFlag, lackOf, STRATEGY_TITLES } from "./releases";
import type { Run } from "./verdict";

export function jobEdit({ job }: Run, title: string, edits: () => TextEdit[], preferred = true): Remedy {
  return { kind: "edit", title, preferred, edits: () => [{ kind: "change", file: job.file, edits: edits() }] };
}

/** One remedy for each transformer. The best safe one is preferred, unless another remedy comes before these. */
export function transformerRemedies(
  run: Run,
  column: string,
  { safe, unsafe }: Choices,
  write: (transformer: Transformer) => TextEdit[],
  mayPrefer = true,
): Remedy[] {
  return [...safe, ...unsafe].map((transformer) => {
    const caution = unsafe.includes(transformer) ? " (copies the real values)" : "";
    const title = `Map ${column} to ${titleOf(transformer.stem)} in the Neosync job${caution}`;
    return jobEdit(run, title, () => write(transformer), mayPrefer && transformer === safe[0]);
  });
}

/** None where the release lacks the strategy or the file cannot say it. */
export function strategyRemedy(run: Run, strategy: NewColumnStrategy, preferred = false): Remedy[] {
  const { job, rules } = run;
  if (lackOf(strategy, rules, job) !== undefined) return [];
  const edits = setNewColumnStrategy(job, strategy, hasOnlyHaltFlag(rules, job));
  const title = `Set the Neosync job's strategy for new columns to ${STRATEGY_TITLES[strategy]}`;
  return edits ? [jobEdit(run, title, () => edits, preferred)] : [];
}

export function newName({ catalog, rules }: Run, text: string): NewName {
  return { text, sql: quoteIfNeeded(catalog.dialect, text), driver: rules.driver };
}
