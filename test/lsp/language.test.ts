import assert from "node:assert/strict";
import { FIRST, ORDERS, RETYPE, SECOND, servers, THIRD, WHALY } from "./project";

describe("help in a migration", () => {
  const { project } = servers();
  const RENAME = "ALTER TABLE orders RENAME note TO remark;";
  const USE = "CREATE INDEX ON orders (amount_eur, remark);";
  const setting = { migrations: [ORDERS, RENAME, USE + RETYPE], applied: 2, pipeline: WHALY };

  it("hover gives a column's type, its origin and its copies", async () => {
    const client = await project(setting);
    await client.open(THIRD);
    const { contents, range } = await client.at("textDocument/hover", THIRD, USE.indexOf("amount_eur") + 2);
    assert.equal(client.textAt(THIRD, range), "amount_eur");
    assert.match(contents.value, /`orders\.amount_eur`\*\* `numeric`/);
    assert.match(contents.value, /Created in \[`001_step`\]/);
    assert.match(
      contents.value,
      /`copy` to `orders\.amount_eur` \(frozen\), `orders\.amount_eur_STRING` \(empty for old rows\)/,
    );
    assert.equal(await client.at("textDocument/hover", THIRD, 2), null);
  });

  it("hover keeps a name from being read as Markdown", async () => {
    const sql = 'CREATE TABLE "``[x](command:y)" (id int);';
    const client = await project({ migrations: [sql] });
    await client.open(FIRST);
    const { contents } = await client.at("textDocument/hover", FIRST, 16);
    assert.ok(contents.value.startsWith("**``` ``[x](command:y) ```**"), contents.value);
  });

  it("definition goes to where the name was given", async () => {
    const client = await project(setting);
    for (const file of [FIRST, SECOND, THIRD]) await client.open(file);
    for (const [name, file] of Object.entries({ orders: FIRST, amount_eur: FIRST, remark: SECOND })) {
      const { uri, range } = await client.at("textDocument/definition", THIRD, USE.indexOf(name));
      assert.deepEqual([uri, client.textAt(file, range)], [client.uriOf(file), name]);
    }
  });

  it("completion offers the columns as they are at that point", async () => {
    const client = await project(setting);
    const typed = "ALTER TABLE orders DROP re";
    await client.open(THIRD, typed);
    const items = await client.at("textDocument/completion", THIRD, typed.length);
    assert.deepEqual(
      items.map(({ label }) => label),
      ["id", "amount_eur", "remark", "updated_at", "orders"],
    );
    assert.equal(client.textAt(THIRD, items[2].textEdit.range), "re");
  });

  it("a lens gives the verdict on a pending migration, and an applied one has none", async () => {
    const client = await project(setting);
    const lenses = async (file) =>
      (await client.request("textDocument/codeLens", { textDocument: { uri: client.uriOf(file) } })).map(
        ({ command }) => command.title,
      );
    await client.open(THIRD);
    assert.deepEqual([await lenses(SECOND), await lenses(THIRD)], [[], ["Pending · 1 warning for copy"]]);
    await client.edit(THIRD, "", USE.length, Infinity);
    assert.deepEqual(await lenses(THIRD), ["Pending · no warnings for 1 pipeline"]);
    await client.edit(THIRD, "DROP TABLE nothing;");
    assert.deepEqual(await lenses(THIRD), ["Pending · will not run"]);
  });

  it("the configuration completes and explains its keys", async () => {
    const client = await project(setting);
    const text = "pipelines:\n  copy:\n    tool: whaly\n    cur";
    await client.open("schema-drift.yaml", text);
    const items = await client.at("textDocument/completion", "schema-drift.yaml", text.length);
    assert.equal(items.find(({ label }) => label === "cursor").textEdit.newText, "cursor: ");
    assert.match((await client.at("textDocument/hover", "schema-drift.yaml", 3)).contents.value, /tools that copy/);
  });
});
