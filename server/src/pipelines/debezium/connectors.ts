// What a Debezium source connector and its sink select, name and hide.
import { addToList, patternsOf, readConnector, type Property } from "../../formats/debezium";
import { DEFAULT_SCHEMAS } from "../../schema/dialect-name";
import type { Column, QualifiedName, Table } from "../../schema/table";
import { InputError } from "../../text/input-error";
import type { Setup } from "../model/behaviour";
import type { Shield } from "../model/shields";

type Properties = ReadonlyMap<string, Property>;

export interface Connectors {
  /** A property of the source connector, or else of the sink. */
  readonly value: (key: string) => string | undefined;
  readonly captures: (table: Table) => boolean;
  readonly sinkReads: (table: Table) => boolean;
  /** Absent when no list narrows the columns. */
  readonly sends?: (column: Column, table: Table) => boolean;
  readonly tableName: (table: QualifiedName) => string;
  readonly shields: readonly Shield[];
}

interface Options {
  readonly connector?: string;
  readonly sinkConnector?: string;
  readonly topicPrefix?: string;
}

export function connectorsOf({ options, read, database, dialect }: Setup<Options>): Connectors {
  const load = (file: string | undefined, role: "source" | "sink"): Properties =>
    file === undefined ? new Map() : readConnector(file, read(file), role);
  const [source, sink] = [load(options.connector, "source"), load(options.sinkConnector, "sink")];
  const value = (key: string): string | undefined => (source.get(key) ?? sink.get(key))?.value;
  const onlyDatabase = /^[\w$-]+$/.exec(value("database.include.list") ?? "")?.[0];
  const named = [...source.values()].find(({ key }) =>
    /^(?:table|column)\.(?:include|exclude|mask|truncate)\./.test(key),
  );
  if (named && DEFAULT_SCHEMAS[dialect] === null && (database ?? onlyDatabase) === undefined)
    throw new InputError(
      "These names start with a database. Say which one the migrations run in, with the source's database setting.",
      named.place,
    );
  const containerOf = ({ schema }: QualifiedName): string | undefined => schema ?? database ?? onlyDatabase;
  const dotted = (table: QualifiedName, ...rest: string[]): string =>
    [containerOf(table) ?? "", table.name, ...rest].join(".");

  const [schemas, tables, columns] = [
    filter(source, "schema"),
    filter(source, "table"),
    listed(source.get("column.include.list")),
  ];
  const prefix = options.topicPrefix ?? value("topic.prefix");
  // A transform that routes records gives topics names that we cannot work out.
  const isRouted = [...source.values(), ...sink.values()].some(
    (each) => /^transforms\..*\.type$/.test(each.key) && each.value.includes("Router"),
  );
  const topicOf = (table: QualifiedName): string | undefined => {
    const catalog = value("database.names")?.split(",")[0]?.trim();
    const parts = [prefix, ...(catalog === undefined ? [] : [catalog]), containerOf(table), table.name];
    return isRouted || parts.includes(undefined) ? undefined : parts.join(".");
  };
  const topics = sink
    .get("topics")
    ?.value.split(",")
    .map((topic) => topic.trim());
  const matchesTopic = listed(sink.get("topics.regex"));
  return {
    value,
    captures: (table) => !table.partition && (table.schema === null || schemas(table.schema)) && tables(dotted(table)),
    sinkReads(table) {
      const topic = topicOf(table);
      return topic === undefined || (topics?.includes(topic) ?? matchesTopic?.(topic) ?? true);
    },
    sends: columns && (({ name }, table) => columns(dotted(table, name))),
    tableName(table) {
      const topic = topicOf(table)?.replaceAll(".", "_");
      return topic === undefined
        ? table.name
        : (value("collection.name.format") ?? "${topic}").replace("${topic}", () => topic);
    },
    shields: [...source.values()].flatMap((property) => shieldsOf(property, dotted, containerOf)),
  };
}

function listed(property: Property | undefined): ((name: string) => boolean) | undefined {
  const patterns = property ? patternsOf(property) : [];
  return patterns.length === 0 ? undefined : (name) => patterns.some((pattern) => pattern.matches(name));
}

function filter(source: Properties, kind: string): (name: string) => boolean {
  const [included, excluded] = [listed(source.get(`${kind}.include.list`)), listed(source.get(`${kind}.exclude.list`))];
  return (name) => (included?.(name) ?? true) && !excluded?.(name);
}

function shieldsOf(
  property: Property,
  dotted: (table: QualifiedName, column: string) => string,
  containerOf: (table: QualifiedName) => string | undefined,
): Shield[] {
  const isExclusion = property.key === "column.exclude.list";
  if (!isExclusion && !/^column\.(?:mask\.|truncate\.to\.)/.test(property.key)) return [];
  return patternsOf(property).map((pattern) => ({
    action: isExclusion ? "excluded" : "masked",
    text: pattern.text,
    at: property.place,
    isExact: /^[\w\\.]+$/.test(pattern.text),
    needsText: !isExclusion,
    covers: (table, column) => pattern.matches(dotted(table, column)),
    extend: (table, column) => [addToList(property, [containerOf(table), table.name, column])],
  }));
}
