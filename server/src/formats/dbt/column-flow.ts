import { tokensOf } from "../../sql/names-in-sql";
import type { Token } from "../../sql/syntax/scanner";
import { MAX_DEPTH } from "../tree";
import { LOOP, MACRO, PARENT, render } from "./jinja";

/** What a model does with a column of its parents. */
export interface Flow {
  /** "table": it reads a table that has the column, in a way that we cannot follow. */
  readonly reads: "column" | "table" | "nothing";
  /** Its own columns that may hold the column or come from it, in lower case. */
  readonly outputs: ReadonlySet<string>;
}

/** A token, or what stands between two parentheses. */
type Part = Token | Part[];
type Names = ReadonlySet<string>;

const CLAUSES = new Set("FROM WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT".split(" "));
const NOT_AN_ALIAS = new Set([
  ...CLAUSES,
  ..."ON USING JOIN INNER LEFT RIGHT FULL CROSS NATURAL UNION EXCEPT INTERSECT".split(" "),
]);
const NONE: Names = new Set();

const keyOf = (part: Part | undefined): string => (part === undefined || Array.isArray(part) ? "" : part.key);
const nameOf = (part: Part | undefined): string | undefined =>
  part !== undefined && !Array.isArray(part) && (part.kind === "word" || part.kind === "quoted")
    ? part.value.toLowerCase()
    : undefined;
const isQuery = (part: Part | undefined): part is Part[] =>
  Array.isArray(part) && part.some((inner) => keyOf(inner) === "SELECT");

/**
 * Follows columns through a model's common table expressions, subqueries and stars. It goes by tokens, not by a grammar,
 * since the SQL is any warehouse's. `carried` gives, by parent id, the names that hold the column there.
 */
export function flowThrough(template: string, carried: ReadonlyMap<string, Names>): Flow {
  const { sql, parents } = render(template);
  const follower = new Follower();
  const relations = new Map(parents.map((id, position) => [PARENT + String(position), carried.get(id) ?? NONE]));
  const parts = grouped(tokensOf("postgres", sql.replaceAll("`", '"')));
  const outputs = parts ? follower.query(parts, relations) : NONE;
  // A parent that reaches the SQL through a macro or a variable.
  const isHidden = [...carried.keys()].some(
    (id) => !parents.some((parent, position) => parent === id && follower.used.has(PARENT + String(position))),
  );
  const isOpaque = follower.isOpaque || isHidden;
  const reads = follower.readsColumn || outputs.size > 0 ? "column" : isOpaque ? "table" : "nothing";
  return {
    reads,
    outputs: isOpaque ? new Set([outputs, ...carried.values()].flatMap((names) => [...names])) : outputs,
  };
}

/** Undefined where the parentheses nest too deeply to follow. */
function grouped(tokens: readonly Token[]): Part[] | undefined {
  const root: Part[] = [];
  const open = [root];
  for (const token of tokens) {
    if (token.key === "(") {
      const group: Part[] = [];
      open.at(-1)?.push(group);
      if (open.push(group) > MAX_DEPTH) return undefined;
    } else if (token.key === ")" && open.length > 1) open.pop();
    else open.at(-1)?.push(token);
  }
  return root;
}

function splitAt(parts: readonly Part[], key: string): Part[][] {
  const pieces: Part[][] = [[]];
  for (const part of parts) {
    if (keyOf(part) === key) pieces.push([]);
    else pieces.at(-1)?.push(part);
  }
  return pieces;
}

class Follower {
  readsColumn = false;
  isOpaque = false;
  readonly used = new Set<string>();

  query(parts: readonly Part[], outer: ReadonlyMap<string, Names>): Names {
    const [preamble = [], ...selects] = splitAt(parts, "SELECT");
    const relations = new Map(outer);
    const outputs: Names[] = [];
    for (const [at, part] of preamble.entries()) {
      if (!isQuery(part)) continue;
      const names = this.query(part, relations);
      const as = preamble.slice(Math.max(0, at - 3), at).findLastIndex((before) => keyOf(before) === "AS");
      const name = as < 0 ? undefined : nameOf(preamble[Math.max(0, at - 3) + as - 1]);
      if (name === undefined) outputs.push(names);
      else relations.set(name, names);
    }
    outputs.push(...selects.map((select) => this.select(select, relations)));
    return new Set(outputs.flatMap((names) => [...names]));
  }

  private select(parts: readonly Part[], relations: ReadonlyMap<string, Names>): Names {
    const end = parts.findIndex((part, at) => CLAUSES.has(keyOf(part)) && keyOf(parts[at - 1]) !== "DISTINCT");
    const [list, rest] = end < 0 ? [parts, []] : [parts.slice(0, end), parts.slice(end)];
    const { inputs, conditions } = this.inputs(rest, relations);
    const hasColumn = [...inputs.values()].some((names) => names.size > 0);
    this.mentions(conditions, inputs, relations);
    const outputs = splitAt(list, ",").flatMap((item) => {
      const starred = this.starred(item, inputs);
      if (starred) return starred;
      const isGenerated = item.some((part) => nameOf(part) === LOOP) || nameOf(item.at(-2)) === MACRO;
      if (hasColumn && isGenerated) this.isOpaque = true;
      return this.mentions(item, inputs, relations) ? (nameOf(item.at(-1)) ?? []) : [];
    });
    return new Set(outputs);
  }

  /** What `FROM` and `JOIN` name, by alias; and all else in the clauses. */
  private inputs(
    parts: readonly Part[],
    relations: ReadonlyMap<string, Names>,
  ): { inputs: Map<string, Names>; conditions: Part[] } {
    const inputs = new Map<string, Names>();
    let inFrom = false;
    const conditions = parts.filter((part, at) => {
      if (CLAUSES.has(keyOf(part)) && keyOf(parts[at - 1]) !== "DISTINCT") inFrom = keyOf(part) === "FROM";
      if (!inFrom || !["FROM", "JOIN", ","].includes(keyOf(parts[at - 1]))) return true;
      const name = nameOf(part);
      const names = isQuery(part) ? this.query(part, relations) : relations.get(name ?? "");
      if (!names) return true;
      const next = parts[keyOf(parts[at + 1]) === "AS" ? at + 2 : at + 1];
      inputs.set((NOT_AN_ALIAS.has(keyOf(next)) ? undefined : nameOf(next)) ?? name ?? String(at), names);
      this.used.add(name ?? "");
      return false;
    });
    return { inputs, conditions };
  }

  /** The names that a `*` or `alias.*` lets through; undefined for any other item. */
  private starred(item: readonly Part[], inputs: ReadonlyMap<string, Names>): string[] | undefined {
    const at = item.findIndex((part) => keyOf(part) === "*");
    const before = keyOf(item[at - 1]);
    // In `DISTINCT ON (…) *` and `TOP 5 *`, an argument stands before it.
    const isStar = at === 0 || [".", "DISTINCT", "ALL"].includes(before) || ["ON", "TOP"].includes(keyOf(item[at - 2]));
    if (at < 0 || !isStar) return undefined;
    const sources = before === "." ? [inputs.get(nameOf(item[at - 2]) ?? "") ?? NONE] : [...inputs.values()];
    const excluded = ["EXCEPT", "EXCLUDE"].includes(keyOf(item[at + 1])) ? [item[at + 2] ?? []].flat().map(nameOf) : [];
    return sources.flatMap((names) => [...names]).filter((name) => !excluded.includes(name));
  }

  private mentions(
    parts: readonly Part[],
    inputs: ReadonlyMap<string, Names>,
    relations: ReadonlyMap<string, Names>,
  ): boolean {
    const found = parts.filter((part, at) => {
      if (isQuery(part)) return this.query(part, relations).size > 0;
      if (Array.isArray(part)) return this.mentions(part, inputs, relations);
      const [name, before, after] = [nameOf(part), keyOf(parts[at - 1]), parts[at + 1]];
      if (name === undefined || before === "AS" || before === "::" || keyOf(after) === "." || Array.isArray(after))
        return false;
      const holders = before === "." ? [inputs.get(nameOf(parts[at - 2]) ?? "") ?? NONE] : [...inputs.values()];
      return holders.some((names) => names.has(name));
    });
    this.readsColumn ||= found.length > 0;
    return found.length > 0;
  }
}
