import { FINDING_CODES } from "../../findings/codes";
import type { Files } from "../../text/files";
import type { InputError } from "../../text/input-error";
import { didYouMean, nearMiss } from "../../text/near-miss";
import type { Settings, SourceSettings } from "../settings";
import { reportStrayVariables } from "./connections";
import { ConfigurationDocument, type KeyPath } from "./document";
import { readPipeline } from "./pipelines";
import { configurationSchema } from "./schema";
import { detectSources, readSource, type Environment } from "./sources";

const DEFAULT_EVOLUTION_FOLDER = "schema-evolution";

/** The settings hold every part that is sound; `problems` names the others. */
export function readSettings(
  files: Files,
  environment: Environment,
): { settings: Settings; problems: readonly InputError[] } {
  const document = new ConfigurationDocument(files);
  // What detection then finds wanting may well be in the part that could not be read.
  const unreadable = [...document.problems];
  reportStrayVariables(document, document.value);
  const given = document.validate(configurationSchema, document.value, []) ?? soundSections(document.value);

  const named = Object.entries(given.sources ?? {});
  const sources = new Map<string, SourceSettings | undefined>(
    named.length > 0
      ? named.map(([name, value]) => [name, readSource(document, name, value, files, environment)])
      : detectSources(document, files).map((source) => [source.name, source]),
  );
  const pipelines = Object.entries(given.pipelines ?? {}).flatMap(
    ([name, value]) => readPipeline(document, name, value, sources) ?? [],
  );
  for (const code of Object.keys(given.severity ?? {})) checkCode(document, code, ["severity", code]);
  given.accept?.forEach(({ code }, position) => checkCode(document, code, ["accept", position, "code"]));
  const evolutionFolder = document.attempt([], () =>
    document.workspacePath(given.evolution ?? DEFAULT_EVOLUTION_FOLDER, ["evolution"]),
  );

  const settings: Settings = {
    sources: [...sources.values()].filter((source) => source !== undefined),
    sourcesDetected: named.length === 0,
    pipelines,
    severity: given.severity ?? {},
    accept: given.accept ?? [],
    evolutionFolder: evolutionFolder ?? DEFAULT_EVOLUTION_FOLDER,
    placeOf: (path) => document.placeOf(path),
  };
  return { settings, problems: unreadable.length > 0 ? unreadable : document.problems };
}

function soundSections(value: unknown): ReturnType<typeof configurationSchema.parse> {
  const sections = typeof value === "object" && value !== null ? Object.entries(value) : [];
  const sound = sections.filter((section) => configurationSchema.safeParse(Object.fromEntries([section])).success);
  return configurationSchema.parse(Object.fromEntries(sound));
}

function checkCode(document: ConfigurationDocument, code: string, at: KeyPath): void {
  if (!Object.hasOwn(FINDING_CODES, code))
    document.report(at, `There is no finding code ${code}.${didYouMean(nearMiss(code, Object.keys(FINDING_CODES)))}`);
}
