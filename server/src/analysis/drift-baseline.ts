import { compareCatalogs, type Comparison } from "../findings/drift/compare";
import type { Difference } from "../findings/drift/compare-table";
import { isBookkeepingTable, type Observation } from "../findings/drift/observation";
import { assumedPosition, ledgerFindings, recordedPosition, type Position } from "../findings/drift/position";
import { emptyDatabaseFinding, notComparedFindings, type ConnectionPlace } from "../findings/drift/schema-findings";
import type { Finding } from "../findings/finding";
import { allSteps, appliedCatalog, finalCatalog, type History, type Step } from "../history/history";
import { Replay } from "../history/replay";
import { RUNNERS } from "../runners/registry";
import type { Migration } from "../runners/runner";
import { findTable, keyOf, type Catalog } from "../schema/catalog";
import type { Change } from "../schema/change";
import type { QualifiedName, Table } from "../schema/table";
import type { State } from "../sql/execution";
import { memoize } from "../text/memo";
import type { SourceAnalysis } from "./source";

/** A database against the replay at its own point: all that rests only on the files that it has run. */
export interface Baseline {
  readonly position: Position;
  /** The replay of those files, and its end. */
  readonly steps: readonly Step[];
  readonly end: State;
  readonly comparison: Comparison;
  /** About the bookkeeping, and what could not be compared. */
  readonly notes: readonly Finding[];
  /** Whether the files that it has run are still as they were. */
  holdsFor(history: History): boolean;
}

/** A saved file opens a new analysis, and its replay has the same snapshots: the comparison is kept for them. */
const comparisonsOf = memoize<Observation, WeakMap<Catalog, { ignore: string; comparison: Comparison }>>(
  () => new WeakMap(),
);

export function baselineOf(source: SourceAnalysis, observation: Observation, at: ConnectionPlace): Baseline {
  const { settings, folder, migrations } = source;
  const history = source.history();
  const position = positionOf(source, observation);
  const { steps, end } = replayOf(source, position.ran);
  const whole = compare(source, end.catalog, observation);
  const runner = settings.migrations?.runner;
  const isBehind = position.newerVersions.length > 0;
  const empty = emptyDatabaseFinding(whole, at);
  const isUnsure = touchedBy(position.partlyRun, history);
  const ran = new Set(position.ran.map(({ file }) => file));
  return {
    position,
    steps,
    end,
    comparison:
      isBehind || empty
        ? { ...whole, actual: whole.expected, differences: [] }
        : { ...whole, differences: whole.differences.filter((difference) => !isUnsure(difference)) },
    notes: [
      ...(runner && folder ? ledgerFindings(position, { ...at, runner, folder, migrations }) : []),
      ...(isBehind ? [] : [...(empty ? [empty] : []), ...notComparedFindings(whole, observation, at)]),
    ],
    holdsFor: ({ applied, pending }) =>
      applied === history.applied &&
      pending.every((step, index) => step === history.pending[index] || !ran.has(step.migration.file)),
  };
}

function positionOf(source: SourceAnalysis, observation: Observation): Position {
  const { plan, folder, migrations, settings } = source;
  const [bookkeeping, rows] = [settings.migrations?.runner.bookkeeping, observation.bookkeeping?.rows];
  if (plan.rule !== "named" && bookkeeping && rows && folder)
    return recordedPosition(bookkeeping.read(rows, migrations, folder), plan, migrations);
  // That the newest file is pending is only a guess, which the database itself can correct.
  const distance = (catalog: Catalog): number =>
    compare(source, catalog, observation).differences.reduce((sum, difference) => sum + weightOf(difference), 0);
  const history = source.history();
  const hasRunAll = plan.rule === "newest" && distance(finalCatalog(history)) < distance(appliedCatalog(history));
  return assumedPosition(hasRunAll ? { applied: [...plan.applied, ...plan.pending], pending: [] } : plan);
}

function weightOf({ table, column, member }: Difference): number {
  return table && !column && !member ? 1 + table.columns.length : 1;
}

function replayOf(source: SourceAnalysis, ran: readonly Migration[]): Pick<Baseline, "steps" | "end"> {
  const { replay: main, replaySource } = source;
  const history = source.history();
  const steps = allSteps(history).slice(0, ran.length);
  const isPrefix = steps.every(({ migration }, at) => migration.file === ran[at]?.file);
  const replay = isPrefix ? main : new Replay(replaySource, { applied: ran, pending: [] }, main);
  const end = replay.stateAfter(ran.at(-1)?.file ?? "") ?? replaySource.initial;
  if (!isPrefix) return { steps: replay.history().applied, end };
  // Tools keep their work for the very array.
  return { steps: steps.length === history.applied.length ? history.applied : steps, end };
}

function compare(source: SourceAnalysis, expected: Catalog, observation: Observation): Comparison {
  const [kept, ignore] = [comparisonsOf(observation), source.settings.ignore.join("\n")];
  const earlier = kept.get(expected);
  if (earlier?.ignore === ignore) return earlier.comparison;
  const comparison = compareCatalogs(expected, observation, {
    initial: source.replaySource.initial.catalog,
    later: finalCatalog(source.history()),
    isIgnored: (table) => source.isIgnored(table) || (!findTable(expected, table) && isAnyBookkeeping(table)),
  });
  kept.set(expected, { ignore, comparison });
  return comparison;
}

/** A database often keeps the table of a runner that the project has since left. */
function isAnyBookkeeping(found: QualifiedName | Table): boolean {
  return (
    "columns" in found &&
    RUNNERS.some(({ bookkeeping }) => bookkeeping?.tables.some((table) => isBookkeepingTable(found, table)))
  );
}

function touchedBy(migrations: readonly Migration[], history: History): (difference: Difference) => boolean {
  const keysIn = (change: Change): string[] => namesIn(change).map((name) => keyOf(history.initial.dialect, name));
  const files = new Set(migrations.map(({ file }) => file));
  const steps = allSteps(history).filter(({ migration }) => files.has(migration.file));
  const touched = new Set(steps.flatMap(({ changes }) => changes.flatMap(({ change }) => keysIn(change))));
  return ({ changes }) => changes.flatMap(keysIn).some((key) => touched.has(key));
}

function namesIn(change: Change): QualifiedName[] {
  if (change.kind === "changeType") return [change.before ?? [], change.after ?? []].flat();
  if (change.kind === "renameTable") return [change.table, change.before];
  return "table" in change && change.table ? [change.table] : [];
}
