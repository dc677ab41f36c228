import type { Consequence } from "../consequence";
import { ignoresHaltFlag, lackOf, SINCE } from "./releases";
import { strategyRemedy } from "./remedies";
import { fails, type Run } from "./verdict";

/** A strategy that the job's driver or release lacks, on the job file or on the setting that asks for it. */
export function unsupportedStrategy(run: Run): Consequence | undefined {
  const { job, rules } = run;
  const lack = lackOf(rules.onNewColumn, rules, job);
  if (lack === undefined) return undefined;
  const stated = job.onNewColumn;
  return {
    ...fails(lack, "unsupported-setting"),
    at: stated ? { file: job.file, start: stated.start, end: stated.end } : { setting: ["onNewColumn"] },
    table: null,
    column: null,
    remedies: [...strategyRemedy(run, "halt", true), ...strategyRemedy(run, "continue")],
  };
}

export function ignoredHaltFlag(run: Run): Consequence[] {
  const { file, haltFlag, onNewColumn } = run.job;
  if (!haltFlag?.value || onNewColumn || !ignoresHaltFlag(run.rules)) return [];
  return [
    {
      code: "unsupported-setting",
      severity: "warning",
      message: `From ${SINCE.postgresLosesHaltFlag} Neosync ignores this flag on PostgreSQL, so the job continues past new columns.`,
      at: { file, start: haltFlag.start, end: haltFlag.end },
      table: null,
      column: null,
      remedies: strategyRemedy(run, "halt", true),
    },
  ];
}
