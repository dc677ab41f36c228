import { compareCatalogs, type Comparison } from "../findings/drift/compare";
import type { Difference } from "../findings/drift/compare-table";
import { consequencesOf, driftAsHistory } from "../findings/drift/effects";
import { isBookkeepingTable, type Observation } from "../findings/drift/observation";
import { failureFinding, isResolved, ownRefusals } from "../findings/drift/outlook";
import { Definitions } from "../findings/drift/places";
import { assumedPosition, ledgerFindings, recordedPosition, type Position } from "../findings/drift/position";
import {
  driftFinding,
  emptyDatabaseFinding,
  notComparedFindings,
  type ConnectionPlace,
  type Effect,
} from "../findings/drift/schema-findings";
import type { Finding, Fix } from "../findings/finding";
import { allSteps, appliedCatalog, finalCatalog, type History, type Step } from "../history/history";
import { Replay } from "../history/replay";
import type { Consequence } from "../pipelines/consequence";
import { RUNNERS } from "../runners/registry";
import type { Migration } from "../runners/runner";
import { findTable, keyOf, type Catalog } from "../schema/catalog";
import type { Change } from "../schema/change";
import type { QualifiedName, Table } from "../schema/table";
import type { State } from "../sql/execution";
import { InputError } from "../text/input-error";
import { memoize } from "../text/memo";
import type { AnalysisInputs } from "./inputs";
import type { PipelineAnalysis } from "./pipeline";
import type { SourceAnalysis } from "./source";

export interface DriftContext extends ConnectionPlace {
  readonly inputs: AnalysisInputs;
  readonly source: SourceAnalysis;
  /** The pipelines that copy this database, or may. */
  readonly pipelines: readonly PipelineAnalysis[];
  fixesFor(own: readonly Change[], all: readonly Change[]): readonly Fix[];
}

/** All that rests only on the files that the database has run. */
interface Baseline {
  readonly position: Position;
  /** The steps of the main history from which it was worked out. */
  readonly applied: readonly Step[];
  readonly pendingRun: readonly Step[];
  /** The replay at the database's own point, and its end. */
  readonly steps: readonly Step[];
  readonly end: State;
  readonly comparison: Comparison;
  readonly notes: readonly Finding[];
}

/** A saved file opens a new analysis, and its replay has the same snapshots: the comparison is kept for them. */
const comparisonsOf = memoize<Observation, WeakMap<Catalog, { ignore: string; comparison: Comparison }>>(
  () => new WeakMap(),
);
export const definitionsIn = memoize((steps: readonly Step[]) => new Definitions(steps));

/** One reading of one database against its source's migrations. An edit to a file that it has not run redoes little. */
export class ConnectionDrift {
  private known: Baseline | undefined;
  private forward: { baseline: Baseline; replay: Replay; pending: readonly Step[] } | undefined;
  private readonly effects = new Map<
    PipelineAnalysis,
    { baseline: Baseline; read: Map<string, string | undefined>; all: readonly Consequence[] }
  >();

  constructor(
    readonly observation: Observation,
    private readonly context: DriftContext,
  ) {}

  get position(): Position {
    return this.baseline().position;
  }

  findings(): Finding[] {
    const baseline = this.baseline();
    const { position, comparison, notes } = baseline;
    const { connection, source } = this.context;
    if (position.newerVersions.length > 0) return [...notes];
    const history = source.history();
    const onDatabase = this.onDatabase(baseline, history);
    const isStuck = [...(position.ledger?.records.values() ?? [])].some(({ status }) => status === "failed");
    const isEmpty = comparison.differences.length === 0;
    const refusals = onDatabase && !isStuck && !this.observation.scripted ? ownRefusals(onDatabase, history) : [];
    const failures = refusals.map((refused) => failureFinding(connection, refused));
    if (isEmpty) return [...notes, ...failures];

    const resolved = new Set(
      comparison.differences.filter(
        (difference) =>
          onDatabase &&
          !failures.some(({ table }) => table === difference.table?.name) &&
          isResolved(difference, comparison, onDatabase, history),
      ),
    );
    const open = comparison.differences.flatMap((difference) => (resolved.has(difference) ? [] : difference.changes));
    const findingOf = this.findingsByDifference(baseline);
    const findings = comparison.differences.map((difference): Finding => {
      const finding = findingOf(difference);
      if (resolved.has(difference))
        return {
          ...finding,
          severity: "info",
          message: `${finding.message} A migration that has not run there yet resolves this.`,
        };
      return { ...finding, fixes: () => this.context.fixesFor(difference.changes, open) };
    });
    return [...notes, ...failures, ...findings];
  }

  private baseline(): Baseline {
    const { source, inputs } = this.context;
    const history = source.history();
    const { known } = this;
    if (known?.applied === history.applied && known.pendingRun.every((step) => history.pending.includes(step)))
      return known;
    // While a file that it has run is being typed in, the database is judged against the saved one.
    if (known?.position.ran.some(({ file }) => inputs.isUnsaved(file))) return known;
    return (this.known = this.workOutBaseline(history));
  }

  private workOutBaseline(history: History): Baseline {
    const { source, connection, place } = this.context;
    const position = this.positionIn(history);
    const { steps, end } = this.replayOf(position.ran, history);
    const whole = this.compare(end.catalog);
    const runner = source.settings.migrations?.runner;
    const at = { connection, place };
    const empty = emptyDatabaseFinding(whole, at);
    const unsure = touchedBy(position.partlyRun, history);
    const differences = empty ? [] : whole.differences.filter((difference) => !unsure(difference));
    const ran = new Set(position.ran);
    return {
      position,
      applied: history.applied,
      pendingRun: history.pending.filter(({ migration }) =>
        source.plan.pending.some((own) => own.file === migration.file && ran.has(own)),
      ),
      steps,
      end,
      comparison: { ...whole, differences, actual: empty ? whole.expected : whole.actual },
      notes: [
        ...(runner && source.folder
          ? ledgerFindings(position, { ...at, runner, folder: source.folder, migrations: source.migrations })
          : []),
        ...(position.newerVersions.length > 0
          ? []
          : [...(empty ? [empty] : []), ...notComparedFindings(whole, this.observation, at)]),
      ],
    };
  }

  private positionIn(history: History): Position {
    const { plan, folder, migrations, settings } = this.context.source;
    const rows = this.observation.bookkeeping?.rows;
    const ledger =
      plan.rule !== "named" &&
      rows &&
      folder &&
      settings.migrations?.runner.bookkeeping?.read(rows, migrations, folder);
    if (ledger) return recordedPosition(ledger, plan, migrations);
    // That the newest file is pending is only a guess, which the database itself can correct.
    const distance = (catalog: Catalog): number =>
      this.compare(catalog).differences.reduce(
        (sum, { table, column, member }) => sum + 1 + ((column ?? member) ? 0 : (table?.columns.length ?? 0)),
        0,
      );
    const hasRunAll = plan.rule === "newest" && distance(finalCatalog(history)) < distance(appliedCatalog(history));
    return assumedPosition(hasRunAll ? { applied: [...plan.applied, ...plan.pending], pending: [] } : plan);
  }

  private replayOf(ran: readonly Migration[], history: History): Pick<Baseline, "steps" | "end"> {
    const { replay: main, replaySource } = this.context.source;
    const steps = allSteps(history).slice(0, ran.length);
    const isPrefix = steps.every(({ migration }, at) => migration.file === ran[at]?.file);
    const replay = isPrefix ? main : new Replay(replaySource, { applied: ran, pending: [] }, main);
    const end = replay.stateAfter(ran.at(-1)?.file ?? "") ?? replaySource.initial;
    if (!isPrefix) return { steps: replay.history().applied, end };
    return { steps: steps.length === history.applied.length ? history.applied : steps, end };
  }

  private compare(expected: Catalog): Comparison {
    const { source } = this.context;
    const [kept, ignore] = [comparisonsOf(this.observation), source.settings.ignore.join("\n")];
    const earlier = kept.get(expected);
    if (earlier?.ignore === ignore) return earlier.comparison;
    const isIgnored = (table: QualifiedName): boolean =>
      source.isIgnored(table) || (!findTable(expected, table) && isAnyBookkeeping(table));
    const comparison = compareCatalogs(expected, this.observation, {
      initial: source.replaySource.initial.catalog,
      later: finalCatalog(source.history()),
      isIgnored,
    });
    kept.set(expected, { ignore, comparison });
    return comparison;
  }

  /** The waiting migrations, replayed on the database as it is. Undefined where that would show nothing new. */
  private onDatabase(baseline: Baseline, history: History): History | undefined {
    const { replaySource, replay: main } = this.context.source;
    const { position, comparison, end } = baseline;
    const [next] = position.waiting;
    if (!next || comparison.actual === main.stepOf(next.file)?.before) return undefined;
    if (this.forward?.baseline !== baseline) {
      const session = replaySource.resetsSession ? replaySource.initial.session : end.session;
      const initial = { catalog: comparison.actual, session, log: undefined };
      const replay = new Replay({ ...replaySource, initial }, { applied: [], pending: position.waiting }, main);
      this.forward = { baseline, replay, pending: history.pending };
    }
    const { replay, pending } = this.forward;
    for (const [at, step] of history.pending.entries())
      if (step !== pending[at]) replay.fileChanged(step.migration.file);
    this.forward.pending = history.pending;
    return replay.history();
  }

  private findingsByDifference(baseline: Baseline): (difference: Difference) => Finding {
    const { pipelines, source, connection } = this.context;
    const byPipeline = pipelines.map((pipeline) => ({ pipeline, all: this.consequencesFor(pipeline, baseline) }));
    return (difference) => {
      const effects = byPipeline.flatMap(({ pipeline: { name, configured }, all }) =>
        consequencesOf(difference, all).map((consequence): Effect => {
          const copiesIt = configured.connection === connection || source.settings.connections.length === 1;
          return { pipeline: name, copiesIt, consequence };
        }),
      );
      return driftFinding(
        baseline.comparison,
        difference,
        definitionsIn(baseline.steps).ofDifference(difference),
        effects,
        this.context,
      );
    };
  }

  /** Kept until the tool's own files change. */
  private consequencesFor(pipeline: PipelineAnalysis, baseline: Baseline): readonly Consequence[] {
    const { inputs, source, place } = this.context;
    const kept = this.effects.get(pipeline);
    if (kept?.baseline === baseline && [...kept.read].every(([path, text]) => inputs.files.read(path) === text))
      return kept.all;
    const read = new Map<string, string | undefined>();
    const files = {
      list: (folder: string) => inputs.files.list(folder),
      read: (path: string) => read.set(path, inputs.files.read(path)).get(path),
    };
    const history = driftAsHistory(source.replaySource.initial.catalog, baseline.steps, baseline.comparison, place);
    const all = orNone(() => pipeline.configured.tool.predict({ ...pipeline.inputFor(history), files }).consequences);
    this.effects.set(pipeline, { baseline, read, all });
    return all;
  }
}

/** A tool's broken file is reported with its own prediction. */
export function orNone<T>(predict: () => readonly T[]): readonly T[] {
  try {
    return predict();
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** A database often keeps the table of a runner that the project has since left. */
function isAnyBookkeeping(found: QualifiedName | Table): boolean {
  return (
    "columns" in found &&
    RUNNERS.some(({ bookkeeping }) => bookkeeping?.tables.some((table) => isBookkeepingTable(found, table)))
  );
}

function touchedBy(migrations: readonly Migration[], history: History): (difference: Difference) => boolean {
  const { dialect } = history.initial;
  const namesIn = (change: Change): QualifiedName[] => {
    if (change.kind === "changeType") return [change.before ?? [], change.after ?? []].flat();
    return change.kind === "renameTable"
      ? [change.table, change.before]
      : "table" in change && change.table
        ? [change.table]
        : [];
  };
  const steps = allSteps(history).filter(({ migration }) => migrations.some(({ file }) => file === migration.file));
  const touched = new Set(
    steps.flatMap(({ changes }) =>
      changes.flatMap(({ change }) => namesIn(change).map((name) => keyOf(dialect, name))),
    ),
  );
  return ({ changes }) => changes.flatMap(namesIn).some((name) => touched.has(keyOf(dialect, name)));
}
