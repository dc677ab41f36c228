import type { Folder, Migration, Runner } from "./runner";
import { isMarked, migrationsIn } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { newFile, stemAfter } from "./support/new-files";
import { byName, compareBytes, withUniqueVersions } from "./support/order";
import { upTo } from "./support/up-part";

const inOrder = (folder: Folder): Migration[] => migrationsIn(folder, /^(\d+)[^/]*\.sql$/).sort(byName);

export const dbmate: Runner = {
  id: "dbmate",
  title: "dbmate",
  session: "kept",
  lateFiles: "applied",
  recognises: (folder) => isMarked(folder, /^--[ \t]*migrate:up\b/m),
  list: (folder) => withUniqueVersions("dbmate", inOrder(folder), (version) => version),
  // A second pair of sections is rolled back, since its version is already recorded.
  upSql: (text) => upTo(text, /^--[ \t]*migrate:down\b/m),
  bookkeeping: rowPerFile({ name: "schema_migrations", columns: ["version"] }),
  create(folder, migration) {
    const stem = stemAfter(inOrder(folder).at(-1)?.id, migration, compareBytes);
    if (stem === undefined) return [];
    return [newFile(folder, `${stem}.sql`, "-- migrate:up", migration.sql, "", "-- migrate:down", migration.downSql)];
  },
};
