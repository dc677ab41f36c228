import type { Folder, Migration, Runner } from "./runner";
import { holds, isMarked, migrationsIn, namesIn, projectFile, readIn } from "./support/folder";
import { cell, ledgerUpTo } from "./support/ledger";
import { increment, newFile } from "./support/new-files";
import { byNumber, withoutGaps } from "./support/order";
import { upTo } from "./support/up-part";

const FILE = /^(\d+)_[^/]+\.sql$/;
const DIVIDER = "---- create above / drop below ----";
const DIVIDER_PATTERN = new RegExp(DIVIDER);

const inOrder = (folder: Folder): Migration[] => migrationsIn(folder, FILE).sort(byNumber);

export const tern: Runner = {
  id: "tern",
  title: "tern",
  session: "reset",
  lateFiles: "skipped",
  recognises: (folder) =>
    holds(folder, FILE) && (isMarked(folder, DIVIDER_PATTERN) || projectFile(folder, "tern.conf") !== ""),
  dialect: () => "postgres",
  list: (folder) => withoutGaps("tern", inOrder(folder)),
  upSql: (text) => upTo(text, DIVIDER_PATTERN),
  placeholders(folder) {
    const data = /^\[data\]([^[]*)/m.exec(projectFile(folder, "tern.conf"))?.[1] ?? "";
    const values = [...data.matchAll(/^(\w+)[ \t]*=[ \t]*([^{\r\n]*)\r?$/gm)];
    const actions = [
      ...values.map(([, name = "", value = ""]) => [`.${name}`, value.trim()] as const),
      ...namesIn(folder, /\/.*\.sql$/).map((name) => [`template "${name}" .`, readIn(folder, name) ?? ""] as const),
    ];
    return Object.fromEntries(
      actions.flatMap(([action, value]) => [`{{${action}}}`, `{{ ${action} }}`].map((key) => [key, value])),
    );
  },
  bookkeeping: {
    tables: [{ name: "schema_version", columns: ["version"] }],
    read(rows, migrations, folder) {
      const last = rows.map((row) => ({ version: cell(row, "version") })).find(({ version }) => version !== "0");
      return ledgerUpTo(last, migrations, folder);
    },
  },
  create(folder, { name, sql, downSql }) {
    const number = increment(inOrder(folder).at(-1)?.version ?? "000");
    return [newFile(folder, `${number}_${name}.sql`, sql, "", DIVIDER, "", downSql)];
  },
};
