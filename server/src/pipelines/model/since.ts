import type { Step } from "../../history/history";
import type { Table } from "../../schema/table";
import { InputError } from "../../text/input-error";
import { didYouMean, nearMiss } from "../../text/near-miss";
import type { PipelineInput, PipelineSettings } from "../tool";
import type { Scope } from "./scope";
import { placeOfSetting } from "./setting-text";

/** Where in the history each table's copy was last made afresh. -1 is before the first migration. */
export interface Since {
  readonly positions: ReadonlySet<number>;
  of(table: Table): number;
}

function sinceSettings({ since, overrides = {} }: PipelineSettings): { id: string; path: string[] }[] {
  const inOverrides = Object.entries(overrides).map(([table, values]) => ({
    id: values.since,
    path: ["overrides", table, "since"],
  }));
  return [{ id: since, path: ["since"] }, ...inOverrides].flatMap(({ id, path }) =>
    id === undefined ? [] : { id, path },
  );
}

/** The positions of the migrations among `steps` that a `since` names. */
export function sincePositions(settings: PipelineSettings, steps: readonly Step[], first: number): Map<string, number> {
  const positions = new Map<string, number>();
  for (const { id } of sinceSettings(settings)) {
    const offset = steps.findIndex(({ migration }) => migration.id === id || migration.file === id);
    if (offset >= 0) positions.set(id, first + offset);
  }
  return positions;
}

export function sinceFrom(scope: Scope, named: ReadonlyMap<string, number>, fallback: number): Since {
  return {
    positions: new Set([fallback, ...named.values()]),
    of: (table) => (named.size === 0 ? undefined : named.get(scope.setting(table, "since") ?? "")) ?? fallback,
  };
}

export function requireSinceFound(input: PipelineInput, found: ReadonlyMap<string, number>): void {
  const missing = sinceSettings(input.settings).find(({ id }) => !found.has(id));
  if (!missing) return;
  const ids = [...input.history.applied, ...input.history.pending].map(({ migration }) => migration.id);
  throw new InputError(
    `since names ${missing.id}, which is not a migration.${didYouMean(nearMiss(missing.id, ids))}`,
    placeOfSetting(input, missing.path),
  );
}
