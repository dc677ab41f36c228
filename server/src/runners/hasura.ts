import { posix } from "node:path";
import { parse } from "jsonc-parser";
import type { Folder, Migration, Row, Runner } from "./runner";
import { dialectStatedIn } from "./support/dialect-words";
import { holds, migrationsIn, namesIn, projectFile } from "./support/folder";
import { cell, isTrue, ledgerOf, type Entry } from "./support/ledger";
import { nextNumber, upAndDown, versionsOf } from "./support/new-files";
import { byNumber, withUniqueVersions } from "./support/order";

const FILE = /^(\d+)_[^/]*[/.]up\.sql$/;
const DATABASES = "metadata/databases/databases.yaml";

interface CliState {
  readonly migrations?: Readonly<Record<string, Readonly<Record<string, unknown>> | null>> | null;
}

const inOrder = (folder: Folder): Migration[] => migrationsIn(folder, FILE).sort(byNumber);

export const hasura: Runner = {
  id: "hasura",
  title: "Hasura",
  session: "reset",
  lateFiles: "applied",
  recognises: (folder) =>
    holds(folder, FILE) &&
    (/^(?:metadata_directory|migrations_directory):|^endpoint: *["']?http/m.test(projectFile(folder, "config.yaml")) ||
      projectFile(folder, DATABASES) !== "" ||
      // Diesel has the same layout, but does not number by the millisecond.
      namesIn(folder, FILE).every((name) => /^\d{13}_[^/]*\/up/.test(name))),
  dialect(folder) {
    const databases = projectFile(folder, DATABASES);
    // Before configuration version 3 there was one database, and it was PostgreSQL.
    if (databases === "") return /^version: *[12]\b/m.test(projectFile(folder, "config.yaml")) ? "postgres" : undefined;
    return dialectStatedIn(databases, /^[ -]*kind: *(\w+)/gm);
  },
  list: (folder) => withUniqueVersions("Hasura", inOrder(folder)),
  bookkeeping: {
    tables: [
      { schema: "hdb_catalog", name: "schema_migrations", columns: ["version", "dirty"] },
      { schema: "hdb_catalog", name: "hdb_version", columns: ["cli_state"] },
    ],
    read: (rows, migrations, folder) =>
      ledgerOf(
        rows.flatMap((row) => entriesIn(row, folder)),
        migrations,
        folder,
      ),
  },
  create(folder, migration) {
    const number = nextNumber(versionsOf(inOrder(folder)), migration.now, String(migration.now.getTime()));
    return upAndDown(folder, `${number}_${migration.name}/`, migration);
  },
};

function entriesIn(row: Row, folder: Folder): Entry[] {
  if (!("cli_state" in row)) return [{ version: cell(row, "version"), failed: isTrue(row, "dirty") }];
  const sources = (parse(cell(row, "cli_state")) as CliState | null | undefined)?.migrations ?? {};
  const dirtyFlags = sources[posix.basename(folder.path)] ?? sources.default ?? {};
  return Object.entries(dirtyFlags).map(([version, dirty]) => ({ version, failed: dirty === true }));
}
