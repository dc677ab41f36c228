import assert from "node:assert/strict";
import { runGit, temporaryFolder } from "../support/cli";
import { projectTexts } from "../support/analysis";
import { eventually, until } from "./client";
import { ORDERS, RETYPE, SECOND, servers, THIRD, WHALY } from "./project";

const EXTENSION = { options: { extension: true } };

describe("what the views are sent", () => {
  const { start, project } = servers();
  const setting = {
    migrations: [ORDERS, "ALTER TABLE orders RENAME note TO remark;", RETYPE],
    applied: 2,
    pipeline: WHALY,
  };
  async function opened(more = {}) {
    const client = await project({ ...setting, ...more }, EXTENSION);
    await until(() => client.status()?.sources.length);
    return client;
  }

  it("the status says which rule decided what is pending", async () => {
    const { sources, alarms } = (await opened()).status();
    assert.equal(sources[0].rule, "1 pending migration: the files after 002_step.sql.");
    assert.deepEqual(alarms, { all: 1, drift: 0, pipelines: 1 });
  });

  it("migrations come pending first, then newest first, a page at a time, and a change opens its clause", async () => {
    const client = await opened();
    assert.deepEqual(await client.labels("migrations"), ["Pending | 1", "Applied | 2"]);
    const page = await client.request("schemaDrift/children", { tree: "migrations", keys: ["Applied"], limit: 1 });
    assert.deepEqual([page.rows.map(({ label }) => label), page.total], [["002_step"], 2]);
    const [change] = await client.rows("migrations", ["Pending", "003_step.sql"]);
    await client.open(THIRD);
    assert.deepEqual(
      [change.label, change.description, change.icon.id, client.textAt(THIRD, change.location.range)],
      ["Retype orders.amount_eur", "numeric → text", "warning", "ALTER amount_eur TYPE text"],
    );
    assert.deepEqual(await client.rows("migrations", ["Pending", "gone.sql"]), []);
  });

  it("a committed migration names its author and date", async () => {
    const root = temporaryFolder(projectTexts(setting));
    runGit(root, "init");
    runGit(root, "add", SECOND);
    runGit(root, "commit", "--message", "rename", "--date", "2030-01-02T12:00:00Z");
    const client = await start(root, EXTENSION);
    await eventually(async () =>
      assert.deepEqual(await client.labels("migrations", ["Applied"]), [
        "002_step | 2030-01-02 · Test",
        "001_step | 1 change",
      ]),
    );
  });

  it("a column is found by its former name, with one list for its whole life", async () => {
    const client = await opened();
    const search = { search: "note" };
    assert.deepEqual(await client.labels("tables", ["orders"], search), ["remark | text · was note"]);
    assert.deepEqual(await client.labels("tables", ["orders", "remark"], search), [
      "Rename note → remark | 002_step",
      "Add text | 001_step",
    ]);
  });

  it("a pipeline has its verdict, its findings with their fixes, and its destination", async () => {
    const client = await opened({ applied: 2, pipeline: { ...WHALY, since: "002_step.sql" } });
    assert.deepEqual(await client.labels("pipelines"), ["copy | continues · Whaly → BigQuery"]);
    const [finding] = await client.rows("pipelines", ["copy"]);
    const [fix] = await client.request("schemaDrift/fixes", { tree: "pipelines", keys: ["copy", finding.key] });
    assert.deepEqual([finding.label, finding.tags, fix.isPreferred], ["orders.amount_eur", ["fixable"], true]);
    const columns = await client.labels("pipelines", ["copy", "destination", "orders"]);
    assert.deepEqual(
      columns.filter((label) => !label.includes("| live")).map((label) => label.split(" · ")[0]),
      ["amount_eur | frozen", "amount_eur_STRING | empty for old rows"],
    );
  });

  it("the schema before and after a migration is DDL", async () => {
    const client = await opened();
    const [{ point }] = await client.request("schemaDrift/points", client.status().sources[0]);
    assert.match(await client.request("schemaDrift/schema", point), /amount_eur text/);
    assert.match(await client.request("schemaDrift/schema", { ...point, before: true }), /amount_eur numeric/);
  });

  it("the preview shows which rows are NULL in which column", async () => {
    const client = await opened();
    const { changes, pipelines } = await client.request("schemaDrift/preview", { uri: client.uriOf(THIRD) });
    const [{ before, after }] = pipelines[0].comparisons;
    const cells = ([{ columns }]) => columns.map(({ name, oldRows, newRows }) => `${name} ${oldRows} ${newRows}`);
    assert.equal(changes.length, 1);
    assert.deepEqual(cells(before), ["id values values", "amount_eur values values"]);
    assert.deepEqual(cells(after), ["id values values", "amount_eur values null", "amount_eur_STRING null values"]);
    assert.equal(await client.request("schemaDrift/preview", { uri: client.uriOf("schema-drift.yaml") }), null);
  });

  it("a folder whose dialect cannot be told is put to the user, and the answer is written down", async () => {
    const client = await start(temporaryFolder({ "migrations/001_a.sql": "CREATE TABLE a (id int);" }), EXTENSION);
    const { root, folders } = await until(() => client.status()?.undecided[0]);
    assert.deepEqual(folders, ["migrations"]);
    const { documentChanges } = await client.request("schemaDrift/setDialect", { root, dialect: "mysql" });
    await client.open("schema-drift.yaml", documentChanges[1].edits[0].newText);
    await until(() => client.status().sources.length === 1 && client.status().undecided.length === 0);
  });
});
