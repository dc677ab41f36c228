import fc from "fast-check";

const TYPES = {
  postgres: ["int", "bigint", "numeric(8,2)", "varchar(9)", "text", "date", "timestamptz", "boolean", "jsonb"],
  mysql: ["int", "bigint", "decimal(8,2)", "varchar(9)", "text", "date", "datetime", "boolean", "json"],
};
const NAMES = ["a", "b", "c", "email", "fresh"];
const COLUMNS = {
  id: "int PRIMARY KEY",
  a: "int",
  b: "varchar(9) NOT NULL",
  c: "decimal(8,2)",
  updated_at: "timestamp",
};
const definition = Object.entries(COLUMNS)
  .map((column) => column.join(" "))
  .join(", ");
const BASE = `CREATE TABLE parcels (${definition}); CREATE TABLE depots (${definition});`;

function statement(dialect) {
  const parts = fc.record({
    table: fc.constantFrom("parcels", "parcels", "depots", "crates"),
    name: fc.constantFrom(...NAMES),
    other: fc.constantFrom(...NAMES),
    type: fc.constantFrom(...TYPES[dialect]),
  });
  const either = (postgres, mysql) => (dialect === "postgres" ? postgres : mysql);
  return parts.chain(({ table, name, other, type }) =>
    fc.constantFrom(
      ...[
        `ADD ${name} ${type}`,
        `ADD ${name} ${type} NOT NULL`,
        `ADD ${name} int NOT NULL DEFAULT 7`,
        `DROP ${name}`,
        `RENAME COLUMN ${name} TO ${other}`,
        either(`ALTER ${name} TYPE ${type} USING NULL`, `MODIFY ${name} ${type}`),
        either(`ALTER ${name} DROP NOT NULL`, `MODIFY ${name} ${type} NOT NULL`),
        "RENAME TO crates",
      ].map((action) => `ALTER TABLE ${table} ${action};`),
      `UPDATE ${table} SET ${name} = NULL;`,
      `DELETE FROM ${table} WHERE id = 1;`,
      `TRUNCATE ${table};`,
      `DROP TABLE ${table};`,
      `CREATE TABLE ${table} (${definition});`,
    ),
  );
}

function job(dialect, strategy) {
  const schema = dialect === "postgres" ? "public" : "app";
  const transformers = { b: "generateStringConfig", c: "transformFloat64Config", a: "generateInt64Config" };
  const mappings = ["parcels", "depots"].flatMap((table) =>
    Object.keys(COLUMNS).map((column) => ({
      schema,
      table,
      column,
      transformer: { config: { [transformers[column] ?? "passthroughConfig"]: {} } },
    })),
  );
  const options = {
    newColumnAdditionStrategy: strategy ? { [strategy]: {} } : {},
    columnRemovalStrategy: { haltJob: {} },
  };
  return JSON.stringify({ job: { source: { options: { [dialect]: options } }, mappings } }, undefined, 2);
}

/** A pending migration of random statements, of which some are refused, and a pipeline of the tool. */
export function projects(tool, warehouses = tool.warehouses?.supported) {
  const dialects = Object.keys(TYPES).filter((dialect) => tool.dialects?.includes(dialect) ?? true);
  return fc.constantFrom(...dialects).chain((dialect) => {
    const settings =
      tool.id === "neosync"
        ? fc
            .constantFrom("haltJob", "passthrough", undefined)
            .map((strategy) => ({ pipeline: { job: "job.json" }, files: { "job.json": job(dialect, strategy) } }))
        : fc.record({ pipeline: fc.record({ warehouse: fc.constantFrom(...warehouses) }) });
    return fc
      .tuple(settings, fc.array(statement(dialect), { minLength: 1, maxLength: 6 }))
      .map(([{ pipeline, files }, statements]) => ({
        dialect,
        migrations: [BASE, statements.join("\n")],
        pipeline: { tool: tool.id, ...pipeline },
        files,
      }));
  });
}
