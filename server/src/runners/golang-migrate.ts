import type { Runner } from "./runner";
import { migrationsIn, namesIn } from "./support/folder";
import { cell, isTrue, ledgerUpTo } from "./support/ledger";
import { nextNumber, upAndDown, versionsOf } from "./support/new-files";
import { byNumber, withUniqueVersions } from "./support/order";

export const UP_FILE = /^(\d+)_[^/]*\.up\.(?:pg|p|my)?sql$/;

export const golangMigrate: Runner = {
  id: "golang-migrate",
  title: "golang-migrate",
  session: "kept",
  lateFiles: "skipped",
  recognises: (folder) => namesIn(folder, UP_FILE).length > namesIn(folder, /^\d[^/]*(?<!\.up|\.down)\.sql$/).length,
  list: (folder) => withUniqueVersions("golang-migrate", migrationsIn(folder, UP_FILE).sort(byNumber)),
  bookkeeping: {
    tables: [{ name: "schema_migrations", columns: ["version", "dirty"] }],
    read(rows, migrations, folder) {
      const entries = rows.map((row) => ({ version: cell(row, "version"), failed: isTrue(row, "dirty") }));
      // A failed rollback of the first migration leaves version -1.
      const last = entries.find(({ version }) => version !== "-1");
      return ledgerUpTo(last, migrations, folder);
    },
  },
  create(folder, migration) {
    const number = nextNumber(versionsOf(migrationsIn(folder, UP_FILE)), migration.now, "000001");
    return upAndDown(folder, `${number}_${migration.name}.`, migration);
  },
};
