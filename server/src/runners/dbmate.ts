import type { Folder, Migration, Runner } from "./runner";
import { isMarked, migrationsIn } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { missingMarker } from "./support/markers";
import { newFile, stemAfter } from "./support/new-files";
import { byName, compareBytes, withUniqueVersions } from "./support/order";
import { upTo } from "./support/up-part";

const UP_MARKER = /^--[ \t]*migrate:up\b/m;
const DOWN_MARKER = /^--[ \t]*migrate:down\b/m;
/** dbmate refuses these, which `problemsIn` says; the file is still replayed as it was meant. */
const UP_IN_ANY_CASE = new RegExp(UP_MARKER, "im");
const DOWN_IN_ANY_CASE = new RegExp(DOWN_MARKER, "im");

const inOrder = (folder: Folder): Migration[] => migrationsIn(folder, /^(\d+)[^/]*\.sql$/).sort(byName);

export const dbmate: Runner = {
  id: "dbmate",
  title: "dbmate",
  session: "kept",
  lateFiles: "applied",
  recognises: (folder) => isMarked(folder, UP_IN_ANY_CASE),
  list: (folder) => withUniqueVersions("dbmate", inOrder(folder), (version) => version),
  // A second pair of sections is rolled back, since its version is already recorded.
  upSql: (text) => upTo(text, DOWN_IN_ANY_CASE),
  problemsIn: (file, text) => [
    ...missingMarker("dbmate", { file, text }, UP_MARKER, "-- migrate:up"),
    ...missingMarker("dbmate", { file, text }, DOWN_MARKER, "-- migrate:down"),
  ],
  bookkeeping: rowPerFile({ name: "schema_migrations", columns: ["version"] }),
  create(folder, migration) {
    const stem = stemAfter(inOrder(folder).at(-1)?.id, migration, compareBytes);
    if (stem === undefined) return [];
    return [newFile(folder, `${stem}.sql`, "-- migrate:up", migration.sql, "", "-- migrate:down", migration.downSql)];
  },
};
