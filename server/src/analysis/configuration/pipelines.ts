import * as z from "zod";
import { TOOLS } from "../../pipelines/registry";
import { DIALECT_TITLES } from "../../schema/dialect-name";
import { choice } from "../../text/choice";
import { didYouMean, nearMiss } from "../../text/near-miss";
import type { ConfiguredPipeline, SourceSettings } from "../settings";
import { readConnection } from "./connections";
import type { ConfigurationDocument } from "./document";
import { commonPipelineSchema, pipelineSchema } from "./schema";

/** `sources` has every source that was named or detected; a broken one maps to undefined. */
export function readPipeline(
  document: ConfigurationDocument,
  name: string,
  value: unknown,
  sources: ReadonlyMap<string, SourceSettings | undefined>,
): ConfiguredPipeline | undefined {
  const at = ["pipelines", name];
  const named = document.validate(z.looseObject({ tool: choice(TOOLS.map(({ id }) => id)) }), value, at);
  const tool = TOOLS.find(({ id }) => id === named?.tool);
  const given = tool && document.validate(pipelineSchema(tool), named, at);
  if (!given) return undefined;
  const {
    source: sourceName,
    connection,
    destination,
    dbt,
    ...common
  } = given as z.output<typeof commonPipelineSchema>;

  return document.attempt(at, () => {
    const source = sourceOf(document, name, sourceName, sources);
    if (!source) return undefined;
    if (tool.dialects?.includes(source.dialect) === false)
      throw document.error([...at, "tool"], `${tool.title} cannot copy from ${DIALECT_TITLES[source.dialect]}.`);
    const connections = source.connections.map((other) => other.name);
    if (connection !== undefined && !connections.includes(connection))
      throw document.error(
        [...at, "connection"],
        `The source ${source.name} has no connection ${connection}.${didYouMean(nearMiss(connection, connections))}`,
      );
    const options = Object.fromEntries(
      Object.keys(tool.settings).map((key) => {
        const option = given[key];
        return [
          key,
          typeof option === "string" && tool.pathSettings?.includes(key)
            ? document.workspacePath(option, [...at, key])
            : option,
        ];
      }),
    );
    return {
      settings: { ...common, name, options },
      tool,
      source: source.name,
      connection,
      destination:
        destination === undefined ? undefined : readConnection(document, name, destination, [...at, "destination"]),
      dbt: dbt === undefined ? undefined : document.workspacePath(dbt, [...at, "dbt"]),
    };
  });
}

function sourceOf(
  document: ConfigurationDocument,
  pipeline: string,
  named: string | undefined,
  sources: ReadonlyMap<string, SourceSettings | undefined>,
): SourceSettings | undefined {
  const names = [...sources.keys()];
  const at = ["pipelines", pipeline, "source"];
  if (named === undefined && names.length > 1)
    throw document.error(at, `The pipeline ${pipeline} needs a source: one of ${names.join(", ")}.`);
  if (named !== undefined && !sources.has(named))
    throw document.error(at, `There is no source ${named}.${didYouMean(nearMiss(named, names))}`);
  return sources.get(named ?? names[0] ?? "");
}
