import type { Folder, Migration, Runner } from "./runner";
import { holds, migrationsIn, projectFile } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { newFile, stemAfter } from "./support/new-files";
import { byName, compareBytes, withUniqueVersions } from "./support/order";

const FILE = /^(\d+)_[^/]*\.sql$/;
/** Until then the tool wrote a first file that held the platform's own schemas. It now skips that file. */
const END_OF_GENERATED_INIT = "20211209000000";

export const supabase: Runner = {
  id: "supabase",
  title: "Supabase",
  session: "reset",
  lateFiles: "refused",
  recognises: (folder) =>
    holds(folder, FILE) &&
    (/(?:^|\/)supabase\/migrations$/.test(folder.path) ||
      (folder.path === "migrations" &&
        /^\[db\]/m.test(projectFile(folder, "config.toml")) &&
        /^project_id\b/m.test(projectFile(folder, "config.toml")))),
  dialect: () => "postgres",
  list: (folder) => withUniqueVersions("Supabase", inOrder(folder), (version) => version),
  bookkeeping: rowPerFile({ schema: "supabase_migrations", name: "schema_migrations", columns: ["version"] }),
  create(folder, migration) {
    const stem = stemAfter(inOrder(folder).at(-1)?.id, migration, compareBytes);
    return stem === undefined ? [] : [newFile(folder, `${stem}.sql`, migration.sql)];
  },
};

function inOrder(folder: Folder): Migration[] {
  return migrationsIn(folder, FILE)
    .sort(byName)
    .filter(
      ({ id, version }, position) => position > 0 || !/^\d{14}_init\.sql$/.test(id) || version >= END_OF_GENERATED_INIT,
    );
}
