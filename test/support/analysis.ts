import { stringify } from "yaml";
import { Analysis } from "../../server/src/analysis/analysis";
import { Observations } from "../../server/src/analysis/drift";
import { fixAll } from "../../server/src/analysis/fix-all";
import { applyEdits } from "../../server/src/text/edit";
import { filesInMemory } from "../../server/src/text/files";
import { migrationId } from "./replay";

/** A workspace's texts: `migrations` as migrations/001_step.sql and so on, of which the first `applied` are applied. */
export function projectTexts({
  migrations,
  applied = 1,
  dialect = "postgres",
  pipeline,
  source,
  configuration,
  files,
}: Record<string, never>) {
  const app = { migrations: "migrations", dialect, applied: migrationId(applied - 1), ...source };
  return {
    ...Object.fromEntries(migrations.map((sql, index) => [`migrations/${migrationId(index)}`, sql])),
    "schema-drift.yaml": stringify({
      sources: { app },
      ...(pipeline && { pipelines: { copy: pipeline } }),
      ...configuration,
    }),
    ...files,
  };
}

/** Analyses texts by path, with no disk and no git. */
export function analyse(texts: Record<string, string>, inputs = {}) {
  return Analysis.open({
    files: filesInMemory(texts),
    isUnsaved: () => false,
    requireInside: () => {},
    baseRevision: () => undefined,
    environment: {},
    observations: new Observations(),
    now: () => new Date("2030-01-02T03:04:05Z"),
    ...inputs,
  });
}

/** The errors and warnings. Throws if the configuration or a tool's file is broken. */
export function alarmsOf(analysis: Analysis) {
  const [problem] = analysis.problems();
  if (problem) throw problem;
  return analysis.findings().filter(({ severity }) => severity !== "info");
}

export function withEdits(texts: Record<string, string>, edits) {
  const edited = edits.map((edit) => [
    edit.file,
    edit.kind === "create" ? edit.text : applyEdits(texts[edit.file], edit.edits),
  ]);
  return { ...texts, ...Object.fromEntries(edited) };
}

/** The texts as `schema-drift fix` leaves them. */
export async function fixed(texts: Record<string, string>, inputs = {}) {
  return withEdits(texts, (await fixAll(await analyse(texts, inputs))).edits);
}
