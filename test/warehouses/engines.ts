// The warehouses that run here, each as an empty database.
import { DuckDBInstance } from "@duckdb/node-api";
import { Session } from "chdb";
import { findWarehouse } from "../../server/src/warehouses/registry";
import { connect, withDatabase } from "../support/servers";

const onServer = (kind) => (use) =>
  withDatabase(kind, async (url) => {
    const session = await connect(url);
    try {
      return await use({ run: session.query, rows: session.query });
    } finally {
      await session.end();
    }
  });

async function onDuckdb(use) {
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  try {
    const rows = async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJson();
    return await use({ run: (sql) => connection.run(sql), rows });
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

async function onClickhouse(use) {
  const session = new Session();
  try {
    const rows = async (sql) => JSON.parse(session.query(sql, "JSON")).data;
    return await use({ run: async (sql) => session.query(sql), rows });
  } finally {
    session.cleanup();
  }
}

function engine(title, id, open) {
  const warehouse = findWarehouse(id);
  const { quote, literal, statements } = warehouse;
  const tools = ({ run, rows }) => ({
    run,
    rows,
    /** Creates a destination table, and inserts rows of text values. */
    async load({ name, columns }, values) {
      const refs = columns.map((column) => ({
        ...column,
        sql: quote(column.name),
        shape: warehouse.shapeOf(column.type),
      }));
      await run(statements.createTable({ schema: null, name, sql: quote(name) }, refs, []));
      const tuples = values.map(
        (row) => `(${row.map((value) => (value === null ? "NULL" : literal(value))).join(", ")})`,
      );
      if (tuples.length > 0) await run(`INSERT INTO ${quote(name)} VALUES ${tuples.join(", ")}`);
    },
    /** The text of each value, in the order of the first column. */
    async read(table, names) {
      const text = (name) =>
        `CAST(${quote(name)} AS ${{ mysql: "CHAR", clickhouse: "Nullable(String)" }[id] ?? "text"})`;
      const list = names.map((name, at) => `${text(name)} AS v${at}`).join(", ");
      return (await rows(`SELECT ${list} FROM ${quote(table)} ORDER BY ${quote(names[0])}`)).map(Object.values);
    },
  });
  return { title, warehouse, open: (use) => open((database) => use(tools(database))) };
}

export const ENGINES = [
  engine("PostgreSQL", "postgres", onServer("postgres")),
  engine("MySQL", "mysql", onServer("mysql")),
  engine("MariaDB", "mysql", onServer("mariadb")),
  engine("DuckDB", "duckdb", onDuckdb),
  engine("ClickHouse", "clickhouse", onClickhouse),
];
