import { isMap, isScalar, isSeq, parseDocument, type YAMLMap } from "yaml";
import { InputError } from "../../text/input-error";
import { callsIn } from "./jinja";
import { modelId, sourceId, type DbtNode, type DbtParts } from "./project";

export function readYaml(file: string, text: string): unknown {
  // dbt lets a later key replace an earlier one.
  const { contents, errors } = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  const [error] = errors;
  if (error)
    throw new InputError(`${file} is not valid YAML: ${error.message}.`, {
      file,
      start: error.pos[0],
      end: error.pos[1],
    });
  return contents;
}

function listAt(node: unknown, key: string): unknown[] {
  const list: unknown = isMap(node) ? node.get(key, true) : undefined;
  return isSeq(list) ? list.items : [];
}

export function mapsAt(node: unknown, key: string): YAMLMap[] {
  return listAt(node, key).filter((item) => isMap(item));
}

export function stringsAt(node: unknown, key: string): string[] {
  return listAt(node, key).flatMap((item) => (isScalar(item) ? String(item.value) : []));
}

export function stringAt(map: YAMLMap, key: string): string | undefined {
  const value = map.get(key);
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

/** The sources, exposures and snapshots that a properties file declares. */
export function declaredIn(file: string, text: string): DbtParts {
  if (!/\b(?:sources|exposures|snapshots)["']?\s*:/.test(text)) return { sources: [], nodes: [] };
  const root = readYaml(file, text);
  const untemplated = (value: string): string | undefined => (value.includes("{{") ? undefined : value);
  const sources = mapsAt(root, "sources").flatMap((source) => {
    const sourceName = stringAt(source, "name") ?? "";
    const schema = untemplated(stringAt(source, "schema") ?? stringAt(source, "dataset") ?? sourceName);
    return mapsAt(source, "tables").map((table) => {
      const name = stringAt(table, "name") ?? "";
      const identifier = untemplated(stringAt(table, "identifier") ?? name) ?? name;
      return { id: sourceId(sourceName, name), sourceName, name, schema, identifier, file };
    });
  });
  const exposures = mapsAt(root, "exposures").map((exposure): DbtNode => {
    const name = stringAt(exposure, "name") ?? "";
    return {
      id: `exposure.${name}`,
      kind: "exposure",
      name,
      file,
      parents: stringsAt(exposure, "depends_on").flatMap(callsIn),
    };
  });
  const snapshots = mapsAt(root, "snapshots").flatMap((snapshot): DbtNode[] => {
    const [name = "", relation] = [stringAt(snapshot, "name"), stringAt(snapshot, "relation")];
    if (relation === undefined) return [];
    return [
      {
        id: modelId(name),
        kind: "model",
        name,
        file,
        parents: callsIn(relation),
        sql: `select * from {{ ${relation} }}`,
      },
    ];
  });
  return { sources, nodes: [...exposures, ...snapshots] };
}
