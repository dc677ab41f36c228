import { InputError } from "../text/input-error";
import type { Folder, FolderProblem, Listing, Migration, Runner } from "./runner";
import { dialectStatedIn } from "./support/dialect-words";
import { migrationIn, namesIn, pathIn, projectFile, readIn } from "./support/folder";
import { cell, hexDigest, ledgerOf } from "./support/ledger";
import { appendTo, freshName, newFile } from "./support/new-files";
import { compareBytes } from "./support/order";

const PLAN = "sqitch.plan";
const PLAN_LINE = /^[ \t]*(?:\+[ \t]*)?(@?[^\s%#@[-][^\s[]*)/gm;

export const sqitch: Runner = {
  id: "sqitch",
  title: "Sqitch",
  session: "reset",
  lateFiles: "refused",
  recognises: (folder) => readIn(folder, PLAN) !== undefined,
  dialect: (folder) => dialectStatedIn(projectFile(folder, "sqitch.conf"), /^[ \t]*engine[ \t]*=[ \t]*(\w+)/gm),
  list: readPlan,
  bookkeeping: {
    tables: [{ schema: "sqitch", name: "changes", columns: ["change", "project", "committed_at"] }],
    read(rows, migrations, folder) {
      const project = /^%project\s*=\s*(\S+)/m.exec(planOf(folder))?.[1];
      const numbered = occurrenceCounter();
      const entries = rows
        .filter((row) => project === undefined || cell(row, "project") === project)
        .sort((a, b) => compareBytes(cell(a, "committed_at"), cell(b, "committed_at")))
        .map((row) => ({ version: numbered(cell(row, "change")), checksum: cell(row, "script_hash") }));
      return ledgerOf(entries, migrations, folder, {
        key: (version) => version,
        matches: (hash, text) => hexDigest("sha1", text) === hash,
      });
    },
  },
  create(folder, { name: wanted, sql, downSql, now }) {
    const plan = planOf(folder);
    const name = freshName(
      wanted,
      [...plan.matchAll(PLAN_LINE)].map(([, change = ""]) => change),
    );
    const line = `${name} ${now.toISOString().slice(0, 19)}Z Schema Drift <schema-drift@localhost>`;
    return [
      newFile(folder, `deploy/${name}.sql`, sql),
      newFile(folder, `revert/${name}.sql`, downSql),
      newFile(folder, `verify/${name}.sql`, `-- Verify ${name}`),
      appendTo(pathIn(folder, PLAN), plan, line),
    ];
  },
};

function planOf(folder: Folder): string {
  const plan = readIn(folder, PLAN);
  if (plan === undefined)
    throw new InputError(`${pathIn(folder, PLAN)} is missing: name the folder that holds Sqitch's plan.`);
  return plan;
}

/** A reworked change appears again under its name: its versions are `name`, `name#2` and so on. */
function occurrenceCounter(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  };
}

function readPlan(folder: Folder): Listing {
  const lines = [...planOf(folder).matchAll(PLAN_LINE)];
  const names = lines.map(([, name = ""]) => name);
  const lastPositions = new Map(names.map((name, position) => [name, position]));
  const present = new Set(namesIn(folder, /^deploy\//));
  const numbered = occurrenceCounter();
  const migrations: Migration[] = [];
  const problems: FolderProblem[] = [];
  for (const [position, { index, 0: line, 1: name = "" }] of lines.entries()) {
    if (name.startsWith("@")) continue;
    const version = numbered(name);
    // The script of a change that was reworked later carries one of the tags in between.
    const suffixes =
      lastPositions.get(name) === position
        ? [""]
        : names.slice(position, names.indexOf(name, position + 1)).filter((other) => other.startsWith("@"));
    const id = suffixes.map((suffix) => `deploy/${name}${suffix}.sql`).find((candidate) => present.has(candidate));
    if (id !== undefined) migrations.push(migrationIn(folder, id, version));
    else
      problems.push({
        code: "invalid-migration",
        message: `Sqitch will fail: the plan lists ${name}, whose deploy script is missing.`,
        place: { file: pathIn(folder, PLAN), start: index, end: index + line.length },
      });
  }
  return { migrations, problems };
}
