import { alarmsOf, analyse, projectTexts } from "../support/analysis";

export const BUYERS = "CREATE TABLE buyers (id bigint PRIMARY KEY, family varchar(40), visits int);";
const DRIVERS = {
  postgres: ["postgres", "public"],
  mysql: ["mysql", "shop"],
  mariadb: ["mysql", "shop"],
  sqlserver: ["mssql", "dbo"],
};
const MAPPED = { id: "passthrough", family: "generateLastName", visits: "passthrough" };

/** `columns` gives each column's transformer: a stem, or its whole configuration. */
export const mappingsOf = (table, columns, schema = "public") =>
  Object.entries(columns).map(([column, one]) => ({
    schema,
    table,
    column,
    transformer: { config: typeof one === "string" ? { [one === "null" ? "nullconfig" : `${one}Config`]: {} } : one },
  }));

export function apiJob({ dialect = "postgres", onNew, onRemoved, columns, options, job }: Record<string, never>) {
  const [driver, schema] = DRIVERS[dialect];
  const strategies = {
    ...(onNew && { newColumnAdditionStrategy: { [onNew]: {} } }),
    ...(onRemoved && { columnRemovalStrategy: { [onRemoved]: {} } }),
  };
  const source = { options: { [driver]: { connectionId: "live", ...strategies, ...options } } };
  return { name: "nightly", source, mappings: mappingsOf("buyers", { ...MAPPED, ...columns }, schema), ...job };
}

/** A workspace in which `base` is applied and `sql` is pending. The job is `text`, or else the API's JSON. */
export function workspace(sql, given = {}) {
  const { base = BUYERS, dialect, file = "job.json", text, settings, source } = given;
  return projectTexts({
    migrations: [base, sql].flat(),
    applied: [base].flat().length,
    dialect,
    source,
    pipeline: { tool: "neosync", job: file, ...settings },
    files: { [file]: text ?? JSON.stringify({ job: apiJob(given) }, null, 2) },
  });
}

export async function predicted(texts) {
  const analysis = await analyse(texts);
  const alarms = alarmsOf(analysis);
  return { analysis, alarms, prediction: analysis.predict(analysis.pipelines[0]) };
}

export const summary = (findings) =>
  findings.map(({ severity, code, column, table }) => `${severity} ${code} ${column ?? table ?? ""}`.trim()).join("; ");
