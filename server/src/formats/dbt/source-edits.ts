import { isScalar, isSeq, stringify, type YAMLMap } from "yaml";
import { lineEndOf, type TextEdit } from "../../text/edit";
import type { Span } from "../../text/place";
import type { DbtSource } from "./project";
import { mapsAt, readYaml, stringAt } from "./yaml";

/** Edits to one source table in its YAML file. Each gives none where there is nothing to change. */
export class SourceEditor {
  private readonly table: YAMLMap | undefined;

  constructor(
    private readonly text: string,
    { file, sourceName, name }: DbtSource,
  ) {
    const sources = mapsAt(readYaml(file, text), "sources").filter((source) => stringAt(source, "name") === sourceName);
    this.table = sources
      .flatMap((source) => mapsAt(source, "tables"))
      .find((table) => stringAt(table, "name") === name);
  }

  /** Models keep calling the source by its name; only the table behind it changes. */
  pointAt(identifier: string): TextEdit[] {
    if (!this.table) return [];
    const old = spanOfValue(this.table, "identifier");
    return old
      ? [{ ...old, text: scalar(identifier) }]
      : this.afterName(this.table, `identifier: ${scalar(identifier)}`);
  }

  /** The old column's description and tests pass to its successor, which is declared if neither is. */
  replaceColumn(from: string, to: string): TextEdit[] {
    if (!this.table || this.column(to)) return [];
    const old = this.column(from);
    const name = old && spanOfValue(old, "name");
    if (name) return [{ ...name, text: scalar(to) }];
    const [first] = mapsAt(this.table, "columns");
    if (!this.table.has("columns")) return this.afterName(this.table, `columns: [{ name: ${scalar(to)} }]`);
    const start = first?.range?.[0];
    if (start === undefined) return [];
    const added = this.hasFlowColumns()
      ? `{ name: ${scalar(to)} }, `
      : `name: ${scalar(to)}${lineEndOf(this.text)}${this.linePrefix(start)}`;
    return [{ start, end: start, text: added }];
  }

  removeColumn(name: string): TextEdit[] {
    const [start, end] = this.column(name)?.range ?? [];
    if (start === undefined || end === undefined) return [];
    if (this.hasFlowColumns())
      return [{ start, end: end + (/^\s*,\s*/.exec(this.text.slice(end))?.[0].length ?? 0), text: "" }];
    const dash = this.text.lastIndexOf("-", start);
    const lineEnd = this.text.indexOf("\n", this.text.slice(0, end).trimEnd().length);
    const lines = { start: dash - this.linePrefix(dash).length, end: lineEnd < 0 ? this.text.length : lineEnd + 1 };
    // dbt refuses `columns:` with nothing under it.
    const isOnly = mapsAt(this.table, "columns").length === 1;
    return [{ ...lines, text: isOnly ? `${this.linePrefix(dash)}  []${lineEndOf(this.text)}` : "" }];
  }

  private column(name: string): YAMLMap | undefined {
    return mapsAt(this.table, "columns").find(
      (column) => stringAt(column, "name")?.toLowerCase() === name.toLowerCase(),
    );
  }

  private hasFlowColumns(): boolean {
    const columns: unknown = this.table?.get("columns", true);
    return isSeq(columns) && columns.flow === true;
  }

  private afterName(map: YAMLMap, entry: string): TextEdit[] {
    const [name, start] = [spanOfValue(map, "name"), map.range?.[0]];
    if (!name || start === undefined) return [];
    if (map.flow) return [{ start: name.end, end: name.end, text: `, ${entry}` }];
    const lineEnd = name.end + (/^.*/.exec(this.text.slice(name.end))?.[0].length ?? 0);
    return [
      { start: lineEnd, end: lineEnd, text: lineEndOf(this.text) + " ".repeat(this.linePrefix(start).length) + entry },
    ];
  }

  private linePrefix(offset: number): string {
    return this.text.slice(this.text.lastIndexOf("\n", offset - 1) + 1, offset);
  }
}

function spanOfValue(map: YAMLMap, key: string): Span | undefined {
  const value: unknown = map.get(key, true);
  return isScalar(value) && value.range ? { start: value.range[0], end: value.range[1] } : undefined;
}

/** dbt reads YAML 1.1, where `no` and `on` are booleans. */
function scalar(text: string): string {
  return /^\w+$/.test(text) ? stringify(text, { version: "1.1" }).trim() : JSON.stringify(text);
}
