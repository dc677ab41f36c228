import { UP_FILE } from "./golang-migrate";
import type { Folder, Migration, Runner } from "./runner";
import { holds, migrationsIn, projectFile } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { freshName, stemAfter, upAndDown, versionsOf } from "./support/new-files";
import { byName, compareBytes } from "./support/order";

/** The bookkeeping knows a file by the name after its number. */
const NAMED_UP_FILE = /^\d+_([^/]*)\.up\.sql$/;

const inOrder = (folder: Folder): Migration[] => migrationsIn(folder, NAMED_UP_FILE).sort(byName);

export const morph: Runner = {
  id: "morph",
  title: "morph",
  session: "kept",
  lateFiles: "applied",
  recognises: (folder) => holds(folder, UP_FILE) && /\/mattermost\/morph \S+\r?$/m.test(projectFile(folder, "go.mod")),
  list: (folder) => ({ migrations: inOrder(folder), problems: [] }),
  bookkeeping: rowPerFile({ name: "db_migrations", columns: ["name", "version"] }),
  create(folder, migration) {
    const migrations = inOrder(folder);
    const name = freshName(migration.name, versionsOf(migrations));
    const stem = stemAfter(migrations.at(-1)?.id, { ...migration, name }, compareBytes);
    return stem === undefined ? [] : upAndDown(folder, `${stem}.`, migration);
  },
};
