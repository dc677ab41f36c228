import { RUNNERS } from "../../server/src/runners/registry";
import { filesInMemory } from "../../server/src/text/files";

export const runnerCalled = (id) => RUNNERS.find((runner) => runner.id === id)!;

/** A folder `db`. A name that starts with a slash is relative to the workspace root. */
export function textsOf(files) {
  const entries = Array.isArray(files) ? files.map((name) => [name, ""]) : Object.entries(files);
  return Object.fromEntries(entries.map(([name, text]) => [name.startsWith("/") ? name.slice(1) : `db/${name}`, text]));
}

export const folderOf = (files, path = "db") => ({ path, files: filesInMemory(textsOf(files)) });

export const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

export const journal = (...entries) =>
  JSON.stringify(
    {
      version: "7",
      dialect: "postgresql",
      entries: entries.map(([tag, when], idx) => ({ idx, version: "7", when, tag, breakpoints: true })),
    },
    null,
    2,
  );

export const plan = (...lines) =>
  `%syntax-version=1.0.0\n%project=shop\n\n${lines.map((line) => `${line} 2024-05-01T10:00:00Z Dev <dev@example.com> # note\n`).join("")}`;

export const FORMATTED = "--liquibase formatted sql\n";
export const xmlChangelog = (body) => `<databaseChangeLog xmlns="x">\n  ${body}\n</databaseChangeLog>\n`;
