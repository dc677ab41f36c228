import assert from "node:assert/strict";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { writeFiles } from "../support/cli";
import { eventually } from "./client";
import { ORDERS, RETYPE, SECOND, servers, WHALY } from "./project";

const LAZY = { capabilities: { textDocument: { codeAction: { resolveSupport: { properties: ["edit"] } } } } };
const VERSIONED = { capabilities: { workspace: { workspaceEdit: { documentChanges: true } } } };
const SLIPS = "CREATE INDEX ON orders (nite);";

const actionsOn = (client, { range }) =>
  client.request("textDocument/codeAction", {
    textDocument: { uri: client.uriOf(SECOND) },
    range,
    context: { diagnostics: [] },
  });

function saveNewFiles(client, { documentChanges }) {
  const created = documentChanges.filter(({ kind }) => kind === "create");
  for (const { uri, options } of created) {
    assert.ok(!options?.overwrite);
    const { edits } = documentChanges.find(({ textDocument }) => textDocument?.uri === uri);
    writeFiles(client.root, { [relative(client.root, fileURLToPath(uri))]: edits[0].newText });
  }
  return created.length;
}

const severitiesOf = (client) => client.diagnostics(SECOND).map(({ severity }) => severity);

describe("code actions", () => {
  const { project } = servers();

  it("edit the version of the document that they were made for", async () => {
    const client = await project({ migrations: [ORDERS, ""] }, VERSIONED);
    await client.open(SECOND);
    const [error] = await client.edit(SECOND, `-- 😀\r\n${SLIPS}`);
    const [action] = await actionsOn(client, error);
    const [{ textDocument, edits }] = action.edit.documentChanges;
    assert.deepEqual(textDocument, { uri: client.uriOf(SECOND), version: 2 });
    assert.equal(TextDocument.applyEdits(client.document(SECOND), edits), "-- 😀\r\nCREATE INDEX ON orders (note);");
    assert.deepEqual(
      await actionsOn(client, { range: { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } } }),
      [],
    );
  });

  it("are plain changes for a client that knows no versions", async () => {
    const client = await project({ migrations: [ORDERS, SLIPS] });
    const [error] = await client.open(SECOND);
    const [{ edit }] = await actionsOn(client, error);
    assert.deepEqual(Object.keys(edit), ["changes"]);
    const fixed = TextDocument.applyEdits(client.document(SECOND), edit.changes[client.uriOf(SECOND)]);
    assert.equal(fixed, "CREATE INDEX ON orders (note);");
  });

  it("put the preferred fix first, and its new script answers the warning", async () => {
    const client = await project({ migrations: [ORDERS, RETYPE], pipeline: WHALY }, LAZY);
    const [warning] = await client.open(SECOND);
    const [best, ...others] = await actionsOn(client, warning);
    assert.deepEqual([best.isPreferred, best.edit, best.diagnostics], [true, undefined, [warning]]);
    assert.ok(others.length > 0 && others.every(({ isPreferred }) => !isPreferred));
    assert.equal(saveNewFiles(client, (await client.request("codeAction/resolve", best)).edit), 1);
    await eventually(() => assert.deepEqual(severitiesOf(client), [3]));
  });

  it("fix all of a migration in one edit", async () => {
    const client = await project(
      { migrations: [ORDERS, `${RETYPE}ALTER TABLE orders RENAME note TO remark;`], pipeline: WHALY },
      LAZY,
    );
    const [warning] = await client.open(SECOND);
    const all = (await actionsOn(client, warning)).find(({ title }) => title.startsWith("Fix all"));
    saveNewFiles(client, (await client.request("codeAction/resolve", all)).edit);
    await eventually(() => assert.deepEqual(new Set(severitiesOf(client)), new Set([3])));
  });

  it("refuse a fix whose finding has gone", async () => {
    const client = await project({ migrations: [ORDERS, SLIPS] }, LAZY);
    const [action] = await actionsOn(client, (await client.open(SECOND))[0]);
    await client.edit(SECOND, "", 0, SLIPS.length);
    await assert.rejects(client.request("codeAction/resolve", action), /no longer applies/);
  });
});
