import type { FileEdit } from "../../text/edit";
import type { Analysis } from "../analysis";
import { addToConfiguration } from "./edit";
import { UnknownDialect } from "./sources";

export interface SetUp {
  /** For each folder whose dialect cannot be told. */
  readonly dialect?: string;
  readonly pipeline?: { readonly name: string; readonly settings: Readonly<Record<string, string | undefined>> };
}

/** Writes down what was detected, and adds what a person chose. Every setting that is already there stays. */
export function setUpEdit({ inputs, settings, openingProblems }: Analysis, { dialect, pipeline }: SetUp): FileEdit {
  const undecided = openingProblems.filter((problem) => problem instanceof UnknownDialect);
  const sources = Object.fromEntries([
    ...(settings.sourcesDetected ? settings.sources : []).map(
      ({ name, migrations, dialect }) =>
        [
          name,
          { migrations: migrations && (migrations.folder || "."), dialect, runner: migrations?.runner.id },
        ] as const,
    ),
    ...undecided.map(({ source, folder }) => [source, { migrations: folder || ".", dialect }] as const),
  ]);
  return addToConfiguration(inputs.files, {
    sources,
    pipelines: pipeline ? { [pipeline.name]: pipeline.settings } : {},
  });
}
