import { appliedCatalog, finalCatalog, type History } from "../../history/history";
import type { Consequence } from "../consequence";
import type { DestinationTable } from "../destination";
import type { PipelineInput, Prediction } from "../tool";
import { Copies } from "./copies";
import { presented } from "./copy";
import { escapesIn, leaks, type Escape } from "./leaks";
import { Ledger } from "./ledger";
import { startFromObserved } from "./observed";
import { playSteps, refresh } from "./play";
import type { Scope } from "./scope";
import { requireSinceFound, sinceFrom, sincePositions } from "./since";
import { settingRemarks, unmatchedSettings, unmetExpectations, type Expectation } from "./unmatched";

/** All that depends only on the applied migrations and the settings, so that an edit need not work it out again. */
export interface Baseline {
  readonly scope: Scope;
  readonly copies: Copies;
  readonly since: ReadonlyMap<string, number>;
  readonly escapes: readonly Escape[];
  readonly unmet: readonly Expectation[];
  readonly remarks: readonly Consequence[];
}

/** Pauses after each applied migration, so that an editor can answer in between. */
export function* baselineOf(
  scope: Scope,
  history: History,
  warehouses: readonly string[],
): Generator<undefined, Baseline> {
  const { initial, applied } = history;
  const { settings, observed } = scope.setup;
  const copies = new Copies();
  const named = sincePositions(settings, applied, 0);
  const since = sinceFrom(scope, named, applied.length > 0 ? 0 : -1);
  if (applied.length === 0) refresh({ scope, copies, end: initial }, initial, () => true);
  for (const [position, step] of applied.entries()) {
    playSteps({ scope, copies, end: step.after }, [step], position, since);
    yield;
  }
  if (observed) startFromObserved(scope, copies, observed);
  const escapes = escapesIn(applied, scope.behaviour.shields ?? []);
  const [unmet, remarks] = [unmetExpectations(scope, history), settingRemarks(scope, warehouses)];
  return { scope, copies, since: named, escapes, unmet, remarks };
}

export function predictFrom(baseline: Baseline, input: PipelineInput): Prediction {
  const { scope } = baseline;
  const { history, settings } = input;
  const { applied, pending } = history;
  const named = sincePositions(settings, pending, applied.length);
  requireSinceFound(input, new Map([...baseline.since, ...named]));

  const [copies, ledger, end] = [baseline.copies.fork(), new Ledger(), finalCatalog(history)];
  const stage = { scope, copies, ledger, end };
  const isFirstLoad = applied.length === 0 && appliedCatalog(history).tables.size === 0;
  if (isFirstLoad || scope.behaviour.beginsLater?.(end)) refresh(stage, end, () => true);
  else playSteps(stage, pending, applied.length, sinceFrom(scope, named, -1));

  for (const consequence of [
    ...leaks(input, scope, copies, baseline.escapes),
    ...(scope.behaviour.review?.(input, scope) ?? []),
    ...unmatchedSettings(baseline.unmet, pending),
    ...baseline.remarks,
  ])
    ledger.add(consequence);
  const consequences = ledger.consequences().map((consequence) => forWarehouse(consequence, scope.setup.warehouse.id));
  return {
    run: (["fails", "halts"] as const).find((run) => consequences.some(({ stops }) => stops === run)) ?? "continues",
    consequences,
    before: () => baseline.copies.all().map(presented),
    after: () => afterStops(copies, ledger),
  };
}

function forWarehouse(consequence: Consequence, warehouse: string): Consequence {
  const remedies = consequence.remedies.map((remedy) => (remedy.kind === "evolve" ? { ...remedy, warehouse } : remedy));
  return { ...consequence, remedies };
}

/** A table on which the tool stops stays as the stop found it. */
function afterStops(copies: Copies, { stopped }: Ledger): DestinationTable[] {
  const asFound = [...stopped.values()].filter((table) => table !== undefined);
  const isSuperseded = ({ name, source, state }: DestinationTable): boolean =>
    (state === "live" && stopped.has(source.id)) ||
    asFound.some((table) => table.name === name && table.source.schema === source.schema);
  const others = copies.all().map(presented);
  return [...others.filter((table) => !isSuperseded(table)), ...asFound].sort((a, b) => a.source.id - b.source.id);
}
