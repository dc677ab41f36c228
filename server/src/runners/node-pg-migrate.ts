import type { Folder, Migration, Runner } from "./runner";
import { holds, isMarked, migrationsIn, projectFile } from "./support/folder";
import { rowPerFile } from "./support/ledger";
import { newFile, nextNumber } from "./support/new-files";
import { compareNatural, compareNumbers } from "./support/order";
import { upSections } from "./support/up-part";

const FILE = /^(\d[^/]*?)(?:\.up)?(?<!\.down|\.d)\.(?:sql|[cm]?[jt]s)$/;
const UP_MARKER = /^[ \t]*--[ \t-]*up[ \t]+migration/im;

export const nodePgMigrate: Runner = {
  id: "node-pg-migrate",
  title: "node-pg-migrate",
  session: "kept",
  lateFiles: "refused",
  recognises: (folder) =>
    holds(folder, FILE) &&
    (projectFile(folder, "package.json").includes('"node-pg-migrate"') ||
      (holds(folder, /^\d[^/]*(?<!\.up|\.down)\.sql$/) && isMarked(folder, UP_MARKER))),
  dialect: (folder) => (projectFile(folder, "package.json").includes('"node-pg-migrate"') ? "postgres" : undefined),
  list: (folder) => ({
    migrations: inOrder(folder),
    problems: [],
    allowsLateFiles: /no-check-order|check-order[= ]false/.test(projectFile(folder, "package.json")),
  }),
  // With no up marker the whole file runs, its down section too.
  upSql: (text) => (UP_MARKER.test(text) ? upSections(text, /^[ \t]*--[ \t-]*(up|down)[ \t]+migration/gim) : text),
  bookkeeping: rowPerFile({ name: "pgmigrations", columns: ["name", "run_on"] }),
  create(folder, { name, sql, downSql, now }) {
    const number = nextNumber([inOrder(folder).at(-1)?.id ?? ""], now, String(now.getTime()));
    const file = `${number}_${name.replaceAll("_", "-")}.sql`;
    return [newFile(folder, file, "-- Up Migration", sql, "", "-- Down Migration", downSql)];
  },
};

function inOrder(folder: Folder): Migration[] {
  return migrationsIn(folder, FILE).sort((a, b) => compareNumbers(rankOf(a), rankOf(b)) || compareNatural(a.id, b.id));
}

/** Seventeen digits are a UTC date, which is compared with the others as milliseconds since the epoch. */
function rankOf({ id }: Migration): string {
  const number = /^\d+/.exec(id)?.[0] ?? "0";
  if (number.length !== 17) return number;
  const time = Date.parse(number.replace(/(.{4})(..)(..)(..)(..)(..)(...)/, "$1-$2-$3T$4:$5:$6.$7Z"));
  return time >= 0 ? String(time) : number;
}
