// The parts of docs/pipelines/ that are written from the code.
import * as z from "zod";
import type { Tool } from "../server/src/pipelines/tool";

const cell = (text: string): string => text.replaceAll("|", "\\|");

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

function behaviours(tool: Tool): string {
  const tables = tool.behaviours?.() ?? [];
  return tables.map(({ title, rows }) => `### ${title}\n\n${table(["Change", "Outcome"], rows)}`).join("\n\n");
}

function settings({ settings: shape, warehouses }: Tool): string {
  const { properties = {} } = z.toJSONSchema(z.object(shape), { unrepresentable: "any" });
  const code = (value: unknown): string => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;
  const rows = Object.entries(properties).flatMap(([key, schema]) => {
    if (typeof schema === "boolean") return [];
    const values = schema.enum?.map(code).join(", ") ?? { array: "list", string: "text" }[String(schema.type)];
    const meaning = (schema.description ?? "").replace(/[<*_]/g, "\\$&");
    return [
      [code(key), values ?? String(schema.type), schema.default === undefined ? "" : code(schema.default), meaning],
    ];
  });
  const known = warehouses?.known.map(code).join(", ");
  if (warehouses)
    rows.unshift(["`warehouse`", known ?? "", warehouses.required ? "" : (known ?? ""), "Where the copy goes."]);
  return table(["Key", "Values", "Default", "Meaning"], rows);
}

export const pageOf = ({ id }: Tool): string => `docs/pipelines/${id}.md`;

/** The page with what stands between its markers written afresh. */
export function withGeneratedParts(tool: Tool, page: string): string {
  return Object.entries({ behaviours, settings }).reduce((text, [name, write]) => {
    const [start, end] = [text.indexOf(`<!-- ${name} -->`), text.indexOf(`<!-- /${name} -->`)];
    if (start < 0 || end < start) throw new Error(`${pageOf(tool)} lacks the markers for its ${name}.`);
    return `${text.slice(0, start)}<!-- ${name} -->\n\n${write(tool)}\n\n${text.slice(end)}`;
  }, page);
}
