import type { Driver, Job, NewColumnStrategy } from "../../formats/neosync/job";
import { compareDotted } from "../../runners/support/order";
import type { PipelineSettings } from "../tool";

/** The release that brought each behaviour. */
export const SINCE = {
  postgresLosesHaltFlag: "0.5.0",
  removalStrategy: "0.5.5",
  mysqlAddsAndDropsColumns: "0.5.32",
  mysqlAutoMap: "0.5.34",
  passthrough: "0.5.36",
  postgresTimeAutoMap: "0.5.36",
} as const;

/** Until then a driver had only `haltOnNewColumnAddition`. */
const STRATEGIES_SINCE: Readonly<Record<Driver, string>> = {
  postgres: "0.4.85",
  mysql: SINCE.mysqlAutoMap,
  mssql: "0.5.36",
};

export const DRIVER_TITLES: Readonly<Record<Driver, string>> = {
  postgres: "PostgreSQL",
  mysql: "MySQL",
  mssql: "SQL Server",
};
export const STRATEGY_TITLES: Readonly<Record<NewColumnStrategy, string>> = {
  halt: "Halt",
  continue: "Continue",
  automap: "AutoMap",
  passthrough: "Passthrough",
};

/** How one job behaves in its release. */
export interface Rules {
  readonly driver: Driver;
  readonly version: string | undefined;
  readonly onNewColumn: NewColumnStrategy;
  readonly haltsOnRemoval: boolean;
}

export function rulesOf(job: Job, { version: given, options }: PipelineSettings, driver: Driver): Rules {
  const version = given?.replace(/^v/i, "").match(/^\d+(?:\.\d+)*/)?.[0];
  const flag = job.haltFlag && (job.haltFlag.value && !ignoresHaltFlag({ driver, version }) ? "halt" : "continue");
  const onRemoval = job.onRemovedColumn?.value ?? options.onRemovedColumn;
  return {
    driver,
    version,
    onNewColumn: job.onNewColumn?.value ?? flag ?? (options.onNewColumn as NewColumnStrategy | undefined) ?? "continue",
    haltsOnRemoval: onRemoval === "halt" || isBefore(version, SINCE.removalStrategy),
  };
}

export function isAtLeast(version: string | undefined, release: string): boolean {
  return version !== undefined && compareDotted(version, release) >= 0;
}

export function isBefore(version: string | undefined, release: string): boolean {
  return version !== undefined && compareDotted(version, release) < 0;
}

export function ignoresHaltFlag({ driver, version }: Pick<Rules, "driver" | "version">): boolean {
  return driver === "postgres" && isAtLeast(version, SINCE.postgresLosesHaltFlag);
}

export function hasOnlyHaltFlag({ driver, version }: Rules, job: Job): boolean {
  return version === undefined ? job.haltFlag !== undefined : isBefore(version, STRATEGIES_SINCE[driver]);
}

/** Why the strategy cannot be had, if it cannot. With no version, a job file that holds it shows that its release has it. */
export function lackOf(strategy: NewColumnStrategy, { driver, version }: Rules, job: Job): string | undefined {
  if (strategy === "halt" || strategy === "continue") return undefined;
  const feature = `${STRATEGY_TITLES[strategy]} on ${DRIVER_TITLES[driver]}`;
  if (strategy === "automap" && driver === "mssql") return `Neosync has no ${feature}.`;
  const since = strategy === "passthrough" ? SINCE.passthrough : STRATEGIES_SINCE[driver];
  if (isBefore(version, since)) return `Neosync ${version ?? ""} has no ${feature}: it came with ${since}.`;
  if (strategy === "automap" && driver === "mysql" && version === undefined && job.onNewColumn?.value !== strategy)
    return `Neosync has no ${feature} before ${since}. Set version if yours is that or later.`;
  return undefined;
}
