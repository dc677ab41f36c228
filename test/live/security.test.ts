import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { parseAddress } from "../../server/src/live/address";
import { readCatalog } from "../support/read-catalog";
import { readerFor } from "../../server/src/live/reader";
import { DEFAULT_LIMITS, withSession } from "../../server/src/live/session";
import { migrationId } from "../support/replay";
import { query, serverFolder, startServer, unprivileged, withDatabase } from "../support/servers";
import {
  assertEditIsAnalysed,
  configuration,
  liveFindings,
  migrationFiles,
  SERVERS,
  withParts,
  withWatcher,
} from "./support";

const PASSWORD = "pl/um?7%tree";
const BIN = "CREATE TABLE bin (id int PRIMARY KEY);";

/** Two authorities, and a certificate from the first for the loopback address but not for the name localhost. */
function makeCertificates() {
  const folder = serverFolder();
  const request = (name, ...rest) =>
    execFileSync(
      "openssl",
      [
        "req",
        "-x509",
        "-nodes",
        "-days",
        "2",
        "-newkey",
        "rsa:2048",
        "-subj",
        `/CN=${name}`,
        "-keyout",
        `${name}.key`,
        "-out",
        `${name}.pem`,
        ...rest,
      ],
      { cwd: folder, stdio: "pipe" },
    );
  request("authority");
  request("stranger");
  request("courier", "-CA", "authority.pem", "-CAkey", "authority.key", "-addext", "basicConstraints=CA:FALSE");
  request(
    "server",
    "-CA",
    "authority.pem",
    "-CAkey",
    "authority.key",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
    "-addext",
    "basicConstraints=CA:FALSE",
  );
  writeFileSync(
    join(folder, "hba"),
    "host all postgres 127.0.0.1/32 trust\nhostssl all courier 127.0.0.1/32 cert\nhostssl all all 127.0.0.1/32 scram-sha-256\nlocal all all trust\n",
  );
  for (const file of readdirSync(folder)) {
    chmodSync(join(folder, file), 0o600);
    if (unprivileged.uid) chownSync(join(folder, file), unprivileged.uid, unprivileged.gid);
  }
  return folder;
}

describe("TLS and passwords", () => {
  let folder;
  before(() => (folder = makeCertificates()));
  after(() => rmSync(folder, { recursive: true }));

  for (const dialect of SERVERS)
    describe(dialect, () => {
      let server, url, bare;
      const check = (environment, source = {}, options = {}, files = {}) =>
        liveFindings(
          { ...migrationFiles([BIN]), ...configuration({ dialect, ...source }), ...files },
          { after: migrationId(0), environment, ...options },
        );
      const passwordVariable = dialect === "postgres" ? "PGPASSWORD" : "MYSQL_PWD";

      before(async () => {
        const [certificate, key, authority] = ["server.pem", "server.key", "authority.pem"].map((name) =>
          join(folder, name),
        );
        server = await startServer(
          dialect,
          dialect === "postgres"
            ? [
                "--ssl=on",
                `--ssl_cert_file=${certificate}`,
                `--ssl_key_file=${key}`,
                `--ssl_ca_file=${authority}`,
                `--hba_file=${join(folder, "hba")}`,
              ]
            : [`--ssl-cert=${certificate}`, `--ssl-key=${key}`, `--ssl-ca=${authority}`],
        );
        await query(server.url, "CREATE DATABASE depot");
        const admin = withParts(server.url, { pathname: "depot" });
        await query(
          admin,
          BIN +
            (dialect === "postgres"
              ? `CREATE ROLE watcher LOGIN PASSWORD '${PASSWORD}'`
              : `CREATE USER watcher@localhost IDENTIFIED BY '${PASSWORD}' REQUIRE SSL; GRANT REFERENCES ON depot.* TO watcher@localhost`),
        );
        bare = withParts(admin, { username: "watcher" });
        url = withParts(bare, { password: encodeURIComponent(PASSWORD) });
      });
      after(() => server.dispose());

      for (const [host, options, refusal] of [
        ["127.0.0.1", ""],
        ["127.0.0.1", "sslmode=require"],
        ["127.0.0.1", "sslmode=verify-full&sslrootcert=authority.pem"],
        ["localhost", "sslmode=verify-ca&sslrootcert=authority.pem"],
        ["localhost", "sslmode=verify-full&sslrootcert=authority.pem", /does not match/],
        ["127.0.0.1", "sslmode=verify-full", /certificate.*sslrootcert/],
        ["127.0.0.1", "sslmode=require&sslrootcert=stranger.pem", /certificate/],
        ["127.0.0.1", "sslmode=verify-ca&sslrootcert=stranger.pem", /certificate/],
        ["127.0.0.1", "sslmode=verify-ca", /needs sslrootcert/],
        ["127.0.0.1", "sslmode=require&sslrootcert=absent.pem", /absent.pem cannot be read/],
        ["127.0.0.1", "sslmode=disable", /no encryption|Access denied/],
      ])
        it(`${refusal ? "refuses" : "accepts"} ${host} with ${options || "no option"}`, async () => {
          const reading = readCatalog(
            withParts(url, { hostname: host, search: options.replace("cert=", `cert=${folder}/`) }),
          );
          if (refusal) await assert.rejects(reading, refusal);
          else assert.equal((await reading).tables.size, 1);
        });

      it("logs in with a client certificate, and not without it", async () => {
        await query(
          server.url,
          dialect === "postgres"
            ? "CREATE ROLE courier LOGIN"
            : "CREATE USER courier@localhost REQUIRE X509; GRANT REFERENCES ON depot.* TO courier@localhost",
        );
        const courier = `${withParts(bare, { username: "courier" })}?sslmode=require`;
        await assert.rejects(readCatalog(courier), /client certificate|Access denied/);
        const { tables } = await readCatalog(`${courier}&sslcert=${folder}/courier.pem&sslkey=${folder}/courier.key`);
        assert.equal(tables.size, 1);
      });

      it("names the connection for a wrong password, and does not show it", () =>
        assert.rejects(check({ STAGING_URL: withParts(url, { password: "quince-42" }) }), ({ message }) => {
          assert.match(message, /connection staging.*(?:authentication failed|Access denied)/);
          return !message.includes("quince");
        }));

      it("sends the ambient password to a host that the user's variable names", async () =>
        assert.deepEqual(await check({ STAGING_URL: bare, [passwordVariable]: PASSWORD }), []));

      it("keeps it from a host that only the repository names, until the user names it too", async () => {
        const [source, ambient] = [{ connections: { staging: bare } }, { [passwordVariable]: PASSWORD }];
        await withVariables(ambient, () =>
          assert.rejects(check(ambient, source), /none of your passwords was sent.*--trust-host 127.0.0.1/),
        );
        await assert.rejects(check(ambient, source, { trustHost: ["127.0.0.1:1"] }), /none of your passwords/);
        assert.deepEqual(await check(ambient, source, { trustHost: ["127.0.0.1"] }), []);
        const named =
          dialect === "postgres"
            ? { PGHOST: "127.0.0.1", PGPORT: server.port }
            : { MYSQL_HOST: "127.0.0.1", MYSQL_TCP_PORT: server.port };
        assert.deepEqual(await check({ ...ambient, ...named }, source), []);
      });

      it("asks the editor for approval, then for a password, and keeps typing checked meanwhile", () => {
        const user = { approved: false, password: undefined, asked: 0 };
        const hooks = { isApproved: () => user.approved, storedPassword: async () => (user.asked++, user.password) };
        const files = { ...migrationFiles([BIN, ""]), ...configuration({ dialect, connections: { staging: bare } }) };
        return withWatcher(files, hooks, async ({ workspace, watcher, state, settled }) => {
          const login = { host: "127.0.0.1", port: server.port, user: "watcher" };
          assert.deepEqual([(await settled()).failure.needs, user.asked], [{ what: "approval", login }, 0]);
          Object.assign(user, { approved: true, password: "quince-42" });
          await watcher.checkNow();
          assert.deepEqual(state().failure.needs, { what: "password", login });
          assertEditIsAnalysed(workspace);
          user.password = PASSWORD;
          await watcher.checkNow();
          assert.equal(state().status, "ok");
        });
      });

      it("reads a certificate that the repository names only from the workspace", async () => {
        const naming = (path) => ({ connections: { staging: `${url}?sslmode=verify-full&sslrootcert=${path}` } });
        const authority = join(folder, "authority.pem");
        await assert.rejects(check({}, naming(authority)), /outside the workspace/);
        assert.deepEqual(await check({}, naming("ca.pem"), {}, { "ca.pem": readFileSync(authority, "utf8") }), []);
      });

      if (dialect !== "postgres") return;

      it("reads .pgpass only for a host that the user names", async () => {
        const file = join(folder, "pgpass");
        writeFileSync(file, `*:*:*:watcher:${PASSWORD}\n`, { mode: 0o600 });
        await withVariables({ PGPASSFILE: file, PGPASSWORD: undefined }, async () => {
          assert.deepEqual(await check({ STAGING_URL: bare }), []);
          await assert.rejects(check({}, { connections: { staging: bare } }), /none of your passwords/);
        });
      });

      it("opens a socket that only the repository names once it is approved", async () => {
        const source = { connections: { staging: `postgres://watcher@:${server.port}/depot?host=${server.folder}` } };
        await assert.rejects(check({}, source), /have not approved/);
        assert.deepEqual(await check({}, source, { trustHost: [server.folder] }), []);
      });

      it("does not let the repository lower PGSSLMODE", () =>
        assert.rejects(
          check({ PGSSLMODE: "verify-full" }, { connections: { staging: `${url}?sslmode=require` } }),
          /certificate/,
        ));

      it("starts with TLS at once where that is asked for", async () =>
        assert.equal((await readCatalog(`${url}?sslnegotiation=direct`)).tables.size, 1));

      it("insists on channel binding where it is required", async () => {
        await readCatalog(`${url}?channel_binding=require`);
        await assert.rejects(readCatalog(`${server.url}?channel_binding=require`), /does not offer channel binding/);
      });
    });

  it("does not go on without TLS where it is required", () =>
    withDatabase("postgres", (url) => assert.rejects(readCatalog(`${url}?sslmode=require`), /does not support SSL/)));
});

describe("what a connection may do", () => {
  for (const dialect of SERVERS)
    it(`cannot write on ${dialect}`, () =>
      withDatabase(dialect, async (url) => {
        await query(url, BIN);
        const address = parseAddress(url);
        const reader = await readerFor(address);
        await assert.rejects(
          withSession(address, DEFAULT_LIMITS, (session) => reader.select(session, "INSERT INTO bin VALUES (1)")),
          /read.only/i,
        );
      }));

  it("opens nothing and reads no variable in a workspace that is not trusted", async () => {
    let [connections, variables] = [0, 0];
    const listener = createServer((socket) => (connections++, socket.destroy())).listen(0, "127.0.0.1");
    await once(listener, "listening");
    const url = `postgres://127.0.0.1:${listener.address().port}/depot`;
    const environment = new Proxy({}, { get: (_, name) => (variables++, name === "STAGING_URL" ? url : undefined) });
    const files = {
      ...migrationFiles([BIN]),
      ...configuration({ connections: { staging: "${env:STAGING_URL}", other: url } }),
    };
    try {
      await withWatcher(files, { environment, trusted: false }, async ({ watcher, settings, state, settled }) => {
        await watcher.checkNow();
        assert.match((await watcher.test(state().link)).failure.message, /not trusted/);
        assert.deepEqual(
          [watcher.states().map(({ status }) => status), connections, variables],
          [["off", "off"], 0, 0],
        );
        watcher.sync({ ...settings, trusted: true });
        await settled();
        assert.ok(connections > 0 && variables > 0);
      });
    } finally {
      listener.close();
    }
  });
});

/** For what the drivers and `pgpass` would read from the process by themselves. */
async function withVariables(variables, use) {
  const set = (values) =>
    Object.entries(values).forEach(([name, value]) =>
      value === undefined ? delete process.env[name] : (process.env[name] = value),
    );
  const before = Object.fromEntries(Object.keys(variables).map((name) => [name, process.env[name]]));
  set(variables);
  try {
    return await use();
  } finally {
    set(before);
  }
}
