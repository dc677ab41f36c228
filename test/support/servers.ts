// Throwaway database servers on the loopback address.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import mysql from "mysql2/promise";
import pg from "pg";
import { program } from "./programs";

export type ServerKind = "postgres" | "mysql" | "mariadb";

const NOBODY = 65534;
/** Database servers refuse to run as root. */
export const unprivileged = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
const running = new Set<{ dispose(): Promise<void> }>();
const shared = new Map();

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** A new folder that a server may write to. */
export function serverFolder() {
  const folder = mkdtempSync(join(tmpdir(), "schema-drift-server-"));
  if (unprivileged.uid) chownSync(folder, NOBODY, NOBODY);
  return folder;
}

/** A session whose `query` takes a script and returns the last statement's rows. */
export async function connect(url: string) {
  if (url.startsWith("postgres")) {
    const client = new pg.Client({ connectionString: url }).on("error", () => {});
    await client.connect();
    return { query: async (sql) => [await client.query(sql)].flat().at(-1).rows, end: () => client.end() };
  }
  const client = await mysql.createConnection({ uri: url, multipleStatements: true, flags: ["-IGNORE_SPACE"] });
  client.on("error", () => {});
  return { query: async (sql) => (await client.query(sql))[0], end: () => client.end() };
}

export async function query(url: string, sql: string) {
  const session = await connect(url);
  try {
    return await session.query(sql);
  } finally {
    await session.end();
  }
}

function recipe(kind: ServerKind, folder, port) {
  const data = join(folder, "data");
  if (kind === "postgres") {
    const postgres = program("postgres");
    const settings = ["listen_addresses=127.0.0.1", "fsync=off", "wal_level=logical", "max_locks_per_transaction=1024"];
    return {
      url: `postgres://postgres@127.0.0.1:${port}/postgres`,
      initialize: [
        join(dirname(postgres), "initdb"),
        "-D",
        data,
        "-U",
        "postgres",
        "-A",
        "trust",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync",
      ],
      serve: [
        postgres,
        "-D",
        data,
        "-p",
        String(port),
        "-k",
        folder,
        ...settings.flatMap((setting) => ["-c", setting]),
      ],
    };
  }
  const server = program(kind === "mysql" ? "mysqld" : "mariadbd");
  const common = ["--no-defaults", `--datadir=${data}`];
  const network = [`--port=${port}`, "--bind-address=127.0.0.1", `--socket=${join(folder, "socket")}`];
  const quick = [
    "--skip-log-bin",
    "--innodb-flush-log-at-trx-commit=0",
    "--skip-innodb-doublewrite",
    "--performance-schema=OFF",
  ];
  return {
    url: `mysql://root@127.0.0.1:${port}/mysql`,
    initialize:
      kind === "mysql"
        ? [server, ...common, "--initialize-insecure"]
        : ["mariadb-install-db", ...common, "--auth-root-authentication-method=normal", "--skip-test-db"],
    serve: [
      server,
      ...common,
      ...network,
      ...quick,
      kind === "mysql" ? "--mysqlx=OFF" : "--character-set-server=utf8mb4",
    ],
  };
}

/** A server of one's own, to configure, stop and start again. `url` is its administrator's. */
export async function startServer(kind: ServerKind, extraArguments: string[] = []) {
  const [folder, port] = [serverFolder(), await freePort()];
  const { url, initialize, serve } = recipe(kind, folder, port);
  const options = { ...unprivileged, cwd: folder };
  execFileSync(initialize[0], initialize.slice(1), { ...options, stdio: "pipe" });
  let child;
  const killOnExit = () => child?.kill(kind === "postgres" ? "SIGQUIT" : "SIGKILL");
  const server = {
    url,
    port,
    folder,
    async start() {
      child = spawn(serve[0], [...serve.slice(1), ...extraArguments], { ...options, stdio: "ignore" });
      for (;;) {
        try {
          return void (await query(url, "SELECT 1"));
        } catch (error) {
          if (child.exitCode !== null) throw new Error(`${kind} did not start`, { cause: error });
          await sleep(100);
        }
      }
    },
    async stop() {
      if (child.exitCode !== null || child.signalCode !== null) return;
      child.kill(kind === "postgres" ? "SIGINT" : "SIGTERM");
      await once(child, "exit");
    },
    async dispose() {
      await server.stop();
      running.delete(server);
      process.off("exit", killOnExit);
      rmSync(folder, { recursive: true, force: true });
    },
  };
  running.add(server);
  process.on("exit", killOnExit);
  await server.start();
  return server;
}

/** The administrator's URL on a server that a whole run shares. POSTGRES_URL, MYSQL_URL or MARIADB_URL names one instead. */
export async function sharedServer(kind: ServerKind): Promise<string> {
  const named = process.env[`${kind.toUpperCase()}_URL`];
  if (named) return named;
  if (!shared.has(kind)) shared.set(kind, startServer(kind));
  return (await shared.get(kind)).url;
}

/** Calls `use` with the URL of an empty database on the shared server, and drops it afterwards. */
export async function withDatabase<T>(kind: ServerKind, use: (url: string) => Promise<T>): Promise<T> {
  const admin = await sharedServer(kind);
  const name = `test_${randomBytes(4).toString("hex")}`;
  await query(admin, `CREATE DATABASE ${name}`);
  try {
    return await use(Object.assign(new URL(admin), { pathname: name }).href);
  } finally {
    await query(admin, `DROP DATABASE ${name}${kind === "postgres" ? " WITH (FORCE)" : ""}`);
  }
}

export async function stopServers() {
  shared.clear();
  await Promise.all([...running].map((server) => server.dispose()));
}
