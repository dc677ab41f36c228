import type { Folder, Runner } from "./runner";
import { holds, migrationsIn, projectFile } from "./support/folder";
import { cell, hexDigest, isTrue, ledgerOf } from "./support/ledger";
import { newFile, nextNumber, timestamp, upAndDown, versionsOf } from "./support/new-files";
import { byNumber, withUniqueVersions } from "./support/order";

const FILE = /^(\d+)_[^/]*(?<!\.down)\.sql$/;

export const sqlx: Runner = {
  id: "sqlx",
  title: "sqlx",
  session: "kept",
  lateFiles: "applied",
  recognises: (folder) =>
    holds(folder, FILE) && (isRustProjectOfSqlx(folder) || projectFile(folder, "sqlx.toml") !== ""),
  list: (folder) => withUniqueVersions("sqlx", migrationsIn(folder, FILE).sort(byNumber)),
  bookkeeping: {
    tables: [{ name: "_sqlx_migrations", columns: ["version", "success", "checksum"] }],
    read(rows, migrations, folder) {
      const entries = rows.map((row) => ({
        version: cell(row, "version"),
        failed: !isTrue(row, "success"),
        checksum: cell(row, "checksum").replace(/^\\x/, "").toLowerCase(),
      }));
      const ignored = ignoredCharacters(folder);
      const hashed = (text: string): string =>
        ignored.reduce((rest, character) => rest.replaceAll(character, ""), text);
      return ledgerOf(entries, migrations, folder, {
        matches: (checksum, text) => hexDigest("sha384", hashed(text)) === checksum,
      });
    },
  },
  create(folder, migration) {
    const { name, now, sql } = migration;
    const stem = `${nextNumber(versionsOf(migrationsIn(folder, FILE)), now, timestamp(now))}_${name}.`;
    return holds(folder, /\.up\.sql$/) ? upAndDown(folder, stem, migration) : [newFile(folder, `${stem}sql`, sql)];
  },
};

/** A workspace's manifest need not list its members' dependencies, and in Rust only sqlx names files `.up.sql`. */
function isRustProjectOfSqlx(folder: Folder): boolean {
  const manifest = projectFile(folder, "Cargo.toml");
  if (/\bsqlx\b/.test(manifest)) return true;
  return /^\[workspace\]/m.test(manifest) && holds(folder, /\.up\.sql$/) && projectFile(folder, "go.mod") === "";
}

function ignoredCharacters(folder: Folder): string[] {
  const list = /^ignored-chars\s*=\s*\[([^\]]*)\]/m.exec(projectFile(folder, "sqlx.toml"))?.[1] ?? "";
  return (list.match(/"(?:[^"\\\p{Cc}]|\\[tnr]|\\u[\da-fA-F]{4})"/gu) ?? []).map((quoted) =>
    String(JSON.parse(quoted)),
  );
}
