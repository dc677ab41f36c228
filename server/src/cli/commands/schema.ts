import { requireMigration } from "../../analysis/pending";
import { finalCatalog } from "../../history/history";
import { allTables, withoutTable } from "../../schema/catalog";
import { catalogDdl } from "../../schema/ddl";
import { hasDefault, isStored, primaryKeyOf, type Table } from "../../schema/table";
import { InputError } from "../../text/input-error";
import { onlySource, openWorkspace } from "../open";
import { print, printable, printJson } from "../terminal";

interface SchemaOptions {
  readonly source?: string;
  readonly at?: string;
  readonly format: "text" | "json";
}

export async function schema(dir: string, options: SchemaOptions): Promise<void> {
  const { analysis } = await openWorkspace(dir, { source: options.source, withoutGit: true });
  const source = onlySource(analysis);
  if (!source.folder) throw new InputError(`The source ${source.settings.name} has no migrations to replay.`);
  const step =
    options.at === undefined ? undefined : source.replay.stepOf(requireMigration(source.migrations, options.at).file);
  const replayed = step?.after ?? finalCatalog(source.history());
  // One that a migration itself creates is part of the schema.
  const catalog = allTables(source.replaySource.initial.catalog)
    .filter(source.isBookkeeping)
    .reduce((rest, { id }) => withoutTable(rest, id), replayed);
  if (options.format === "json") printJson({ tables: allTables(catalog).filter(isStored).map(tableJson) });
  else print(catalogDdl(catalog).trimEnd().split(/\r?\n/).map(printable));
}

function tableJson(table: Table): object {
  return {
    schema: table.schema,
    name: table.name,
    primaryKey: primaryKeyOf(table),
    partition: table.partition === true,
    uncertain: table.uncertain === true,
    columns: table.columns.map((column) => ({
      name: column.name,
      type: column.type,
      nullable: column.nullable,
      hasDefault: hasDefault(column),
      generated: column.generated !== undefined,
    })),
  };
}
