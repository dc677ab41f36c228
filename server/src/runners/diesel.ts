import type { Folder, Migration, Runner } from "./runner";
import { holds, migrationsIn } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { increment, timestamp, upAndDown } from "./support/new-files";
import { byName, compareBytes, withUniqueVersions } from "./support/order";

const FILE = /^([^/_]*)(?:_[^/]*)?\/up\.sql$/;

export const diesel: Runner = {
  id: "diesel",
  title: "Diesel",
  session: "kept",
  lateFiles: "applied",
  recognises: (folder) => holds(folder, FILE),
  list: (folder) => withUniqueVersions("Diesel", inOrder(folder), (version) => version),
  bookkeeping: rowPerFile({ name: "__diesel_schema_migrations", columns: ["version"] }),
  create(folder, migration) {
    const last = inOrder(folder).at(-1)?.version ?? "";
    const candidates = [timestamp(migration.now), ...(/^\d+$/.test(last) ? [increment(last)] : [])];
    const version = candidates.find((candidate) => compareBytes(candidate, last) > 0);
    if (version === undefined) return [];
    const dashed = version.replace(/^(\d{4})(\d\d)(\d\d)(\d{6})(\d*)$/, "$1-$2-$3-$4-$5").replace(/-$/, "");
    return upAndDown(folder, `${dashed}_${migration.name}/`, migration);
  },
};

function inOrder(folder: Folder): Migration[] {
  return migrationsIn(folder, FILE)
    .map((migration) => ({ ...migration, version: migration.version.replaceAll("-", "") }))
    .sort((a, b) => compareBytes(a.version, b.version) || byName(a, b));
}
