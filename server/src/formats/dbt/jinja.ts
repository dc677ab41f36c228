import { modelId, sourceId } from "./project";

/** Each alternative also ends at the end of the text, so that an unclosed tag is passed over once. */
const TAG = /\{#[^]*?(?:#\}|$)|\{\{[^]*?(?:\}\}|$)|\{%[^]*?(?:%\}|$)/g;
const CALL = /\b(ref|source)\s*\(([^()]*)\)/g;
const ONLY_A_CALL = /^\{\{-?\s*(?:ref|source)\s*\([^()]*\)\s*-?\}\}$/;
const ARGUMENT = /(?:(\w+)\s*=\s*)?["']([^"']*)["']/g;

/** Words that stand in the rendered SQL for what only dbt can fill in. */
export const PARENT = "__parent_";
export const MACRO = "__macro__";
export const LOOP = "__loop__";

interface Rendered {
  /** A parent is `PARENT` and its position in `parents`; a macro is a call of `MACRO` on the words that it is given. */
  readonly sql: string;
  readonly parents: readonly string[];
}

/** The ids that `ref()` and `source()` name. */
export function callsIn(text: string): string[] {
  return [...text.matchAll(CALL)].flatMap(([, callee, args = ""]) => {
    const names = [...args.matchAll(ARGUMENT)]
      .filter(([, key]) => key !== "v" && key !== "version")
      .sort(([, a], [, b]) => Number(a === "table_name") - Number(b === "table_name"))
      .map(([, , name = ""]) => name);
    const [first, last] = [names[0], names.at(-1)];
    if (first === undefined || last === undefined) return [];
    return callee === "ref" ? modelId(last) : sourceId(first, last);
  });
}

export function parentsIn(template: string): string[] {
  const tags = template.match(TAG)?.filter((tag) => !tag.startsWith("{#")) ?? [];
  return [...new Set(tags.flatMap(callsIn))];
}

/** Keeps every branch of a condition: a column that any of them reads is read. */
export function render(template: string): Rendered {
  const parents: string[] = [];
  const sql = template.replace(TAG, (tag) => {
    if (!tag.startsWith("{{")) return /^\{%-?\s*for\b/.test(tag) ? ` ${LOOP} ` : " ";
    if (/^\{\{-?\s*config\s*\(/.test(tag)) return " ";
    const [parent] = ONLY_A_CALL.test(tag) ? callsIn(tag) : [];
    if (parent !== undefined) return ` ${PARENT}${parents.push(parent) - 1} `;
    const words = [...tag.replace(CALL, "").matchAll(ARGUMENT)].flatMap(([, , text = ""]) => text.match(/\w+/g) ?? []);
    return ` ${MACRO}(${words.map((word) => `"${word}"`).join(",")}) `;
  });
  return { sql, parents };
}
