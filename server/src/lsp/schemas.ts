import type { NamedPoint, SchemaPoint, SourceRef } from "../../../shared/protocol";
import { migrationTitle } from "../analysis/browse/migration-title";
import { allSteps } from "../history/history";
import { allTables, withoutTable, type Catalog } from "../schema/catalog";
import { catalogDdl } from "../schema/ddl";
import type { Session } from "./session";
import type { SourceSnapshot } from "./snapshot";

export function schemaPoints(session: Session, at: SourceRef): NamedPoint[] {
  const { source, ref } = session.sourceAt(at);
  const migrations = allSteps(source.history).map(({ migration }, position) => ({
    point: { ...ref, migration: migration.id },
    label: migrationTitle(migration),
    description: `${migration.version}${position < source.history.applied.length ? "" : " · pending"}`,
  }));
  const databases = source.links
    .filter(({ catalog }) => catalog)
    .map(({ link }) => ({ point: { ...ref, connection: link.name }, label: link.name, description: "live database" }));
  return [...databases, ...migrations.reverse()];
}

export function schemaText(session: Session, point: SchemaPoint): string {
  const { source } = session.sourceAt(point);
  const catalog = catalogAt(source, point);
  if (!catalog) return "-- This migration is no longer in the folder, or this connection is off.\n";
  const hidden = allTables(catalog).filter(source.analysis.isIgnored);
  return catalogDdl(hidden.reduce((rest, { id }) => withoutTable(rest, id), catalog));
}

function catalogAt(
  { history, links }: SourceSnapshot,
  { migration, before, connection }: SchemaPoint,
): Catalog | undefined {
  if (connection !== undefined) return links.find(({ link, catalog }) => catalog && link.name === connection)?.catalog;
  return allSteps(history).find((step) => step.migration.id === migration)?.[before ? "before" : "after"];
}
