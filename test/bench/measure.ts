import { execFileSync } from "node:child_process";

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const median = (values: number[]) => percentile(values, 0.5);
export const ms = (value: number) => `${value.toFixed(value < 20 ? 1 : 0)} ms`;
export const times = (ratio: number) => `${ratio.toFixed(1)}x`;

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work, run in turns so that a noisy moment hits them alike. */
export async function inTurns(rounds: number, ...works: (() => Promise<number>)[]) {
  const results = works.map(() => []);
  for (let round = 0; round < rounds; round++) for (const [at, work] of works.entries()) results[at].push(await work());
  return results.map(median);
}

/** Resident memory of a process and its children. */
export function residentMb(pid: number) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const family = rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .filter(([own, parent]) => own === pid || parent === pid);
  return Math.round(family.reduce((sum, [, , kb]) => sum + kb, 0) / 1024);
}
