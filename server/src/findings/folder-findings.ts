import type { ReplayPlan } from "../history/replay";
import type { FolderProblem, Listing, Migration, Runner } from "../runners/runner";
import type { Files } from "../text/files";
import { groupBy } from "../text/group";
import type { Place } from "../text/place";
import type { Finding } from "./finding";

/** How many files make a habit. */
const HABIT = 5;
const toleratedIn = new WeakMap<ReplayPlan, ReadonlySet<string>>();

export function firstLineOf(files: Files, file: string): Place {
  const text = files.read(file) ?? "";
  return { file, start: 0, end: text.search(/\r|\n|$/) };
}

function problemFinding({ code, message, place }: FolderProblem): Finding {
  return { code, severity: "error", message, place };
}

/**
 * What the runner would make of the pending files' texts as they are now. A mistake that an applied file has too, or
 * that is the folder's habit, shows that another tool runs the folder and only borrows the markers.
 */
export function textFindings(plan: ReplayPlan, runner: Runner, files: Files): Finding[] {
  const problemsIn = ({ file, kind }: Migration): FolderProblem[] =>
    kind === "code" ? [] : (runner.problemsIn?.(file, files.read(file) ?? "") ?? []);
  const found = plan.pending.flatMap(problemsIn);
  if (found.length === 0) return [];
  const tolerated = toleratedIn.get(plan) ?? new Set(plan.applied.flatMap(problemsIn).map(({ message }) => message));
  toleratedIn.set(plan, tolerated);
  return [...groupBy(found, ({ message }) => message)]
    .filter(([message, alike]) => !tolerated.has(message) && new Set(alike.map(({ place }) => place.file)).size < HABIT)
    .flatMap(([, alike]) => alike.map(problemFinding));
}

/** What the runner would refuse or skip. */
export function folderFindings(
  { migrations, problems, allowsLateFiles }: Listing,
  { applied, pending }: ReplayPlan,
  runner: Runner,
  files: Files,
): Finding[] {
  const isPending = (path: string): boolean => pending.some(({ file }) => file === path);
  const findings = problems
    .filter(({ onlyIfPending, place }) => !onlyIfPending || isPending(place.file))
    .map(({ rival, ...problem }) =>
      rival !== undefined && isPending(rival) && !isPending(problem.place.file)
        ? { ...problem, place: firstLineOf(files, rival) }
        : problem,
    )
    .map(problemFinding);
  const newest = applied.findLast(({ kind }) => kind !== "repeatable");
  if (!newest || allowsLateFiles || runner.lateFiles === "applied") return findings;
  const earlier = new Set(migrations.slice(0, migrations.indexOf(newest)));
  const advice = `Give it a later version${runner.hasLookAlikes ? ", or set runner if another tool runs this folder" : ""}.`;
  for (const migration of pending) {
    if (!earlier.has(migration) || migration.kind === "repeatable" || migration.version === newest.version) continue;
    const outcome = runner.lateFiles === "refused" ? "refuse to run" : "never run";
    const message = `${runner.title} will ${outcome} ${migration.id}, because it sorts before ${newest.id}, which is already applied. ${advice}`;
    findings.push({ code: "out-of-order", severity: "error", message, place: firstLineOf(files, migration.file) });
  }
  return findings;
}

export function editedFileFinding({ id, file }: Migration, base: string, files: Files): Finding {
  const message = `${id} differs from what ${base} has. A database that has already run it will not get this edit: put it in a new migration.`;
  return { code: "applied-file-edited", severity: "warning", message, place: firstLineOf(files, file) };
}
