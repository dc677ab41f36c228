import { createHash } from "node:crypto";
import type { Bookkeeping, BookkeepingTable, Folder, Ledger, Migration, MigrationRecord, Row } from "../runner";
import { compareNumbers, withoutLeadingZeros } from "./order";

/** What one row says. A later entry for a version replaces an earlier one. */
export interface Entry {
  readonly version: string;
  readonly failed?: boolean;
  readonly checksum?: string;
}

interface LedgerRules {
  /** Spells equal versions alike. */
  readonly key?: (version: string) => string;
  readonly matches?: (checksum: string, text: string, migration: Migration) => boolean;
}

export function cell(row: Row, column: string): string {
  const value = row[column];
  return typeof value === "string" ? value : "";
}

export function isTrue(row: Row, column: string): boolean {
  return /^(?:t|true|0?1)$/i.test(cell(row, column));
}

export function inOrderOf(rows: readonly Row[], numberColumn: string): Row[] {
  return rows.toSorted((a, b) => compareNumbers(cell(a, numberColumn), cell(b, numberColumn)));
}

export function hexDigest(algorithm: string, text: string): string {
  return createHash(algorithm).update(text).digest("hex");
}

/** The text as any checkout may have held it when the runner read it. */
function checkoutsOf(text: string): string[] {
  const unix = text.replaceAll("\r\n", "\n");
  return [...new Set([text, unix, unix.replaceAll("\n", "\r\n")])].flatMap((form) => [form, `\uFEFF${form}`]);
}

export function ledgerOf(
  entries: readonly Entry[],
  migrations: readonly Migration[],
  folder: Folder,
  { key = withoutLeadingZeros, matches }: LedgerRules = {},
): Ledger {
  const byVersion = new Map(entries.map((entry) => [key(entry.version), entry]));
  const unclaimed = new Map(byVersion);
  const isEdited = (migration: Migration, checksum: string | undefined): boolean => {
    if (!matches || !checksum || migration.kind !== "versioned") return false;
    const text = folder.files.read(migration.file);
    // The bytes of a file that was not UTF-8 are lost to us.
    if (text === undefined || text.includes("\uFFFD")) return false;
    return !matches(checksum, text, migration) && !checkoutsOf(text).some((form) => matches(checksum, form, migration));
  };
  const records = new Map<string, MigrationRecord>();
  for (const migration of migrations) {
    const entry = byVersion.get(key(migration.version));
    if (!entry) continue;
    unclaimed.delete(key(migration.version));
    if (entry.failed) records.set(migration.id, { status: "failed" });
    else records.set(migration.id, { status: "applied", ...(isEdited(migration, entry.checksum) && { edited: true }) });
  }
  return { records, unknownVersions: [...unclaimed.values()].map(({ version }) => version) };
}

/** One row for each applied file, with its version in the first of the table's columns. */
export function rowPerFile(table: BookkeepingTable): Bookkeeping {
  const [column = ""] = table.columns;
  return {
    tables: [table],
    read: (rows, migrations, folder) =>
      ledgerOf(
        rows.map((row) => ({ version: cell(row, column) })),
        migrations,
        folder,
      ),
  };
}

/** For a table that holds only the last version: every file below it counts as applied. */
export function ledgerUpTo(last: Entry | undefined, migrations: readonly Migration[], folder: Folder): Ledger {
  if (!last) return ledgerOf([], migrations, folder);
  const earlier = migrations.filter(({ version }) => compareNumbers(version, last.version) < 0);
  return ledgerOf([...earlier, last], migrations, folder);
}
