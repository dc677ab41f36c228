import assert from "node:assert/strict";
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { projectTexts } from "../support/analysis";
import { temporaryFolder, writeFiles } from "../support/cli";
import { folderOf, startClient, until } from "./client";
import { ORDERS, RETYPE, SECOND, servers, THIRD, WHALY } from "./project";

const BROKEN = { migrations: [ORDERS, "DROP TABLE nothing;"] };

describe("the protocol", () => {
  const { start, project } = servers();

  it("exits with 0 after a shutdown, which ends its answers, and with 1 without", async () => {
    const root = temporaryFolder(projectTexts(BROKEN));
    const [polite, abrupt] = await Promise.all([startClient(root), startClient(root)]);
    await polite.open(SECOND);
    await polite.request("shutdown");
    const refusal = await polite.at("textDocument/hover", SECOND, 0).catch((error) => error);
    await Promise.all([polite.notify("exit"), abrupt.notify("exit")]);
    assert.deepEqual([refusal?.code, await polite.exitCode, await abrupt.exitCode], [-32600, 0, 1]);
  });

  it("takes rootUri where there are no folders, and keeps its spelling", async () => {
    const root = join(temporaryFolder(), "café (c++) 100%");
    writeFiles(root, projectTexts(BROKEN));
    const client = await start(root, { initialize: { rootUri: pathToFileURL(root).href, workspaceFolders: [] } });
    await until(() => client.published.size > 0);
    assert.deepEqual([...client.published.keys()], [pathToFileURL(join(root, SECOND)).href]);
  });

  it("follows a file that is opened by its real path, in a folder that is a link", async () => {
    const [real, link] = [realpathSync(temporaryFolder(projectTexts(BROKEN))), join(temporaryFolder(), "link")];
    symlinkSync(real, link, "junction");
    const client = await start(real, { initialize: { workspaceFolders: [folderOf(link)] } });
    const throughLink = () => client.published.get(`${folderOf(link).uri}/${SECOND}`);
    await until(throughLink);
    assert.deepEqual(await client.open(SECOND, "DROP TABLE orders; CREATE TABLE orders ();").then(throughLink), []);
    assert.ok(!client.codes(SECOND).includes("unknown-table"));
  });

  it("takes a change that is the whole text, and answers the next request from it", async () => {
    const client = await project({ migrations: [ORDERS, ""] });
    await client.open(SECOND);
    const filler = Array.from({ length: 500 }, (_, at) => `CREATE TABLE t${at} (id int);\r\n`).join("");
    const textDocument = { uri: client.uriOf(SECOND), version: 2 };
    const text = `${filler}CREATE TABLE carts (size int);\r\n/* 😀 */ DROP TABLE carts;`;
    void client.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    const position = { line: 501, character: "/* 😀 */ DROP TABLE c".length };
    assert.deepEqual((await client.request("textDocument/definition", { textDocument, position }))?.range, {
      start: { line: 500, character: 13 },
      end: { line: 500, character: 18 },
    });
  });

  it("answers a request from the disk changes that were reported before it", async () => {
    const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
    const client = await project({ migrations: [ORDERS, ""] }, { capabilities });
    await client.open(SECOND);
    writeFiles(client.root, { [THIRD]: "DROP TABLE nothing;" });
    const uri = client.uriOf(THIRD);
    void client.notify("workspace/didChangeWatchedFiles", { changes: [{ uri, type: 1 }] });
    const [lens] = await client.request("textDocument/codeLens", { textDocument: { uri } });
    assert.equal(lens?.command.title, "Pending · will not run");
  });

  it("links a diagnostic to the dbt model that reads the column", async () => {
    const model = "dbt/models/revenue.sql";
    const client = await project({
      migrations: [ORDERS, RETYPE],
      pipeline: { ...WHALY, dbt: "dbt" },
      files: {
        "dbt/dbt_project.yml": "name: shop\n",
        "dbt/models/sources.yml": "sources:\n  - name: shop\n    tables:\n      - name: orders\n",
        [model]: "select\n  sum(amount_eur) from {{ source('shop', 'orders') }}",
      },
    });
    const [{ relatedInformation }] = await client.open(SECOND);
    assert.deepEqual(
      relatedInformation.map(({ location }) => [location.uri, location.range.start.line]),
      [[client.uriOf(model), 1]],
    );
  });
});
