import type { ReplayPlan } from "../history/replay";
import type { Folder, Migration, Runner } from "../runners/runner";
import { lineEndOf } from "../text/edit";
import { InputError } from "../text/input-error";
import { didYouMean, nearMiss } from "../text/near-miss";
import type { Place } from "../text/place";

/** The git revision whose files count as applied. */
export interface BaseRevision {
  /** As a person knows it: "origin/main". */
  readonly name: string;
  /** Nothing comes before it, so it cannot tell what the last commit brought. */
  readonly isOnlyCommit?: boolean;
  /** The blob of each file below the folder, by its path there; "" for a symbolic link. */
  blobsIn(folder: string): ReadonlyMap<string, string>;
  textOf(blob: string): string;
  /** Whether the blob is this text, whatever its line ends. */
  holds(blob: string, text: string): boolean;
}

export interface PendingPlan extends ReplayPlan {
  /** The first rule that fitted. */
  readonly rule: "named" | "git" | "newest";
  /** Completes "2 pending: ". */
  readonly reason: string;
  /** The base revision's name, where git decided. */
  readonly base?: string;
  /** Whether an applied file's text differs from the base revision's. */
  differsFromBase(migration: Migration): boolean;
}

/** Takes the up file's path inside the folder, and also what people type for it: its full path, folder or version. */
export function findMigration(migrations: readonly Migration[], typed: string): Migration | undefined {
  const name = typed.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
  const alike = migrations.filter(
    ({ id, file, version }) => file === name || version === name || id.startsWith(`${name}/`) || id === `${name}.sql`,
  );
  return migrations.find(({ id }) => id === name) ?? (alike.length === 1 ? alike[0] : undefined);
}

export function requireMigration(migrations: readonly Migration[], typed: string, place?: Place): Migration {
  const migration = findMigration(migrations, typed);
  if (migration) return migration;
  const near = nearMiss(
    typed,
    migrations.map(({ id }) => id),
  );
  const example = migrations.findLast(({ kind }) => kind === "versioned")?.id;
  const hint = didYouMean(near) || (example === undefined ? "" : ` Give a path inside the folder, such as ${example}.`);
  throw new InputError(`There is no migration ${typed}.${hint}`, place);
}

export function pendingAfter(migrations: readonly Migration[], last: Migration): PendingPlan {
  return splitAt(migrations, migrations.indexOf(last) + 1, "named", `the files after ${last.id}`);
}

/** Repeatables follow it, since they may rest on it. */
export function newestPending(migrations: readonly Migration[]): PendingPlan {
  const newest = migrations.findLastIndex(({ kind }) => kind !== "repeatable");
  return splitAt(migrations, Math.max(0, newest), "newest", "the newest file, as git has no base to compare with");
}

export function pendingByGit(
  migrations: readonly Migration[],
  folder: Folder,
  runner: Runner,
  base: BaseRevision,
): PendingPlan {
  const blobs = blobsOfFolder(migrations, folder, base);
  const matchingTexts = new Map<string, string>();
  const differsFromBase = ({ id, file, part }: Migration): boolean => {
    const [blob = "", text = ""] = [blobs.get(id), folder.files.read(file)];
    if (blob === "" || part || matchingTexts.get(id) === text) return false;
    if (!base.holds(blob, text)) return true;
    matchingTexts.set(id, text);
    return false;
  };
  const [applied, pending]: [Migration[], Migration[]] = [[], []];
  for (const migration of migrations) {
    const blob = blobs.get(migration.id);
    const end =
      blob && runner.appendable && differsFromBase(migration)
        ? endOfPrefix(openEnded(base.textOf(blob), migration), folder.files.read(migration.file) ?? "")
        : undefined;
    if (end !== undefined) {
      applied.push({ ...migration, part: { start: 0, end } });
      pending.push({ ...migration, part: { start: end } });
    } else if (blob === undefined || (migration.kind === "repeatable" && differsFromBase(migration)))
      pending.push(migration);
    else applied.push(migration);
  }
  if (base.isOnlyCommit === true && (pending.length === 0 || applied.length === 0)) return newestPending(migrations);
  return {
    applied,
    pending,
    rule: "git",
    base: base.name,
    reason: `the files that ${base.name} lacks`,
    differsFromBase,
  };
}

/** A changelog in XML or JSON grows before its closing marks. */
function openEnded(text: string, { file }: Migration): string {
  const closing = file.endsWith(".xml") ? "</" : file.endsWith(".json") ? "]" : undefined;
  return closing === undefined ? text : text.slice(0, text.lastIndexOf(closing));
}

/** Where `text` goes on past `prefix`, whatever their line ends; undefined if it does not begin with it. */
function endOfPrefix(prefix: string, text: string): number | undefined {
  const respelt = prefix.trimEnd().replace(/\r?\n/g, lineEndOf(text));
  return text.startsWith(respelt) ? respelt.length : undefined;
}

/** Follows a folder that was moved since the base: its files are not new. */
function blobsOfFolder(
  migrations: readonly Migration[],
  folder: Folder,
  base: BaseRevision,
): ReadonlyMap<string, string> {
  const blobs = base.blobsIn(folder.path);
  const [first] = migrations;
  if (blobs.size > 0 || !first) return blobs;
  const earlier = [...base.blobsIn("").keys()].filter(
    (path) => path.endsWith(`/${first.id}`) && folder.files.read(path) === undefined,
  );
  const [only] = earlier;
  return only === undefined || earlier.length > 1 ? blobs : base.blobsIn(only.slice(0, -first.id.length - 1));
}

function splitAt(
  migrations: readonly Migration[],
  count: number,
  rule: PendingPlan["rule"],
  reason: string,
): PendingPlan {
  return {
    applied: migrations.slice(0, count),
    pending: migrations.slice(count),
    rule,
    reason,
    differsFromBase: () => false,
  };
}
