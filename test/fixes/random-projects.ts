import fc from "fast-check";

const TYPES = {
  postgres: ["int", "bigint", "numeric(8,2)", "varchar(9)", "text", "date", "timestamptz", "boolean", "jsonb"],
  mysql: ["int", "bigint", "decimal(8,2)", "varchar(9)", "text", "date", "datetime", "boolean", "json"],
  sqlserver: ["int", "bigint", "decimal(8,2)", "nvarchar(9)", "nvarchar(max)", "date", "datetime2", "bit"],
};
const NAMES = ["a", "b", "c", "email", "fresh"];
const COLUMNS = { id: "int PRIMARY KEY", a: "int", b: "varchar(9) NOT NULL", c: "decimal(8,2)", updated_at: "" };

function creation(dialect, table) {
  const columns = { ...COLUMNS, updated_at: dialect === "postgres" ? "timestamp" : "datetime" };
  return `CREATE TABLE ${table} (${Object.entries(columns)
    .map((column) => column.join(" "))
    .join(", ")});`;
}

function statementsAbout(dialect, { table, name, other, type }) {
  const alter = (action) => `ALTER TABLE ${table} ${action};`;
  const renames = [alter(`RENAME COLUMN ${name} TO ${other}`), alter("RENAME TO crates")];
  const own = {
    postgres: [...renames, alter(`ALTER ${name} TYPE ${type} USING NULL`), alter(`ALTER ${name} DROP NOT NULL`)],
    mysql: [...renames, alter(`MODIFY ${name} ${type}`), alter(`CHANGE ${name} ${other} ${type} NOT NULL`)],
    sqlserver: [
      `EXEC sp_rename '${table}.${name}', '${other}', 'COLUMN';`,
      `EXEC sp_rename '${table}', 'crates';`,
      alter(`ALTER COLUMN ${name} ${type}`),
      alter(`ALTER COLUMN ${name} ${type} NOT NULL`),
    ],
  };
  return [
    alter(`ADD ${name} ${type}`),
    alter(`ADD ${name} ${type} NOT NULL`),
    alter(`ADD ${name} int NOT NULL DEFAULT 7`),
    alter(`DROP COLUMN ${name}`),
    ...own[dialect],
    `UPDATE ${table} SET ${name} = NULL;`,
    `DELETE FROM ${table} WHERE id = 1;`,
    `TRUNCATE TABLE ${table};`,
    `DROP TABLE ${table};`,
    creation(dialect, table),
  ];
}

function statement(dialect) {
  const parts = fc.record({
    table: fc.constantFrom("parcels", "parcels", "depots", "crates"),
    name: fc.constantFrom(...NAMES),
    other: fc.constantFrom(...NAMES),
    type: fc.constantFrom(...TYPES[dialect]),
  });
  return parts.chain((chosen) => fc.constantFrom(...statementsAbout(dialect, chosen)));
}

function job(dialect, strategy) {
  const [driver, schema] = { postgres: ["postgres", "public"], mysql: ["mysql", "app"], sqlserver: ["mssql", "dbo"] }[
    dialect
  ];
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
  return JSON.stringify({ job: { source: { options: { [driver]: options } }, mappings } }, undefined, 2);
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
        migrations: [
          creation(dialect, "parcels") + creation(dialect, "depots"),
          statements.join(dialect === "sqlserver" ? "\nGO\n" : "\n"),
        ],
        pipeline: { tool: tool.id, ...pipeline },
        files,
      }));
  });
}

/** For a property that is checked once for each tool. */
export const sharedRuns = () => ({ numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) });
