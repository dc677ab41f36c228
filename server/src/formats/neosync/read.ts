import { InputError } from "../../text/input-error";
import { didYouMean, nearMiss } from "../../text/near-miss";
import type { Span } from "../../text/place";
import { HCL_SYNTAX, readHcl } from "../hcl";
import { JSON_SYNTAX, readJson } from "../json";
import { entriesOf, itemsOf, stringOf, type Entry, type Value } from "../tree";
import {
  DRIVERS,
  field,
  type Job,
  type JobTable,
  type KeyEnd,
  type Mapping,
  type Name,
  type Stated,
  type Subset,
} from "./job";
import { squeezed, stemOf, type Spelling } from "./transformers";

const ON_NEW = { haltJob: "halt", autoMap: "automap", passthrough: "passthrough" } as const;
const ON_REMOVED = { haltJob: "halt", continueJob: "continue" } as const;

interface Candidate {
  readonly names: readonly string[];
  readonly value: Value;
}

export function isTerraform(file: string): boolean {
  return /\.(?:tf|tofu|hcl)$/i.test(file);
}

/** `jobName` picks one of several jobs in the file. */
export function readJob(file: string, text: string, jobName?: string): Job {
  const reader = new JobReader(file, text);
  const candidates = isTerraform(file) ? terraformJobs(file, text) : jsonJobs(file, text);
  return { ...reader.job(reader.choose(candidates, jobName)), jobName };
}

function terraformJobs(file: string, text: string): Candidate[] {
  return readHcl(file, text)
    .filter(({ header }) => header[0] === "resource" && header[1] === "neosync_job")
    .map(({ header, attributes }) => ({ names: [...header.slice(2), ...namesOf(attributes)], value: attributes }));
}

function jsonJobs(file: string, text: string): Candidate[] {
  const root = readJson(file, text);
  const list = field(root, "jobs") ?? (field(itemsOf(root)[0], "mappings") && root);
  return (list ? itemsOf(list) : [field(root, "job") ?? root]).map((value) => ({ names: namesOf(value), value }));
}

function namesOf(job: Value): string[] {
  return ["name", "id"].flatMap((key) => stringOf(field(job, key)) ?? []);
}

/** Protocol buffers and Terraform's state both write the alternatives that are not chosen as null. */
function chosen(oneOf: Value | undefined): Entry | undefined {
  return entriesOf(oneOf).find(({ value }) => value.kind !== "scalar" || value.value !== null);
}

function isTrue(value: Value | undefined): boolean {
  return value?.kind === "scalar" && value.value === true;
}

class JobReader {
  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {}

  choose(candidates: readonly Candidate[], jobName: string | undefined): Value {
    const names = candidates.flatMap(({ names: [first] }) => first ?? []);
    const [first, second] = candidates.filter((job) => jobName === undefined || job.names.includes(jobName));
    if (first && !second) return first.value;
    if (second) return this.refuse(`holds several jobs: set jobName to one of ${names.join(", ")}.`, second.value);
    if (jobName === undefined) return this.refuse("holds no Neosync job.");
    return this.refuse(`holds no job called ${jobName}.${didYouMean(nearMiss(jobName, names))}`);
  }

  job(root: Value): Job {
    const mappingList = root.kind === "list" ? root : field(root, "mappings");
    if (mappingList?.kind !== "list")
      return this.refuse(...this.expected(mappingList, root, "is not a Neosync job: it needs a list of mappings."));
    const driver = this.driver(root);
    const options = driver?.options;
    const virtualKeys = field(root, "virtualForeignKeys");
    const flag = field(options, "haltOnNewColumnAddition");
    const mappings = mappingList.items.map((item) => this.mapping(item));
    const destinations = itemsOf(field(root, "destinations")).flatMap((one) => entriesOf(field(one, "options") ?? one));
    return {
      file: this.file,
      text: this.text,
      syntax: isTerraform(this.file) ? HCL_SYNTAX : JSON_SYNTAX,
      spelling: this.spelling(root, mappings),
      driver,
      onNewColumn: this.strategy(field(options, "newColumnAdditionStrategy"), ON_NEW),
      haltFlag: flag && { start: flag.start, end: flag.end, value: isTrue(flag) },
      onRemovedColumn: this.strategy(field(options, "columnRemovalStrategy"), ON_REMOVED),
      initTableSchema: destinations.some(({ value }) => isTrue(field(value, "initTableSchema"))),
      mappingList,
      virtualKeyList: virtualKeys?.kind === "list" ? virtualKeys : undefined,
      tables: byTable(
        mappings,
        itemsOf(virtualKeys).flatMap((key) => this.keyEnds(key)),
        this.subsets(options),
      ),
    };
  }

  private spelling(root: Value, mappings: readonly Mapping[]): Spelling {
    if (isTerraform(this.file)) return "terraform";
    const keys = mappings.flatMap(({ node }) => entriesOf(field(node, "transformer", "config")).map(({ key }) => key));
    const telling = keys.find((key) => key !== "nullconfig");
    // With nothing to go by, an export is spelled as the last release spells it.
    return (telling?.includes("_") ?? root.kind === "list") ? "snake" : "camel";
  }

  private driver(root: Value): Job["driver"] {
    const source = field(root, "source");
    const entry = chosen(field(source, "options") ?? source);
    if (!entry) return undefined;
    const { key, value: options, start } = entry;
    const value = DRIVERS.find((driver) => driver === squeezed(key));
    if (value === undefined)
      return this.refuse(`has a job whose source is ${key}, not one of ${DRIVERS.join(", ")}.`, entry);
    if (options.kind !== "object")
      return this.refuse(...this.expected(options, entry, `needs an object under ${key}.`));
    return { start, end: options.start, value, options };
  }

  private strategy<T>(node: Value | undefined, known: Readonly<Record<string, T>>): Stated<T | "continue"> | undefined {
    if (!node) return undefined;
    const keys = Object.keys(known).join(", ");
    if (node.kind !== "object")
      return this.refuse(...this.expected(node, node, `needs an object here, with one of ${keys}.`));
    const entry = chosen(node);
    const value = entry
      ? Object.entries(known).find(([key]) => squeezed(key) === squeezed(entry.key))?.[1]
      : "continue";
    if (value === undefined)
      return this.refuse(`names the strategy ${entry?.key ?? ""}, which is not one of ${keys}.`, entry);
    return { start: node.start, end: node.end, value };
  }

  private mapping(node: Value): Mapping {
    if (node.kind !== "object" || node.shared)
      return this.refuse(...this.expected(node, node, "needs an object for each mapping."));
    const transformer = field(node, "transformer");
    const config = field(transformer, "config");
    const entry = chosen(config);
    const source = stringOf(field(transformer, "source"))?.replace(/^TRANSFORMER_SOURCE_/, "");
    const isComputed = transformer?.kind === "expression" || config?.kind === "expression";
    const key = entry?.key ?? `${source ?? "passthrough"}Config`;
    return {
      schema: this.name(node, "schema"),
      table: this.name(node, "table"),
      column: this.name(node, "column"),
      node,
      stem: isComputed ? undefined : stemOf(key),
      options: entry?.value,
    };
  }

  private keyEnds(node: Value): KeyEnd[] {
    const end = (side: KeyEnd["side"], value: Value): KeyEnd => ({
      side,
      node,
      schema: this.name(value, "schema"),
      table: this.name(value, "table"),
      columns: itemsOf(field(value, "columns")).map((column) => this.asName(column, value, "column")),
    });
    const target = field(node, "foreignKey");
    return [end("referencing", node), ...(target ? [end("referenced", target)] : [])];
  }

  private subsets(options: Value | undefined): Subset[] {
    return itemsOf(field(options, "schemas")).flatMap((schema) => {
      const list = field(schema, "tables");
      if (list?.kind !== "list") return [];
      return list.items.map((node) => {
        const clause = field(node, "whereClause");
        const whereClause = stringOf(clause) === undefined ? undefined : this.asName(clause, node, "whereClause");
        return { schema: this.name(schema, "schema"), table: this.name(node, "table"), whereClause, node, list };
      });
    });
  }

  private name(owner: Value, key: string): Name {
    return this.asName(field(owner, key), owner, key);
  }

  private asName(value: Value | undefined, owner: Span, key: string): Name {
    const text = stringOf(value);
    if (value && text !== undefined) return { start: value.start, end: value.end, text };
    return this.refuse(...this.expected(value, owner, `needs a ${key} here, as a string.`));
  }

  private expected(found: Value | undefined, owner: Span, need: string): [string, Span] {
    const isComputed = found?.kind === "expression" || (found?.kind === "object" && found.shared === true);
    const computed =
      "has a value here that only Terraform can work out. Write it out, or use the job's JSON from Neosync's API.";
    return [isComputed ? computed : need, found ?? owner];
  }

  private refuse(problem: string, { start, end }: Span = { start: 0, end: 0 }): never {
    throw new InputError(`${this.file} ${problem}`, { file: this.file, start, end });
  }
}

function byTable(mappings: readonly Mapping[], keyEnds: readonly KeyEnd[], subsets: readonly Subset[]): JobTable[] {
  const tables = new Map<string, JobTable & { mappings: Mapping[]; keyEnds: KeyEnd[]; subsets: Subset[] }>();
  const tableOf = ({ schema, table }: Mapping | KeyEnd | Subset): NonNullable<ReturnType<typeof tables.get>> => {
    const key = `${schema.text}\0${table.text}`;
    const found = tables.get(key) ?? { schema: schema.text, name: table.text, mappings: [], keyEnds: [], subsets: [] };
    tables.set(key, found);
    return found;
  };
  for (const mapping of mappings) tableOf(mapping).mappings.push(mapping);
  for (const end of keyEnds) tableOf(end).keyEnds.push(end);
  for (const subset of subsets) tableOf(subset).subsets.push(subset);
  return [...tables.values()];
}
