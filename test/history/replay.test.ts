import assert from "node:assert/strict";
import fc from "fast-check";
import { finalCatalog } from "../../server/src/history/history";
import { allTables } from "../../server/src/schema/catalog";
import { alarmsOf, analyse, projectTexts } from "../support/analysis";
import { migrationId } from "../support/replay";

const ORDERS = "CREATE TABLE orders (id int PRIMARY KEY, note text);";
const summary = (analysis) =>
  analysis.findings().map(({ severity, code, table }) => [severity, code, table].join(" ").trim());
const uncertainTables = (analysis) =>
  allTables(finalCatalog(analysis.sources[0].history()))
    .filter((table) => table.uncertain)
    .map(({ name }) => name);

/** An analysis of `texts` whose migrations can be edited as in an editor. */
async function editable(texts) {
  const current = { ...texts };
  const files = {
    read: (path) => current[path],
    list: (folder) =>
      Object.keys(current)
        .filter((path) => path.startsWith(`${folder}/`))
        .map((path) => path.slice(folder.length + 1)),
  };
  const isUnsaved = (file) => current[file] !== texts[file];
  const analysis = await analyse(texts, { files, isUnsaved });
  const edit = (index, text) => {
    current[`migrations/${migrationId(index)}`] = text;
    assert.ok(analysis.textChanged(`migrations/${migrationId(index)}`));
  };
  return { analysis, edit, afresh: () => analyse(current, { isUnsaved }) };
}

describe("replaying a history", () => {
  it("keeps the applied steps while a pending file is edited", async () => {
    const { analysis, edit } = await editable(projectTexts({ migrations: [ORDERS, "ALTER TABLE orders ADD a int;"] }));
    const before = analysis.sources[0].history();
    edit(1, "ALTER TABLE orders ADD a int;\nALTER TABLE orders ADD b int;");
    const after = analysis.sources[0].history();
    assert.equal(after.applied, before.applied);
    assert.equal(after.pending[0].changes[0], before.pending[0].changes[0], "the first statement ran again");
    assert.equal(after.pending[0].changes.length, 2);
  });

  it("shows what an edit to an applied file breaks in later ones", async () => {
    const { analysis, edit } = await editable(
      projectTexts({ migrations: [ORDERS, "CREATE INDEX ON orders (note);", ""], applied: 2 }),
    );
    assert.deepEqual(summary(analysis), []);
    edit(0, ORDERS.replace("note", "remark"));
    assert.deepEqual(
      alarmsOf(analysis).map(({ code, place }) => [code, place.file]),
      [["unknown-column", "migrations/002_step.sql"]],
    );
  });

  it("takes an applied statement that does not replay for a gap in what it knows", async () => {
    const migrations = [
      `${ORDERS} CREATE TABLE other (id int);`,
      "ALTER TABLE orders DROP made_by_hand; ALTER TABLE host ADD n int;",
      "ALTER TABLE orders DROP also_by_hand; DROP TABLE host;",
    ];
    const analysis = await analyse(projectTexts({ migrations, applied: 2 }));
    assert.deepEqual(alarmsOf(analysis), []);
    assert.deepEqual(uncertainTables(analysis), ["orders"]);
  });

  it("allows other unknown tables once an applied file has used one, but not a slip", async () => {
    const migrations = [
      ORDERS,
      "ALTER TABLE accounts ADD n int;",
      "ALTER TABLE invoices ADD n int; ALTER TABLE ordrs ADD n int;",
    ];
    assert.deepEqual(
      alarmsOf(await analyse(projectTexts({ migrations, applied: 2 }))).map(({ table }) => table),
      ["ordrs"],
    );
  });

  it("names a pasted character that makes a statement fail", async () => {
    const [{ message }] = alarmsOf(
      await analyse(projectTexts({ migrations: [ORDERS, "ALTER TABLE orders DROP\u00A0note;"] })),
    );
    assert.match(message, /non-breaking space/);
  });

  it("asks for a placeholder's value instead of calling it a syntax error", async () => {
    const analysis = await analyse(projectTexts({ migrations: [ORDERS, "ALTER TABLE orders ADD n ${whole};"] }));
    assert.deepEqual(summary(analysis), ["info uncertain orders"]);
    assert.match(analysis.findings()[0].message, /\$\{whole\} has no value/);
  });

  it("places a finding after a placeholder on the text as it is written", async () => {
    const pending = "ALTER TABLE ${long_schema_name}.orders DROP nte;";
    const analysis = await analyse(
      projectTexts({ migrations: [ORDERS, pending], source: { placeholders: { long_schema_name: "public" } } }),
    );
    const [{ place }] = alarmsOf(analysis);
    assert.equal(pending.slice(place.start, place.end), "DROP nte");
  });

  it("doubts only the tables that a migration in code alters", async () => {
    const analysis = await analyse({
      "schema-drift.yaml": "sources: { app: { migrations: db, runner: goose, dialect: postgres } }",
      "db/1_a.sql": `-- +goose Up\n${ORDERS}\nCREATE TABLE other (id int);\n`,
      "db/2_b.go":
        'tx.Exec("UPDATE other SET id = 1"); tx.Exec("ALTER TABLE orders ADD extra int"); tx.Exec(`CREATE TABLE made (id int)`)',
      "db/3_c.sql":
        "-- +goose Up\nALTER TABLE orders DROP extra;\nALTER TABLE made ADD n int;\nALTER TABLE other DROP nothing;\n",
    });
    assert.deepEqual(uncertainTables(analysis), ["orders"]);
    assert.deepEqual(
      alarmsOf(analysis).map(({ table }) => table),
      ["other"],
    );
  });

  it("reports a pending file that its runner cannot use", async () => {
    const migrations = [`-- +goose Up\n${ORDERS}`, "ALTER TABLE orders ADD a int;"];
    assert.deepEqual(summary(await analyse(projectTexts({ migrations, source: { runner: "goose" } }))), [
      "error invalid-migration",
    ]);
  });

  it("notes a breaking change where no pipeline is configured, but not on a new table", async () => {
    const pending = "ALTER TABLE orders DROP note; CREATE TABLE t (a int); ALTER TABLE t RENAME a TO b;";
    assert.deepEqual(summary(await analyse(projectTexts({ migrations: [ORDERS, pending] }))), [
      "info breaking-change orders",
    ]);
  });

  it("gives the findings of a fresh start after any sequence of edits", async () => {
    const statement = fc.constantFrom(
      ORDERS,
      "ALTER TABLE orders ADD a int DEFAULT 1;",
      "ALTER TABLE orders DROP a;",
      "ALTER TABLE orders RENAME note TO a;",
      "ALTER TABLE orders ALTER note TYPE int USING 1;",
      "ALTER TABLE orders RENAME TO sales;",
      "DROP TABLE orders;",
      "CREATE TABLE other (id int PRIMARY KEY, a int);",
      "ALTER TABLE other DROP a;",
      "UPDATE orders SET note = 'x';",
      "ALTER TABLE orders ADD (",
      "BEGIN;",
      "ROLLBACK;",
      "SET search_path = elsewhere;",
      "-- 💶",
    );
    const script = fc.array(statement, { maxLength: 4 }).map((statements) => statements.join("\n"));
    const shown = (analysis) =>
      analysis.findings().map(({ code, severity, message, place }) => ({ code, severity, message, place }));
    const pipelines = Object.fromEntries(
      ["whaly", "ibm-cdc", "dlt", "debezium"].map((tool) => [tool, { tool, warehouse: "bigquery" }]),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(3), script, fc.boolean()), { maxLength: 6 }), async (edits) => {
        const { analysis, edit, afresh } = await editable(
          projectTexts({ migrations: [ORDERS, "", "", ""], applied: 2, configuration: { pipelines } }),
        );
        analysis.findings();
        for (const [index, text, interrupted] of edits) {
          edit(index, text);
          if (analysis.advance(() => interrupted)) analysis.findings();
        }
        assert.deepEqual(shown(analysis), shown(await afresh()));
      }),
    );
  });
});
