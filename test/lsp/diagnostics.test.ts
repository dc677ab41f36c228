import fc from "fast-check";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { analyse, projectTexts } from "../support/analysis";
import { temporaryFolder } from "../support/cli";
import { folderOf, until } from "./client";
import { FIRST, ORDERS, RETYPE, SECOND, servers, THIRD, WHALY } from "./project";

const PUBLISH = "textDocument/publishDiagnostics";
const publishedUris = (client) =>
  client.received.filter(({ method }) => method === PUBLISH).map(({ params }) => params.uri);

describe("diagnostics", () => {
  const { start, project } = servers();

  it("warn on the clause as it is typed, link to the code's page, and clear", async () => {
    const client = await project({ migrations: [ORDERS, ""], pipeline: WHALY });
    assert.deepEqual(await client.open(SECOND), []);
    const [warning, ...others] = await client.edit(SECOND, RETYPE);
    assert.deepEqual([warning.code, warning.severity, others], ["column-split", 2, []]);
    assert.match(warning.message, /amount_eur_STRING/);
    assert.equal(client.textAt(SECOND, warning.range), "ALTER amount_eur TYPE text");
    const page = new URL(warning.codeDescription.href);
    assert.equal(page.hash, "#column-split");
    assert.match(readFileSync(fileURLToPath(page), "utf8"), /^#+ `?column-split`?$/m);
    assert.deepEqual(await client.edit(SECOND, "", 0, RETYPE.length), []);
  });

  it("follow unsaved text into later files, the edited file first, and return to the saved text on closing", async () => {
    const client = await project({
      migrations: [ORDERS, "ALTER TABLE orders ADD paid int;", "CREATE INDEX ON orders (paid);", "DROP TABLE nothing;"],
    });
    await client.open(SECOND);
    await client.codesBecome("migrations/004_step.sql", "unknown-table");
    client.received.length = 0;
    await client.edit(SECOND, "", 0, 99);
    await client.codesBecome(THIRD, "unknown-column");
    await client.close(SECOND);
    await client.codesBecome(THIRD);
    assert.deepEqual(publishedUris(client), [SECOND, THIRD, THIRD].map(client.uriOf));
  });

  for (const [name, lead] of Object.entries({
    "accents and emoji": "/* déjà 😀😀 */ SELECT 'é😀'; ",
    "CRLF line ends": "-- one\r\n\r\nSELECT 1;\r\n",
    "a byte-order mark": "\uFEFF",
  }))
    it(`are in the right place after ${name}`, async () => {
      const client = await project({ migrations: [ORDERS, ""] });
      const [error] = await client.open(SECOND, `${lead}ALTER TABLE orders /* ü😀 */ DROP nite;`);
      assert.equal(client.textAt(SECOND, error.range), "DROP nite");
    });

  it("put a broken configuration at its line, and keep the rest working", async () => {
    const client = await project({ migrations: [ORDERS, "DROP TABLE nothing;"] });
    await client.open("schema-drift.yaml");
    const [error] = await client.edit("schema-drift.yaml", "pipelines:\n  copy:\n    tool: whaley\n");
    assert.equal(client.textAt("schema-drift.yaml", error.range), "whaley");
    assert.deepEqual(client.codes(SECOND), ["unknown-table"]);
  });

  it("are never sent in a workspace with no migrations", async () => {
    const client = await start(temporaryFolder({ "reports/total.sql": "SELECT FROM WHERE;" }));
    void client.open("reports/total.sql");
    assert.deepEqual(await client.at("textDocument/completion", "reports/total.sql", 7), []);
    assert.deepEqual(
      await client.request("textDocument/codeLens", { textDocument: { uri: client.uriOf("reports/total.sql") } }),
      [],
    );
    assert.deepEqual(client.received, []);
  });

  it("cover each folder of a workspace, as folders come and go", async () => {
    const [one, two] = ["a", "b"].map((name) =>
      temporaryFolder(projectTexts({ migrations: [ORDERS, `DROP TABLE ${name};`] })),
    );
    const client = await start(one, { capabilities: { workspace: { workspaceFolders: true } } });
    const change = (added, removed) =>
      client.notify("workspace/didChangeWorkspaceFolders", { event: { added, removed } });
    const inTwo = () => client.published.get(`${folderOf(two).uri}/${SECOND}`);
    await client.codesBecome(SECOND, "unknown-table");
    await change([folderOf(two)], []);
    assert.match((await until(inTwo))[0].message, /Table b /);
    await change([], [folderOf(one)]);
    await client.codesBecome(SECOND);
    assert.equal(inTwo().length, 1);
  });

  it("let hover through while an edit to the oldest file is replayed", async () => {
    const later = Array.from({ length: 996 }, (_, at) =>
      `CREATE TABLE t${at} (id int PRIMARY KEY);`.concat(
        ...Array.from({ length: 10 }, (_, column) => `ALTER TABLE t${at} ADD c${column} int;`),
      ),
    );
    const client = await project({ migrations: [ORDERS, ...later, "CREATE INDEX ON orders (note);"], applied: 997 });
    await client.open(FIRST);
    const [last, note] = ["migrations/998_step.sql", ORDERS.indexOf("note")];
    // A busy machine may hold the request back until the replay is over, so there are a few tries.
    let overtook = false;
    for (let tries = 0; tries < 5 && !overtook; tries++) {
      void client.edit(FIRST, "memo", note, note + 4);
      const hover = await client.at("textDocument/hover", FIRST, ORDERS.indexOf("amount_eur"));
      assert.match(hover.contents.value, /orders\.amount_eur/);
      overtook = client.codes(last).length === 0;
      await client.codesBecome(last, "unknown-column");
      await client.edit(FIRST, "note", note, note + 4);
      await client.codesBecome(last);
    }
    assert.ok(overtook);
  });
});

describe("diagnostics equal those of a fresh start", () => {
  const { project } = servers();
  const setting = { migrations: [ORDERS, "", "CREATE INDEX ON orders (note);\n"], pipeline: WHALY };
  const FRAGMENTS = [
    RETYPE,
    "ALTER TABLE orders DROP note;",
    "ALTER TABLE orders RENAME note TO é;",
    "DROP TABLE orders;",
    ORDERS,
    "DO $$ BEGIN ",
    "END $$;",
    "BEGIN;",
    "ROLLBACK;",
    "/*",
    "*/",
    "--",
    "'",
    ";",
    "\n",
    "\r\n",
    " ",
    "😀",
    "",
  ];

  async function assertFresh(client, files) {
    // A lens is answered once the edits so far are analysed.
    await client.request("textDocument/codeLens", { textDocument: { uri: client.uriOf(SECOND) } });
    const saved = projectTexts(setting);
    const texts = { ...saved, ...Object.fromEntries(files.map((file) => [file, client.document(file).getText()])) };
    const isUnsaved = (file) => texts[file].replaceAll("\r\n", "\n") !== saved[file];
    const findings = (await analyse(texts, { isUnsaved })).findings();
    for (const file of [FIRST, SECOND, THIRD]) {
      const document = TextDocument.create(file, "sql", 0, texts[file]);
      assert.deepEqual(
        client.diagnostics(file).map(({ code, message, range }) => [code, message, range.start, range.end]),
        findings
          .filter(({ place }) => place.file === file)
          .map(({ code, message, place }) => [
            code,
            message,
            document.positionAt(place.start),
            document.positionAt(place.end),
          ]),
      );
    }
  }

  it("after any sequence of edits", async () => {
    const client = await project(setting);
    const files = [FIRST, SECOND, THIRD];
    for (const file of files) await client.open(file);
    const edit = fc.tuple(fc.constantFrom(...files), fc.constantFrom(...FRAGMENTS), fc.nat(), fc.nat(12));
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
        for (const file of files) void client.edit(file, projectTexts(setting)[file], 0, Infinity);
        for (const [file, text, position, length] of edits) {
          // An editor never cuts a character or a line end in two.
          const cuts = [
            ...client
              .document(file)
              .getText()
              .matchAll(/\r\n|[^]|$/gu),
          ].map(({ index }) => index);
          const at = position % cuts.length;
          void client.edit(file, text, cuts[at], cuts[at + length] ?? cuts.at(-1));
        }
        await assertFresh(client, files);
      }),
    );
  });

  it("at each character of a file that is typed in", async () => {
    const client = await project(setting);
    await client.open(SECOND);
    for (const character of `-- é😀\n${RETYPE}DO $$ BEGIN IF true THEN ALTER TABLE orders RENAME note TO "it's"; END IF; END $$;`) {
      void client.edit(SECOND, character);
      await assertFresh(client, [SECOND]);
    }
    assert.deepEqual(client.codes(THIRD), ["unknown-column"]);
  });
});
