import assert from "node:assert/strict";
import { TOOLS } from "../../server/src/pipelines/registry";
import { filesInMemory } from "../../server/src/text/files";
import { replayTexts } from "../support/replay";

export const VAN =
  "CREATE TABLE van (id int PRIMARY KEY, plate varchar(12) NOT NULL, bay int, fee numeric(8,2), updated_at timestamp(6));";
export const SQLSERVER_VAN = VAN.replace("timestamp(6)", "datetime2");

const COMMON_KEYS = ["tool", "warehouse", "schema", "tables", "overrides", "version", "sync", "cursor", "since"];

export function inputFor(history, pipeline, { files = {}, observed, database } = {}) {
  const entries = Object.entries(pipeline);
  const settings = {
    name: "copy",
    ...Object.fromEntries(entries.filter(([key]) => COMMON_KEYS.includes(key))),
    options: Object.fromEntries(entries.filter(([key]) => !COMMON_KEYS.includes(key))),
  };
  const isIgnored = ({ name }) => name === "schema_migrations";
  return {
    settings,
    history,
    files: filesInMemory(files),
    configurationFile: "schema-drift.yaml",
    isIgnored,
    observed,
    database,
  };
}

export const toolOf = ({ tool }) => TOOLS.find(({ id }) => id === tool);

/** What `pending` does to the pipeline, once `applied` has been synced. Each is one migration or several. */
export async function predict(pipeline, pending, { applied = VAN, dialect = "postgres", ...more } = {}) {
  const texts = [applied, pending].flat();
  const history = await replayTexts(dialect, texts, { applied: [applied].flat().length, database: more.database });
  const refused = [...history.applied, ...history.pending].flatMap((step) => step.refused);
  assert.deepEqual(
    refused.map(({ refusal }) => refusal.message),
    [],
  );
  return toolOf(pipeline).predict(inputFor(history, pipeline, more));
}

export const alarmsOf = ({ consequences }) => consequences.filter(({ severity }) => severity !== "info");

const FILLINGS = { "values values": "filled", "values null": "frozen", "null values": "fresh", "null null": "empty" };

/** "van" gives a table's state, and "van.bay" a column's; "absent" when there is none. */
function stateOf(tables, path) {
  const [tableName, columnName] = path.split(".");
  const table = tables.find(({ name }) => name === tableName);
  if (columnName === undefined) return table ? table.state + (table.oldRows === "absent" ? ", empty" : "") : "absent";
  assert.ok(table, `${tableName} is not among ${tables.map(({ name }) => name)}`);
  const column = table.columns.find(({ name }) => name === columnName);
  return column ? FILLINGS[`${column.oldRows} ${column.newRows}`] : "absent";
}

/**
 * Declares one test for each row: the pending SQL, its alarms as "code table.column", the destination's states, and
 * then any of `applied`, `dialect`, `files`, `observed`, `with` (further settings) and `says` (the first message).
 */
export function cases(pipeline, rows, shared = {}) {
  for (const [pending, alarms, destination = {}, own = {}] of rows) {
    const { with: settings, says, ...more } = { ...shared, ...own };
    const context = [
      settings && JSON.stringify(settings),
      own.dialect,
      own.applied && `after ${[own.applied].flat().at(-1)?.replace(VAN, "…")}`,
    ];
    it([[pending].flat().join(" | "), ...context.filter(Boolean)].join(", "), async () => {
      const prediction = await predict({ ...pipeline, ...settings }, pending, more);
      const found = alarmsOf(prediction);
      const named = found.map(({ code, table, column }) =>
        `${code} ${[table, column].filter(Boolean).join(".")}`.trim(),
      );
      assert.deepEqual(named, [alarms].flat(), found.map(({ message }) => message).join("\n"));
      const stop = found.find(({ stops }) => stops)?.stops;
      assert.equal(prediction.run, stop ?? "continues");
      const tables = prediction.after();
      assert.deepEqual(
        Object.fromEntries(Object.keys(destination).map((path) => [path, stateOf(tables, path)])),
        destination,
      );
      if (says) assert.match((found[0] ?? prediction.consequences[0]).message, says);
    });
  }
}

export const QUIET = [];
