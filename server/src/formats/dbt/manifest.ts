import { posix } from "node:path";
import * as z from "zod";
import { InputError } from "../../text/input-error";
import { startOfFile } from "../../text/place";
import { readJson } from "../json";
import { modelId, sourceId, type DbtNode, type DbtParts } from "./project";

const resource = z.object({
  name: z.string(),
  original_file_path: z.string().default(""),
  source_name: z.string().default(""),
  schema: z.string().nullish(),
  identifier: z.string().nullish(),
  language: z.string().nullish(),
  raw_code: z.string().nullish(),
  // Its name before dbt 1.3.
  raw_sql: z.string().nullish(),
  depends_on: z.object({ nodes: z.array(z.string()).optional() }).optional(),
});
const resources = z.record(z.string(), resource);
const manifestSchema = z.object({ nodes: resources, sources: resources, exposures: resources.default({}) });

type Resource = z.output<typeof resource>;

export function readManifest(file: string, text: string): DbtParts {
  const manifest = manifestSchema.safeParse(parse(file, text)).data;
  if (!manifest) throw new InputError(`${file} is not a dbt manifest: it needs nodes and sources.`, startOfFile(file));
  const folder = posix.dirname(file);
  const root = posix.basename(folder) === "target" ? posix.dirname(folder) : folder;
  const fileOf = ({ original_file_path: path }: Resource): string => {
    const joined = posix.join(root, path.replaceAll("\\", "/"));
    return path === "" || joined.startsWith("../") ? file : joined;
  };
  const models = Object.entries(manifest.nodes).filter(([key]) => /^(?:model|snapshot)\./.test(key));
  const ids = new Map([
    ...Object.entries(manifest.sources).map(
      ([key, source]) => [key, sourceId(source.source_name, source.name)] as const,
    ),
    ...models.map(([key, { name }]) => [key, modelId(name)] as const),
  ]);
  const nodeOf = (kind: DbtNode["kind"], [key, node]: [string, Resource]): DbtNode => ({
    id: ids.get(key) ?? key,
    kind,
    name: node.name,
    file: fileOf(node),
    parents: node.depends_on?.nodes?.flatMap((parent) => ids.get(parent) ?? []) ?? [],
    sql: node.language === "python" ? undefined : (node.raw_code ?? node.raw_sql ?? undefined),
  });
  return {
    sources: Object.values(manifest.sources).map((source) => ({
      id: sourceId(source.source_name, source.name),
      sourceName: source.source_name,
      name: source.name,
      schema: source.schema ?? undefined,
      identifier: source.identifier ?? source.name,
      file: fileOf(source),
    })),
    nodes: [
      ...models.map((model) => nodeOf("model", model)),
      ...Object.entries(manifest.exposures).map((one) => nodeOf("exposure", one)),
    ],
  };
}

/** A manifest runs to many megabytes, so the slower reader, which knows places, runs only to word a refusal. */
function parse(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    readJson(file, text);
    return undefined;
  }
}
