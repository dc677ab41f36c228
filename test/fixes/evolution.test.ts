import assert from "node:assert/strict";
import { answerByScript, evolutionScripts } from "../../server/src/findings/evolution-header";
import { fixesFor } from "../../server/src/fixes/remedies";
import { filesInMemory } from "../../server/src/text/files";
import { analyse, fixed, projectTexts, withEdits } from "../support/analysis";
import { afterFix, alarmsIn, PENDING, scriptsIn } from "./support";

const PARCELS = "CREATE TABLE parcels (id int PRIMARY KEY, weight numeric(8,2), label text, updated_at timestamptz);";
const RETYPE = "ALTER TABLE parcels ALTER weight TYPE text;";
const WHALY = { tool: "whaly", warehouse: "bigquery", sync: "incremental" };
const project = (pending, pipeline = WHALY, base = PARCELS) => projectTexts({ migrations: [base, pending], pipeline });

async function scriptFor(...definition) {
  const texts = await fixed(project(...definition));
  assert.equal(scriptsIn(texts).length, 1);
  return texts[scriptsIn(texts)[0]];
}

describe("evolution scripts", () => {
  it("name their change, and say when each step runs", async () => {
    const script = await scriptFor(RETYPE);
    assert.match(script, /^-- schema-drift: answers( [\da-f]{10})+\n-- Pipeline: +copy, on BigQuery\n/);
    assert.match(script, /Migration: migrations\/002_step\.sql, line 1\n-- Change: +ALTER weight TYPE text\n/);
    assert.match(script, /Run after the next sync[^]*SET `weight_STRING` = SAFE_CAST\(`weight` AS STRING\)/);
  });

  it("mark a BigQuery dataset that the pipeline does not name", async () => {
    assert.match(await scriptFor(RETYPE), /PLACEHOLDER: replace <dataset> [^]*UPDATE `<dataset>`\.`parcels`/);
    assert.doesNotMatch(await scriptFor(RETYPE, { ...WHALY, schema: "depot" }), /<dataset>/);
  });

  it("answer two statements whose alarms have the same words", async () => {
    const texts = projectTexts({
      migrations: [PARCELS, "DELETE FROM parcels;", "DELETE FROM parcels;"],
      applied: 1,
      pipeline: WHALY,
    });
    const [first, second] = await alarmsIn(texts);
    assert.equal(first.message, second.message);
    assert.deepEqual(await alarmsIn(await fixed(texts)), []);
  });

  it("are awaited by an alarm's steps, until it is accepted", async () => {
    const [{ steps }] = await alarmsIn(project(RETYPE));
    assert.match(steps[0].text, /^Fill parcels\.weight_STRING .*\(no script yet\)$/);
    const [accepted] = (await analyse(await afterFix(project(RETYPE), /with a comment/))).findings();
    assert.equal(accepted.steps, undefined);
  });

  it("turn the alarm into an info that names the steps", async () => {
    const texts = await fixed(project(RETYPE));
    const [{ severity, message, steps, fixes }] = (await analyse(texts)).findings();
    assert.equal(severity, "info");
    assert.ok(message.endsWith(`Still to do: run ${scriptsIn(texts)[0]} after the next sync.`), message);
    assert.match(steps[0].text, /^Fill parcels\.weight_STRING from weight/);
    assert.deepEqual(
      (fixes?.() ?? []).filter(({ preferred }) => preferred),
      [],
    );
  });

  for (const [name, sql, alarms] of [
    ["is respelt and moved", `-- Why.\n\nalter table PARCELS alter column weight set data type TEXT;`, 0],
    ["gains a neighbour", `ALTER TABLE parcels ADD fresh int;\n${RETYPE}`, 0],
    ["takes another type", "ALTER TABLE parcels ALTER weight TYPE bigint;", 1],
    ["is of another column", "ALTER TABLE parcels ALTER label TYPE int USING 0;", 1],
    ["becomes a drop", "ALTER TABLE parcels DROP weight;", 1],
  ])
    it(`${alarms ? "stop answering" : "go on answering"} when the change ${name}`, async () => {
      assert.equal((await alarmsIn({ ...(await fixed(project(RETYPE))), [PENDING]: sql })).length, alarms);
    });

  it("do not answer the same change in a later migration, or for another warehouse", async () => {
    const sql = "UPDATE parcels SET label = 'x';";
    const texts = await fixed(project(sql, { ...WHALY, cursor: "updated_at" }));
    const later = projectTexts({
      migrations: [PARCELS, sql, sql],
      applied: 2,
      pipeline: { ...WHALY, cursor: "updated_at" },
    });
    assert.equal((await alarmsIn(texts)).length, 0);
    assert.equal((await alarmsIn({ ...texts, ...later })).length, 1);
    assert.equal(
      (await alarmsIn({ ...texts, ...project(sql, { ...WHALY, cursor: "updated_at", warehouse: "snowflake" }) }))
        .length,
      1,
    );
  });

  it("still answer when moved, edited below the header and given CRLF", async () => {
    const script = `-- Reviewed.\n${await scriptFor(RETYPE)}SELECT 1;\n`.replaceAll("\n", "\r\n");
    assert.deepEqual(await alarmsIn({ ...project(RETYPE), "schema-evolution/done/mine.sql": script }), []);
  });

  it("never replace a file", async () => {
    const [name] = scriptsIn(await fixed(project(RETYPE)));
    const texts = await fixed({ ...project(RETYPE), [name]: "-- Mine." });
    assert.deepEqual([texts[name], scriptsIn(texts).length], ["-- Mine.", 2]);
  });

  it("get a safe file name, and keep a name's lines in comments", async () => {
    const table = '"../../É\nDROP TABLE x; --"';
    const texts = await fixed(project(`DROP TABLE ${table};`, WHALY, `CREATE TABLE ${table} (id int PRIMARY KEY);`));
    assert.match(scriptsIn(texts).join(), /^schema-evolution\/copy_e_drop_table_x_[\da-f]{10}\.sql$/);
    assert.doesNotMatch(texts[scriptsIn(texts)[0]], /^[^-\n]/m);
  });

  it("mark IBM's counter, with the query that finds it", async () => {
    const script = await scriptFor("ALTER TABLE parcels RENAME label TO tag;", { tool: "ibm-cdc", warehouse: "db2" });
    assert.match(
      script,
      /PLACEHOLDER: replace <n> .*\n-- +SELECT DISTINCT COLNAME FROM SYSCAT\.COLUMNS WHERE TABNAME = 'PARCELS' AND COLNAME LIKE 'LABEL_RENAMED_%';\n/,
    );
    assert.match(script, /SET "TAG" = "LABEL_RENAMED_<n>"[^]*END AS "LABEL",/);
  });

  it("write a step that is not SQL in exact words", async () => {
    const texts = await afterFix(project(RETYPE), /resync/i);
    assert.match(texts[scriptsIn(texts)[0]], /-- By hand:\n-- .*parcels/);
    assert.deepEqual(await alarmsIn(texts), []);
  });
});

describe("a script that must run first", () => {
  /** What the finding becomes once its script is written. */
  async function answered(step, observed, code = "pipeline-fails") {
    const analysis = await analyse(project("SELECT 1;"));
    const pipeline = { name: "copy", tool: "pg-logical", options: {} };
    const remedy = { kind: "evolve", title: "Prepare", steps: [{ when: "before the migration", step }] };
    const consequence = { code, severity: "error", message: "It stops.", table: "t", column: null, remedies: [remedy] };
    const context = { files: filesInMemory({}), evolutionFolder: "e", history: analysis.sources[0].history() };
    const [fix] = fixesFor(consequence, pipeline, context);
    const files = filesInMemory(withEdits({}, fix.edits()));
    const search = { pipeline, dialect: "postgres", scripts: evolutionScripts(files, "e"), observed };
    const again = fixesFor(consequence, pipeline, { ...context, files });
    return { ...answerByScript(consequence, consequence, search), preferred: fix.preferred, again };
  }

  const column = { name: "n", type: "bigint", nullable: true };
  const table = { name: "t", source: { name: "t" }, columns: [column] };
  const real = (name, ...columns) => [{ schema: "public", name, columns }];

  for (const [step, undone, done] of [
    [{ kind: "addColumn", table, column }, real("t"), real("T", { name: "N", type: "bigint" })],
    [
      { kind: "widenColumn", table, column },
      real("t", { name: "n", type: "integer" }),
      real("t", { name: "n", type: "int8" }),
    ],
    [{ kind: "dropNotNull", table, column }, real("t", { ...column, nullable: false }), real("t", column)],
    [{ kind: "renameColumn", table, from: "m", to: "n" }, real("t", { ...column, name: "m" }), real("t", column)],
    [{ kind: "renameTable", table, to: "u" }, real("t"), real("u")],
    [{ kind: "createTable", table, primaryKey: [] }, real("u"), real("t")],
  ])
    it(`counts for ${step.kind} only once a destination that can be read shows it`, async () => {
      const waiting = await answered(step, undone);
      assert.equal(waiting.severity, "error");
      assert.match(waiting.message, /must run first, and the destination does not show it yet/);
      assert.deepEqual(waiting.again, []);
      assert.equal((await answered(step, done)).severity, "info");
      assert.equal((await answered(step, undefined)).severity, "info");
    });

  it("never answers a leak", async () => {
    const { severity, preferred } = await answered({ kind: "manual", instruction: "Mask it." }, undefined, "data-leak");
    assert.deepEqual([severity, preferred], ["error", false]);
  });
});
