import { posix } from "node:path";
import type { Files } from "../../text/files";
import { InputError } from "../../text/input-error";
import { memoize } from "../../text/memo";
import { callsIn, parentsIn } from "./jinja";
import { readManifest } from "./manifest";
import { modelId, type DbtParts } from "./project";
import { declaredIn, readYaml, stringsAt } from "./yaml";

const PROJECT_FILE = "dbt_project.yml";

interface ParsedFile {
  readonly text: string;
  readonly parts: DbtParts;
}

interface Loaded {
  readonly settings: string;
  readonly folders: readonly string[];
  readonly parsed: ReadonlyMap<string, ParsedFile>;
  readonly project: DbtParts;
}

const loadedIn = memoize<Files, Map<string, Loaded>>(() => new Map());

/** `path` is a project's folder or its manifest.json. The result is the same object until one of its files changes. */
export function readDbtProject(path: string, files: Files): DbtParts {
  const known = loadedIn(files).get(path);
  const loaded = path.endsWith(".json") ? loadManifest(path, files, known) : loadFolder(path, files, known);
  loadedIn(files).set(path, loaded);
  return loaded.project;
}

function loadManifest(path: string, files: Files, known: Loaded | undefined): Loaded {
  const text = files.read(path);
  if (text === undefined)
    throw new InputError(`The dbt manifest ${path} does not exist. Run dbt parse, or name the project's folder.`);
  return known?.settings === text
    ? known
    : { settings: text, folders: [], parsed: new Map(), project: readManifest(path, text) };
}

function loadFolder(path: string, files: Files, known: Loaded | undefined): Loaded {
  const projectFile = posix.basename(path) === PROJECT_FILE ? path : posix.join(path, PROJECT_FILE);
  const settings = files.read(projectFile);
  if (settings === undefined) throw new InputError(`There is no dbt project here: ${projectFile} does not exist.`);
  const folders = known?.settings === settings ? known.folders : foldersOf(projectFile, settings);
  const parsed = new Map<string, ParsedFile>();
  let isSame = known?.folders === folders;
  for (const folder of folders)
    for (const name of files.list(folder)) {
      if (!/\.(?:sql|py|ya?ml)$/.test(name)) continue;
      const file = `${folder}/${name}`;
      const [text = "", earlier] = [files.read(file), known?.parsed.get(file)];
      isSame &&= earlier?.text === text;
      parsed.set(file, earlier?.text === text ? earlier : { text, parts: partsOf(file, text) });
    }
  if (known && isSame && known.parsed.size === parsed.size) return known;
  const all = [...parsed.values()].map(({ parts }) => parts);
  return {
    settings,
    folders,
    parsed,
    project: { sources: all.flatMap(({ sources }) => sources), nodes: all.flatMap(({ nodes }) => nodes) },
  };
}

function foldersOf(projectFile: string, settings: string): string[] {
  const root = readYaml(projectFile, settings);
  const configured = (fallback: string, ...keys: string[]): string[] =>
    keys.map((key) => stringsAt(root, key)).find((paths) => paths.length > 0) ?? [fallback];
  return [...configured("models", "model-paths", "source-paths"), ...configured("snapshots", "snapshot-paths")]
    .map((folder) => posix.join(posix.dirname(projectFile), folder).replace(/\/$/, ""))
    .filter((folder) => !folder.startsWith(".."));
}

function partsOf(file: string, text: string): DbtParts {
  const { name: stem, ext } = posix.parse(file);
  if (ext !== ".sql" && ext !== ".py") return declaredIn(file, text);
  const name = /\{%-?\s*snapshot\s+(\w+)/.exec(text)?.[1] ?? stem;
  const body = ext === ".sql" ? { parents: parentsIn(text), sql: text } : { parents: callsIn(text) };
  return { sources: [], nodes: [{ id: modelId(name), kind: "model", name, file, ...body }] };
}
