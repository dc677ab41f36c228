import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { projectTexts } from "../support/analysis";
import { temporaryFolder, writeFiles } from "../support/cli";
import { query, withDatabase } from "../support/servers";
import { eventually, folderOf, startClient, until } from "./client";
import { FIRST, ORDERS, RETYPE, SECOND, servers, WHALY } from "./project";

const withStaging = (staging) => ({ migrations: [ORDERS, ""], source: { connections: { staging } } });
const refOf = (root) => ({ root: folderOf(root).uri, source: "app", connection: "staging" });

async function switchOn(client, root) {
  await client.open(FIRST);
  const { key } = await client.request("schemaDrift/testConnection", refOf(root));
  await choose(client, root, key);
  return key;
}

const choose = (client, root, key) =>
  client.notify("schemaDrift/connections", {
    switchedOn: [{ root: folderOf(root).uri, key }],
    own: [],
    approved: [],
    pollSeconds: 1,
  });

/** Calls `use` with the URL of a server that accepts and never answers, and the sockets that have reached it. */
async function withSilentServer(use) {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    await use(`postgres://reader@127.0.0.1:${server.address().port}/shop`, sockets);
  } finally {
    for (const socket of sockets) socket.destroy();
    server.close();
  }
}

describe("live databases in the editor", () => {
  const { start, project } = servers();

  it("a change by hand is a diagnostic until it is undone, in any client that names the connection", () =>
    withDatabase("postgres", async (url) => {
      await query(url, `${ORDERS} ALTER TABLE orders ADD hotfix int`);
      const client = await project(withStaging("${env:STAGING}"), {
        env: { STAGING: url },
        options: { connections: ["staging"] },
      });
      await until(() => /hotfix/.test(client.diagnostics(FIRST)[0]?.message));
      await query(url, "ALTER TABLE orders DROP hotfix");
      await client.notify("schemaDrift/refresh");
      await client.codesBecome(FIRST);
    }));

  it("the Drift view names the last migration that the database has applied", () =>
    withDatabase("postgres", async (url) => {
      await query(url, `${ORDERS} CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL)`);
      await query(url, "INSERT INTO schema_migrations VALUES (1, false)");
      const root = temporaryFolder({
        "migrations/1_orders.up.sql": ORDERS,
        "migrations/2_retype.up.sql": RETYPE,
        "schema-drift.yaml": `sources:\n  app:\n    migrations: migrations\n    runner: golang-migrate\n    connections:\n      staging: ${url}\n`,
      });
      const client = await start(root, { options: { connections: ["staging"] } });
      await eventually(async () => {
        const [{ key, description }] = await client.rows("drift");
        assert.match(description, /^no drift · checked /);
        assert.deepEqual(await client.labels("drift", [key]), ["1_orders | last applied"]);
      });
    }));

  it("a change made while the editor was closed joins the history", () =>
    withDatabase("postgres", async (url) => {
      await query(url, ORDERS);
      const root = temporaryFolder(projectTexts(withStaging(url)));
      const settings = { options: { extension: true, storage: temporaryFolder() } };
      const first = await startClient(root, settings);
      const key = await switchOn(first, root);
      await until(async () =>
        (await first.request("schemaDrift/points", refOf(root))).some(({ label }) => label === "staging"),
      ).finally(first.stop);
      await query(url, "ALTER TABLE orders RENAME note TO remark");
      const second = await start(root, settings);
      await choose(second, root, key);
      await eventually(async () =>
        assert.deepEqual(
          (await second.rows("migrations", ["seen"])).map(({ label }) => label),
          ["Renamed column orders.note to remark"],
        ),
      );
    }));

  it("a source with no migrations has the changes seen as its history", () =>
    withDatabase("postgres", async (url) => {
      const root = temporaryFolder({ "schema-drift.yaml": `sources: { app: { connections: { staging: "${url}" } } }` });
      const client = await start(root, { options: { connections: ["staging"] } });
      await eventually(async () => assert.match((await client.labels("drift"))[0], /^staging \| watched/));
      await query(url, ORDERS);
      await client.notify("schemaDrift/refresh");
      await eventually(async () => assert.match((await client.labels("tables", ["seen"]))[0], /table orders/));
    }));

  it("a database is compared with a migration by meaning, not by the server's spelling", () =>
    withDatabase("postgres", async (url) => {
      const sql = "CREATE TABLE tags (name varchar(9) DEFAULT 'new', size int CHECK (size IN (1, 2)));";
      await query(url, `${sql} ALTER TABLE tags ADD hotfix int`);
      const client = await project(
        { ...withStaging(url), migrations: [sql, ""] },
        { options: { connections: ["staging"] } },
      );
      await until(() => client.diagnostics(FIRST).length > 0);
      const schema = (connection) =>
        client.request("schemaDrift/schema", { ...refOf(client.root), connection, migration: "001_step.sql" });
      const [replayed, live] = [await schema(undefined), await schema("staging")];
      assert.deepEqual(
        live.split("\n").filter((line) => !replayed.includes(line)),
        ["  hotfix integer,"],
      );
    }));

  it("a connection goes off when the repository points it elsewhere", () =>
    withDatabase("postgres", async (url) => {
      await query(url, ORDERS);
      const client = await project(withStaging(url));
      await switchOn(client, client.root);
      await eventually(async () => assert.match((await client.labels("drift"))[0], /^staging \| no drift/));
      writeFiles(client.root, projectTexts(withStaging(`${url}_other`)));
      await eventually(async () => assert.deepEqual(await client.labels("drift"), ["staging | off"]));
    }));

  it("one that cannot be read says so, and never passes for no drift", async () => {
    const client = await project(withStaging("${env:SCHEMA_DRIFT_UNSET}"), { options: { extension: true } });
    await switchOn(client, client.root);
    await until(() => client.status()?.unreachable.includes("staging"));
    assert.match((await client.labels("drift"))[0], /cannot be read/);
    assert.match(client.diagnostics("schema-drift.yaml")[0].message, /drift is unknown.*SCHEMA_DRIFT_UNSET/);
  });

  it("typing is answered while a server hangs", () =>
    withSilentServer(async (url, sockets) => {
      const client = await project({ ...withStaging(url), pipeline: WHALY }, { options: { connections: ["staging"] } });
      await until(() => sockets.length > 0);
      assert.equal((await client.open(SECOND, RETYPE))[0].code, "column-split");
      assert.deepEqual(await client.labels("drift"), ["staging | connecting"]);
    }));

  for (const [name, options] of Object.entries({
    "by default": {},
    "in a workspace that is not trusted": { trusted: false, connections: ["staging"] },
  }))
    it(`none is opened ${name}`, () =>
      withSilentServer(async (url, sockets) => {
        const client = await project(withStaging(url), { options });
        await client.open(FIRST);
        if (options.trusted === false) await switchOn(client, client.root);
        await client.edit(FIRST, " ");
        assert.deepEqual([await client.labels("drift"), sockets.length], [["staging | off"], 0]);
      }));
});
