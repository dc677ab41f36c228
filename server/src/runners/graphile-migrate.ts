import type { Folder, Migration, Runner } from "./runner";
import { holds, isMarked, migrationsIn, namesIn, pathIn, projectFile, readIn } from "./support/folder";
import { cell, hexDigest, ledgerOf } from "./support/ledger";
import { appendTo, newFile, nextNumber, versionsOf } from "./support/new-files";
import { byLocale, byNumber, withUniqueVersions } from "./support/order";

const COMMITTED = /^(?:committed\/)?(\d{6,})(?:-[^/]*)?\.sql$/;
const CURRENT = "current.sql";
const CURRENT_PART = /^current\/(\d+)(?:-[^/]*)?\.sql$/;

export const graphileMigrate: Runner = {
  id: "graphile-migrate",
  title: "graphile-migrate",
  session: "kept",
  lateFiles: "refused",
  recognises: (folder) =>
    holds(folder, /^committed\/\d{6}[^/]*\.sql$/) ||
    isMarked(folder, /^--! Previous: /) ||
    (holds(folder, /^current(?:\/[^/]+)?\.sql$/) &&
      [".gmrc", ".gmrc.js"].some((name) => projectFile(folder, name) !== "")),
  dialect: () => "postgres",
  list(folder) {
    const { migrations, problems } = withUniqueVersions(
      "graphile-migrate",
      migrationsIn(folder, COMMITTED).sort(byLocale),
    );
    return { migrations: [...migrations, ...uncommitted(folder)], problems };
  },
  placeholders(folder) {
    const fixtures = namesIn(folder, /^fixtures\/.*\.sql$/).flatMap((name) =>
      ["--!include", "--! include"].map(
        (directive) => [`${directive} ${name.slice("fixtures/".length)}`, readIn(folder, name) ?? ""] as const,
      ),
    );
    const configured = [...projectFile(folder, ".gmrc").matchAll(/"(:[A-Z][A-Z\d_]*)"\s*:\s*"([^"]*)"/g)];
    const roles = [":DATABASE_NAME", ":DATABASE_OWNER", ":DATABASE_AUTHENTICATOR", ":DATABASE_VISITOR"];
    // A value from the environment names a role or a database: any name will do for the replay.
    const standIn = (key: string): string => key.slice(1).toLowerCase();
    return Object.fromEntries([
      ...roles.map((key) => [key, standIn(key)] as const),
      ...configured.map(([, key = "", value = ""]) => [key, value === "!ENV" ? standIn(key) : value] as const),
      ...fixtures,
    ]);
  },
  bookkeeping: {
    tables: [{ schema: "graphile_migrate", name: "migrations", columns: ["hash", "filename"] }],
    read(rows, migrations, folder) {
      const entries = rows.map((row) => ({
        version: cell(row, "filename").replace(/\D.*/, ""),
        checksum: cell(row, "hash"),
      }));
      return ledgerOf(entries, migrations, folder, { matches });
    },
  },
  create(folder, { name, sql, now }) {
    const parts = migrationsIn(folder, CURRENT_PART);
    if (parts.length > 0)
      return [newFile(folder, `current/${nextNumber(versionsOf(parts), now, "1")}-${name}.sql`, sql)];
    if (holds(folder, /^\d{6}[^/]*\.sql$/)) return [];
    const current = readIn(folder, CURRENT);
    return [current === undefined ? newFile(folder, CURRENT, sql) : appendTo(pathIn(folder, CURRENT), current, sql)];
  },
};

function uncommitted(folder: Folder): Migration[] {
  const files = [...migrationsIn(folder, /^current\.sql$/), ...migrationsIn(folder, CURRENT_PART).sort(byNumber)];
  return files.map((migration) => ({ ...migration, version: migration.id, kind: "repeatable" }));
}

function matches(hash: string, text: string): boolean {
  const headerEnd = text.search(/\n\r?\n/);
  const header = text.slice(0, Math.max(0, headerEnd));
  if (header.includes("--! AllowInvalidHash")) return true;
  const previous = /^--! Previous: (sha1:\w+)/.exec(header)?.[1];
  return (
    hash === `sha1:${hexDigest("sha1", `${previous ? `${previous}\n` : ""}${text.slice(header.length).trim()}\n`)}`
  );
}
