// A real publisher and subscriber judge what we predict for logical replication.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { stepSql } from "../../server/src/fixes/evolution/steps";
import { postgres } from "../../server/src/warehouses/postgres";
import { connect, startServer } from "../support/servers";
import { alarmsOf, predict } from "./support";

const SCHEMA = `
  CREATE TYPE mood AS ENUM ('ok');
  CREATE TABLE van (id int PRIMARY KEY, plate varchar(4) NOT NULL, bay int, fee numeric(4,1), m mood);
  CREATE TABLE beat (id int PRIMARY KEY);`;
const OLD_ROW = "INSERT INTO van VALUES (1, 'old', 1, 1.5, 'ok')";
const NEW_ROW = "INSERT INTO van VALUES (2, 'new', 2, 2.5, 'ok')";
const newRow = (values, table = "van") => `INSERT INTO ${table} VALUES (2, ${values})`;

/** The migration, the write that follows it, and a later write that the subscriber may be unable to take. */
const CHANGES = [
  { sql: "ALTER TABLE van ADD zone text", write: newRow("'new', 2, 2.5, 'ok', 'n'") },
  { sql: "ALTER TABLE van ADD zone text NOT NULL DEFAULT 'it''s'", write: NEW_ROW },
  { sql: "CREATE TYPE size AS ENUM ('s'); ALTER TABLE van ADD size size", write: newRow("'new', 2, 2.5, 'ok', 's'") },
  { sql: "ALTER TABLE van ADD twice int GENERATED ALWAYS AS (bay * 2) STORED", write: NEW_ROW },
  { sql: "ALTER TABLE van DROP bay", write: newRow("'new', 2.5, 'ok'") },
  { sql: "ALTER TABLE van DROP plate", write: newRow("2, 2.5, 'ok'") },
  { sql: "ALTER TABLE van RENAME bay TO slot", write: NEW_ROW },
  { sql: "ALTER TABLE van ALTER bay TYPE smallint", write: NEW_ROW },
  {
    sql: "ALTER TABLE van ALTER bay TYPE bigint",
    write: NEW_ROW,
    misfit: "UPDATE van SET bay = 3000000000 WHERE id = 2",
  },
  {
    sql: "ALTER TABLE van ALTER plate TYPE text",
    write: NEW_ROW,
    misfit: "UPDATE van SET plate = 'longer' WHERE id = 2",
  },
  { sql: "ALTER TABLE van ALTER bay TYPE text", write: NEW_ROW, misfit: "UPDATE van SET bay = 'b' WHERE id = 2" },
  { sql: "ALTER TABLE van ALTER fee TYPE numeric(6,3)", write: newRow("'new', 2, 2.125, 'ok'"), loses: "fee" },
  {
    sql: "ALTER TABLE van ALTER plate DROP NOT NULL",
    write: NEW_ROW,
    misfit: "UPDATE van SET plate = NULL WHERE id = 2",
  },
  { sql: "ALTER TABLE van ALTER bay SET NOT NULL", write: NEW_ROW },
  { sql: "ALTER TYPE mood ADD VALUE 'low'", write: NEW_ROW, misfit: "UPDATE van SET m = 'low' WHERE id = 2" },
  {
    sql: "ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)",
    write: `${NEW_ROW}; UPDATE van SET bay = 7`,
  },
  {
    sql: "ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (id, plate)",
    write: `${NEW_ROW}; UPDATE van SET bay = 7`,
  },
  { sql: "ALTER TABLE van REPLICA IDENTITY FULL", write: `${NEW_ROW}; UPDATE van SET bay = 7` },
  { sql: "CREATE TABLE depot (id int PRIMARY KEY, town text)", write: `${NEW_ROW}; ${newRow("'t'", "depot")}` },
  { sql: "ALTER TABLE van RENAME TO truck", write: NEW_ROW.replace("van", "truck") },
  {
    sql: "ALTER TABLE van RENAME bay TO slot; ALTER TABLE van ALTER slot TYPE bigint",
    write: newRow("'new', 3000000000, 2.5, 'ok'"),
  },
  {
    sql: "ALTER TABLE van RENAME TO truck; ALTER TABLE truck ADD zone int DEFAULT 1",
    write: NEW_ROW.replace("van", "truck"),
  },
  { sql: "DROP TABLE van", write: "SELECT 1" },
  { sql: "TRUNCATE van", write: NEW_ROW },
  {
    sql: "ALTER TABLE van ADD zone text",
    write: newRow("'new', 2, 2.5, 'ok', 'n'"),
    tables: "TABLE beat, van (id, plate, bay, fee, m)",
  },
  {
    sql: "DROP TABLE van; CREATE TABLE van (id int PRIMARY KEY)",
    write: "INSERT INTO van VALUES (2)",
    tables: "TABLE beat, van",
  },
];

let server;
let made = 0;

async function until(isDone, what) {
  for (let waited = 0; !(await isDone()); waited += 10) {
    assert.ok(waited < 60_000, `gave up waiting until ${what}`);
    await sleep(10);
  }
}

/** A subscription that has copied the old row. It disables itself on an error, which is how a stop is seen. */
async function subscribe(publication) {
  const name = `pair_${++made}`;
  const admin = await connect(server.url);
  for (const role of ["from", "to"]) await admin.query(`CREATE DATABASE ${name}_${role}`);
  await admin.end();
  const urlOf = (role) => Object.assign(new URL(server.url), { pathname: `${name}_${role}` }).href;
  const [publisher, subscriber] = [await connect(urlOf("from")), await connect(urlOf("to"))];
  await publisher.query(`${SCHEMA} ${publication} ${OLD_ROW}`);
  await publisher.query(`SELECT pg_create_logical_replication_slot('${name}', 'pgoutput')`);
  await subscriber.query(`${SCHEMA} ${OLD_ROW}`);
  await subscriber.query(`CREATE SUBSCRIPTION ${name} CONNECTION '${urlOf("from")}' PUBLICATION feed
    WITH (create_slot = false, copy_data = false, disable_on_error = true)`);
  const exists = async (from) => (await subscriber.query(`SELECT FROM ${from}`)).length > 0;
  let beats = 0;
  return {
    name,
    publisher,
    subscriber,
    /** Whether all that was written so far arrives. */
    async catchesUp() {
      await publisher.query(`INSERT INTO beat VALUES (${++beats})`);
      const hasArrived = () => exists(`beat WHERE id = ${beats}`);
      const hasStopped = () => exists(`pg_subscription WHERE subname = '${name}' AND NOT subenabled`);
      await until(async () => (await hasStopped()) || (await hasArrived()), "a row arrives or the subscription stops");
      await until(
        async () => !(await exists("pg_subscription_rel WHERE srsubstate NOT IN ('r', 's')")),
        "the tables are copied",
      );
      return hasArrived();
    },
    async end() {
      await subscriber.query(`DROP SUBSCRIPTION ${name}`);
      await Promise.all([publisher.end(), subscriber.end()]);
    },
  };
}

const rowsOf = (session, table) => session.query(`SELECT * FROM ${table} ORDER BY id`);

async function assertAsPredicted(subscriber, tables) {
  const names = await subscriber.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1");
  assert.deepEqual(
    tables.map(({ name }) => name).sort(),
    names.map(({ tablename }) => tablename),
  );
  const { state, oldRows, columns } = tables.find(({ name }) => name === "van");
  const rows = await rowsOf(subscriber, "van");
  const [old, added] = [1, 2].map((id) => rows.find((row) => row.id === id));
  const filling = (row, name) => ((row?.[name] ?? null) === null ? "null" : "values");
  assert.deepEqual([state, oldRows], [added ? "live" : "frozen", old ? "kept" : "absent"]);
  assert.deepEqual(
    columns.map(({ name, oldRows, newRows }) => [name, oldRows, newRows]),
    Object.keys(rows[0]).map((name) => [name, filling(old, name), filling(added, name)]),
  );
}

/** Runs the best remedies, lets the subscription go on, and compares the two databases. */
async function assertResumes(pair, alarms) {
  const { name, publisher, subscriber } = pair;
  const run = async (when) => {
    for (const { step } of alarms.flatMap(({ remedies }) => remedies[0].steps).filter((each) => each.when === when))
      for (const sql of stepSql({ warehouse: postgres }, step).statements) {
        if (sql.includes("REFRESH")) assert.ok(await resumes());
        await subscriber.query(sql);
      }
  };
  const resumes = () => subscriber.query(`ALTER SUBSCRIPTION ${name} ENABLE`).then(() => pair.catchesUp());
  await run("before the migration");
  await run("after the next sync");
  assert.ok(await resumes(), "the subscription stopped again");
  for (const { tablename } of await publisher.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
    const [wanted, copied] = [await rowsOf(publisher, tablename), await rowsOf(subscriber, tablename)];
    const shared = copied.map((row) => Object.fromEntries(Object.keys(wanted[0]).map((key) => [key, row[key]])));
    assert.deepEqual(shared, wanted);
  }
}

describe("logical replication, on a real server", () => {
  before(async () => {
    server = await startServer("postgres", ["-c", "wal_retrieve_retry_interval=20ms", "-c", "wal_writer_delay=10ms"]);
  });
  after(() => server.dispose());

  for (const { sql, write, misfit, loses, tables = "ALL TABLES" } of CHANGES)
    it(`${sql}, for ${tables}`, async () => {
      const publication = `CREATE PUBLICATION feed FOR ${tables};`;
      const pair = await subscribe(publication);
      try {
        const prediction = await predict({ tool: "pg-logical", subscription: pair.name }, sql, {
          applied: SCHEMA + publication,
        });
        const [alarm] = alarmsOf(prediction);
        await pair.publisher.query(sql);
        await pair.publisher.query(write);
        assert.equal(prediction.run, (await pair.catchesUp()) ? "continues" : "fails");
        assert.equal(alarm?.code === "fails-on-value", misfit !== undefined);
        assert.equal(alarm?.code === "values-lost", loses !== undefined);
        // A stop holds up every table, and we show only the one that causes it as frozen.
        if (!alarm?.stops || alarm.table === "van") await assertAsPredicted(pair.subscriber, prediction.after());
        if (loses)
          assert.notEqual(
            (await rowsOf(pair.subscriber, "van"))[1][loses],
            (await rowsOf(pair.publisher, "van"))[1][loses],
          );
        if (misfit) {
          await pair.publisher.query(misfit);
          assert.equal(await pair.catchesUp(), false);
        }
        if (misfit || alarm?.stops) await assertResumes(pair, alarmsOf(prediction));
      } finally {
        await pair.end();
      }
    });
});
