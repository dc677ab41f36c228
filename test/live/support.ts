import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { readConnections } from "../../server/src/workspace/connections";
import { ConnectionWatcher } from "../../server/src/workspace/connections-watcher";
import { Workspace } from "../../server/src/workspace/workspace";
import { migrationId } from "../support/replay";
import { query, withDatabase } from "../support/servers";

export const SERVERS = ["postgres", "mysql", "mariadb"] as const;

export function migrationFiles(texts) {
  return Object.fromEntries(texts.map((sql, index) => [`db/${migrationId(index)}`, sql]));
}

/** One source in db/, with the connection `staging` in STAGING_URL. */
export function configuration(source = {}, pipelines = undefined) {
  const app = { migrations: "db", dialect: "postgres", connections: { staging: "${env:STAGING_URL}" }, ...source };
  return { "schema-drift.yaml": JSON.stringify({ sources: { app }, pipelines }, undefined, 1) };
}

export async function withWorkspace(files, options, use) {
  const root = mkdtempSync(join(tmpdir(), "schema-drift-live-"));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const workspace = await Workspace.open(root, { environment: {}, withoutGit: true, ...options });
    assert.deepEqual(
      workspace.analysis.openingProblems.map(({ message }) => message),
      [],
    );
    return await use(workspace);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** What `check` finds about connections and destinations, each with its line. */
export function liveFindings(files, options = {}) {
  return withWorkspace(files, options, async (workspace) => {
    await readConnections(workspace, options);
    return liveFindingsOf(workspace);
  });
}

export function liveFindingsOf({ analysis, files }) {
  return analysis
    .findings()
    .filter(({ connection, code }) => connection !== undefined || code.startsWith("destination-"))
    .map((finding) => {
      const { file, start } = finding.place;
      return { ...finding, at: `${file}:${files.read(file).slice(0, start).split("\n").length}` };
    });
}

/** The findings for a new database on which `scripts` were run. */
export function findingsAfter(kind, scripts, files, options = {}) {
  return withDatabase(kind, async (url) => {
    for (const sql of scripts.filter(Boolean)) await query(url, sql);
    return liveFindings(files, { ...options, environment: { STAGING_URL: url } });
  });
}

/** "warning schema-drift parcels.note" */
export function summary({ severity, code, table, column }) {
  return [severity, code, [table, column].filter(Boolean).join(".")].join(" ").trim();
}

/** A watcher with every link switched on. `until` resolves once the first link's state fits. */
export function withWatcher(
  files,
  { environment = {}, after = undefined, pollSeconds = 3600, trusted = true, limits = undefined, ...hooks },
  use,
) {
  return withWorkspace(files, { environment, after }, async (workspace) => {
    const seen = [];
    let wake = () => {};
    const onChange = (_, changes) => {
      seen.push(...changes);
      wake();
    };
    const watcher = new ConnectionWatcher(workspace, { onChange, isApproved: () => false, ...hooks }, limits);
    const state = () => watcher.states()[0];
    const until = async (fits) => {
      while (!fits(state())) await new Promise((resolve) => (wake = resolve));
      return state();
    };
    const settings = { trusted, pollSeconds, added: [], enabled: watcher.states().map(({ switchKey }) => switchKey) };
    watcher.sync(settings);
    try {
      return await use({
        workspace,
        watcher,
        settings,
        state,
        until,
        seen,
        settled: () => until(({ status }) => status !== "connecting"),
      });
    } finally {
      watcher.dispose();
    }
  });
}

export function withParts(url, parts) {
  return Object.assign(new URL(url), parts).href;
}

/** An edit to the second migration gets its finding without a turn of the event loop, so no server can hold it up. */
export function assertEditIsAnalysed(workspace) {
  const file = `db/${migrationId(1)}`;
  assert.ok(workspace.setText(file, "ALTER TABLE nowhere ADD x int;"));
  assert.ok(workspace.analysis.findings().some(({ code, place }) => code === "unknown-table" && place.file === file));
  workspace.setText(file, undefined);
}
