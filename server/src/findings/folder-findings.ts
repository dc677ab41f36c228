import type { ReplayPlan } from "../history/replay";
import type { FolderProblem, Listing, Migration, Runner } from "../runners/runner";
import type { Files } from "../text/files";
import type { Place } from "../text/place";
import type { Finding } from "./finding";

export function firstLineOf(files: Files, file: string): Place {
  const text = files.read(file) ?? "";
  return { file, start: 0, end: text.search(/\r|\n|$/) };
}

function problemFinding({ code, message, place }: FolderProblem): Finding {
  return { code, severity: "error", message, place };
}

/** What the runner would make of a file's text as it is now. */
export function textFindings({ file, kind }: Migration, runner: Runner, files: Files): Finding[] {
  return kind === "code" ? [] : (runner.problemsIn?.(file, files.read(file) ?? "") ?? []).map(problemFinding);
}

/** What the runner would refuse or skip. */
export function folderFindings(
  { migrations, problems, allowsLateFiles }: Listing,
  { applied, pending }: ReplayPlan,
  runner: Runner,
  files: Files,
): Finding[] {
  const findings = problems
    .filter(({ onlyIfPending, place }) => !onlyIfPending || pending.some(({ file }) => file === place.file))
    .map(problemFinding);
  const newest = applied.findLast(({ kind }) => kind !== "repeatable");
  if (!newest || allowsLateFiles || runner.lateFiles === "applied") return findings;
  const earlier = new Set(migrations.slice(0, migrations.indexOf(newest)));
  for (const migration of pending) {
    if (!earlier.has(migration) || migration.kind === "repeatable" || migration.version === newest.version) continue;
    const outcome = runner.lateFiles === "refused" ? "refuse to run" : "never run";
    const message = `${runner.title} will ${outcome} ${migration.id}, because it sorts before ${newest.id}, which is already applied. Give it a later version.`;
    findings.push({ code: "out-of-order", severity: "error", message, place: firstLineOf(files, migration.file) });
  }
  return findings;
}

export function editedFileFinding({ id, file }: Migration, base: string, files: Files): Finding {
  const message = `${id} differs from what ${base} has. A database that has already run it will not get this edit: put it in a new migration.`;
  return { code: "applied-file-edited", severity: "warning", message, place: firstLineOf(files, file) };
}
