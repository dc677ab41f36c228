import type { DialectName } from "../schema/dialect-name";
import type { Folder, Migration, Runner } from "./runner";
import { dialectCalled, dialectStatedIn, YAML_DIALECT } from "./support/dialect-words";
import { holds, isMarked, migrationsIn, namesIn, projectFile } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { stemAfter, upAndDown } from "./support/new-files";
import { byName, compareBytes } from "./support/order";

const FILE = /(?:^|\/)(\d+)_[^./]+(?:\.(?!autocommit\.)([a-z0-9]+))?(?:\.autocommit)?\.up\.(?:sql|fizz)$/;

export const pop: Runner = {
  id: "pop",
  title: "pop",
  session: "kept",
  lateFiles: "applied",
  recognises: (folder) =>
    holds(folder, /^\d[^/]*\.up\.(?:sql|fizz)$/) &&
    (namesIn(folder, FILE).some((name) => name.endsWith(".fizz") || dialectCalled(databaseOf(name)) !== undefined) ||
      /\/gobuffalo\/pop\S* \S+\r?$/m.test(projectFile(folder, "go.mod")) ||
      isMarked(folder, /\{\{-? *index \.Options\b/)),
  dialect: (folder) =>
    dialectStatedIn(projectFile(folder, "database.yml"), YAML_DIALECT) ??
    dialectStatedIn(namesIn(folder, FILE).map(databaseOf).join(" "), /(\w+)/g),
  list: (folder, dialect) => ({ migrations: inOrder(folder, dialect), problems: [] }),
  bookkeeping: rowPerFile({ name: "schema_migration", columns: ["version"] }),
  create(folder, migration) {
    const stem = stemAfter(inOrder(folder, migration.dialect).at(-1)?.version, migration, compareBytes);
    return stem === undefined ? [] : upAndDown(folder, `${stem}.`, migration);
  },
};

function databaseOf(name: string): string | undefined {
  return FILE.exec(name)?.[2];
}

/** One file runs for each version: this dialect's, else the one that names none. */
function inOrder(folder: Folder, dialect: DialectName): Migration[] {
  const chosen = new Map<string, Migration>();
  for (const migration of migrationsIn(folder, FILE).sort(byName)) {
    const database = databaseOf(migration.id);
    const stated = dialectCalled(database);
    const isOwn = stated === dialect || (stated === "mysql" && dialect === "mariadb");
    const isGeneric = database === undefined || database === "all";
    if (isOwn || (isGeneric && !chosen.has(migration.version))) chosen.set(migration.version, migration);
  }
  return [...chosen.values()].sort((a, b) => compareBytes(a.version, b.version));
}
