import type { NamedPoint, SchemaPoint, SourceRef } from "../../../shared/protocol";
import { migrationTitle } from "../analysis/browse/migration-title";
import { allSteps } from "../history/history";
import { catalogDdl } from "../schema/ddl";
import type { Session } from "./session";

export function schemaPoints(session: Session, at: SourceRef): NamedPoint[] {
  const { source, ref } = session.sourceAt(at);
  const migrations = allSteps(source.history).map(({ migration }, position) => ({
    point: { ...ref, migration: migration.id },
    label: migrationTitle(migration),
    description: `${migration.version}${position < source.history.applied.length ? "" : " · pending"}`,
  }));
  return migrations.reverse();
}

export function schemaText(session: Session, point: SchemaPoint): string {
  const { source } = session.sourceAt(point);
  const step = allSteps(source.history).find(({ migration }) => migration.id === point.migration);
  const catalog = point.before ? step?.before : step?.after;
  return catalog ? catalogDdl(catalog) : "-- This migration is no longer in the folder.\n";
}
