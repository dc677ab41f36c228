import type { Job, JobTable } from "../../formats/neosync/job";
import { allTables, findTable, type Catalog } from "../../schema/catalog";
import { isStored, type QualifiedName, type Table } from "../../schema/table";
import { tableMatcher } from "../../schema/table-patterns";
import { unmaskedByBackfill } from "./backfills";
import { realDestinationVerdicts } from "./destination";
import { goneColumns, goneColumnVerdict, goneTableVerdict } from "./gone";
import { misfitVerdict, unmaskedByRename } from "./mapped";
import { unmappedVerdict } from "./unmapped";
import type { MappedTable, Run, Verdict } from "./verdict";

/** On MySQL a job names the database, which the migrations need not: without `database`, it is the one that fits best. */
export function ownDatabase(job: Job, catalog: Catalog, database: string | undefined): string | undefined {
  if (catalog.dialect !== "mysql" && catalog.dialect !== "mariadb") return undefined;
  if (database !== undefined) return database;
  const matches = new Map<string, number>();
  for (const { schema, name } of job.tables)
    if (!findTable(catalog, { schema, name }))
      matches.set(schema, (matches.get(schema) ?? 0) + Number(!!findTable(catalog, { schema: null, name })));
  const ranked = [...matches].filter(([schema, count]) => count > 0 || !catalog.schemas.has(schema));
  return ranked.sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function nameInCatalog({ schema, name }: JobTable, database: string | undefined): QualifiedName {
  return { schema: schema === database ? null : schema, name };
}

/** Neosync matches names exactly, even where the database does not. */
export function exactTable(catalog: Catalog, name: QualifiedName): Table | undefined {
  const table = findTable(catalog, name);
  return table?.name === name.name && table.schema === name.schema ? table : undefined;
}

export function isCopied(table: Table): boolean {
  return isStored(table) && table.partition !== true;
}

export function judgeMissingTable(run: Run, mapped: JobTable, name: QualifiedName): Verdict[] {
  const { catalog, lineage } = run;
  const former = lineage.tableOnceCalled(name);
  const successor = findTable(catalog, name) ?? (former ? catalog.tables.get(former.id) : spelledAlike(catalog, name));
  const belongsToHost = !former && !successor && name.schema !== null && !catalog.schemas.has(name.schema);
  if (belongsToHost || successor?.uncertain || tableMatcher([...catalog.possibleTables])(name)) return [];
  return [goneTableVerdict(run, mapped, name, former, successor)];
}

function spelledAlike(catalog: Catalog, name: QualifiedName): Table | undefined {
  const loosely = ({ schema, name }: QualifiedName): string => `${schema?.trim() ?? ""}.${name.trim()}`.toLowerCase();
  return allTables(catalog).find((table) => isCopied(table) && loosely(table) === loosely(name));
}

export function judgeTable(subject: MappedTable): Verdict[] {
  const { mapped, table, lineage } = subject;
  const gone = goneColumns(subject);
  const verdicts = gone.map((column) => goneColumnVerdict(subject, column));
  if (mapped.mappings.length === 0) return verdicts;
  const mappings = new Map(mapped.mappings.map((mapping) => [mapping.column.text, mapping]));
  const answered = new Set(gone.flatMap(({ mapping, successor }) => (mapping && successor) ?? []));
  const formerNames = [...lineage.formerColumns(table)].filter(([name]) => mappings.has(name));
  for (const column of table.columns) {
    const mapping = mappings.get(column.name);
    // Another column has taken the name under which this one was mapped.
    const [formerName = ""] = formerNames.find(([, { id }]) => id === column.id) ?? [];
    const verdict = mapping
      ? misfitVerdict(subject, column, mapping)
      : !answered.has(column) && unmappedVerdict(subject, column, mappings.get(formerName));
    if (verdict) verdicts.push(verdict);
  }
  return [...verdicts, ...realDestinationVerdicts(subject)];
}

/** Apart from `judgeTable`, whose verdicts do not depend on which files are pending. */
export function withUnmasking(subject: MappedTable, verdicts: readonly Verdict[]): readonly Verdict[] {
  const [renamed, filled] = [unmaskedByRename(subject), unmaskedByBackfill(subject)];
  if (renamed.length + filled.length === 0) return verdicts;
  const others = verdicts.filter(({ column }) => !filled.some((leak) => leak.column === column));
  // The old name's mapping must stay until its transformer has been carried over.
  const isNeeded = ({ column }: Verdict): boolean => renamed.some((leak) => leak.column === column);
  return [
    ...renamed,
    ...filled,
    ...others.map((verdict) => (isNeeded(verdict) ? { ...verdict, remedies: [] } : verdict)),
  ];
}
