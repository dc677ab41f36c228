import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { stringify } from "yaml";
import { TOOLS } from "../../server/src/pipelines/registry";
import { PROJECT_ROOT, temporaryFolder } from "../support/cli";

export const ONE_PIPELINE = { copy: { tool: "whaly", warehouse: "bigquery", sync: "incremental" } };
const TYPES = ["text", "integer", "bigint", "numeric(12,2)", "boolean", "timestamptz", "jsonb", "varchar(80)"];
const MIGRATIONS_PER_TABLE = 5;

/** A copy, so that the benchmark may write to it. */
export function copyOf(folder: string) {
  const root = temporaryFolder();
  cpSync(folder, root, { recursive: true });
  return { name: basename(folder), root };
}

export const example = () => copyOf(join(PROJECT_ROOT, "example"));

function migrations(count: number) {
  const dice = fc.sample(fc.noBias(fc.nat()), { seed: 7, numRuns: count * 3 });
  const pick = (items) => items[dice.pop() % items.length];
  const tables = [];
  return Array.from({ length: count }, (_, n) => {
    if (n % MIGRATIONS_PER_TABLE === 0) {
      const parent = tables.length > 0 ? `\n  parent_id bigint REFERENCES ${pick(tables).name},` : "";
      const columns = TYPES.map((type, at) => `  field_${at} ${type},`).join("\n");
      tables.push({ name: `table_${tables.length}`, spare: ["field_1", "field_2"] });
      return `CREATE TABLE ${tables.at(-1).name} (\n  id bigserial PRIMARY KEY,${parent}\n${columns}\n  updated_at timestamptz NOT NULL DEFAULT now()\n);\n`;
    }
    const { name, spare } = pick(tables);
    const kind =
      spare.length === 0 ? "add" : pick(["add", "add", "index", "rename", "retype", "drop", "scratch", "update"]);
    if (kind === "scratch")
      return `CREATE TYPE kind_${n} AS ENUM ('a');\nCREATE TABLE scratch_${n} (id serial, kind kind_${n});\nDROP TABLE scratch_${n};\nDROP TYPE kind_${n};\n`;
    if (kind === "update") return `UPDATE ${name} SET updated_at = now() WHERE id < ${n};\n`;
    if (kind === "drop") return `ALTER TABLE ${name} DROP ${spare.pop()};\n`;
    if (kind === "retype") return `ALTER TABLE ${name} ALTER ${spare[0]} TYPE text;\n`;
    if (kind === "index") return `CREATE INDEX ON ${name} (updated_at, id);\n`;
    const old = kind === "rename" ? spare.pop() : undefined;
    spare.push(`added_${n}`);
    return old
      ? `ALTER TABLE ${name} RENAME ${old} TO added_${n};\n`
      : `ALTER TABLE ${name} ADD added_${n} ${pick(TYPES)};\n`;
  });
}

/** `count` PostgreSQL migrations that make a fifth as many tables, and then `newest`. */
export function generated(
  count: number,
  { pipelines = ONE_PIPELINE, newest = "ALTER TABLE table_0 ADD remark text;\n" } = {},
) {
  const texts = [...migrations(count - 1), newest];
  const mapping = {
    schema: "public",
    table: "table_0",
    column: "id",
    transformer: { config: { passthroughConfig: {} } },
  };
  const root = temporaryFolder({
    ...Object.fromEntries(texts.map((sql, n) => [`db/V${n + 1}__step.sql`, sql])),
    "job.json": JSON.stringify([mapping]),
    "schema-drift.yaml": stringify({ sources: { app: { migrations: "db", dialect: "postgres" } }, pipelines }),
  });
  return { name: `${count.toLocaleString("en")} generated`, root };
}

export const ALL_PIPELINES = Object.fromEntries(
  TOOLS.map(({ id, warehouses }) => [
    id,
    id === "neosync" ? { tool: id, job: "job.json" } : { tool: id, warehouse: warehouses?.supported[0] },
  ]),
);
