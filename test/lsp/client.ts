// A small editor that drives the built language server over stdio.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { CLI } from "../support/cli";

/** Polls until `probe` returns something truthy and throws nothing. The wait is long only on a busy machine. */
export async function until(probe, what = String(probe), patience = Number(process.env.PATIENCE_MS ?? 90_000)) {
  const deadline = Date.now() + patience;
  for (;;) {
    let failure = new Error(`Timed out waiting for ${what}`);
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      failure = error;
    }
    if (Date.now() > deadline) throw failure;
    await sleep(25);
  }
}

/** Polls until the assertions in `check` hold. */
export const eventually = (check) => until(async () => (await check(), true));

export const folderOf = (root: string) => ({ uri: URI.file(root).toString(), name: basename(root) });

/** Files are named relative to the first root. `initialize` overrides that request's parameters, and `command` starts another language server in place of ours. */
export async function startClient(
  roots: string | string[],
  { capabilities = {}, options = {}, env = {}, initialize = {}, command = [process.execPath, CLI, "lsp"] } = {},
) {
  const [root] = [roots].flat();
  const child = spawn(command[0], command.slice(1), {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const documents = new Map();
  const waiting = new Map();
  const uriOf = (file) => URI.file(join(root, file)).toString();
  const client = {
    pid: child.pid,
    exitCode: once(child, "exit").then(([code]) => code),
    connection,
    uriOf,
    /** All that the server has sent unasked, in order. */
    received: [],
    /** The latest diagnostics, by URI. */
    published: new Map(),
    request: (method, params) => connection.sendRequest(method, params),
    notify: (method, params) => connection.sendNotification(method, params),
    diagnostics: (file) => client.published.get(uriOf(file)) ?? [],
    document: (file) => documents.get(file),

    /** Resolves with the file's diagnostics, so only for a file that the server follows. */
    open(file, text = readFileSync(join(root, file), "utf8")) {
      documents.set(file, TextDocument.create(uriOf(file), "sql", 1, text));
      client.notify("textDocument/didOpen", {
        textDocument: { uri: uriOf(file), languageId: "sql", version: 1, text },
      });
      return answer(file);
    },

    /** Replaces a range of offsets, by default the empty one at the end, and resolves with that version's diagnostics. */
    edit(file, text, start = documents.get(file).getText().length, end = start) {
      const document = documents.get(file);
      const contentChanges = [{ range: { start: document.positionAt(start), end: document.positionAt(end) }, text }];
      TextDocument.update(document, contentChanges, document.version + 1);
      const textDocument = { uri: document.uri, version: document.version };
      client.notify("textDocument/didChange", { textDocument, contentChanges });
      return answer(file);
    },

    close(file) {
      documents.delete(file);
      return client.notify("textDocument/didClose", { textDocument: { uri: uriOf(file) } });
    },

    /** Sends a request about an offset in an open file. */
    at: (method, file, offset) =>
      client.request(method, { textDocument: { uri: uriOf(file) }, position: documents.get(file).positionAt(offset) }),

    async stop() {
      await client.request("shutdown");
      await Promise.all([client.exitCode, client.notify("exit")]);
    },
  };
  function answer(file) {
    return new Promise((resolve) => waiting.set(`${uriOf(file)} ${documents.get(file).version}`, resolve));
  }

  connection.onRequest((method, params) => void client.received.push({ method, params }));
  connection.onNotification((method, params) => {
    client.received.push({ method, params });
    if (method !== "textDocument/publishDiagnostics") return;
    const key = `${params.uri} ${params.version}`;
    client.published.set(params.uri, params.diagnostics);
    waiting.get(key)?.(params.diagnostics);
    waiting.delete(key);
  });
  // Requests that are under way then fail, and do not hang.
  connection.onClose(() => connection.dispose());
  connection.listen();
  const { capabilities: offered } = await client.request("initialize", {
    processId: process.pid,
    rootUri: folderOf(root).uri,
    workspaceFolders: [roots].flat().map(folderOf),
    initializationOptions: options,
    capabilities,
    ...initialize,
  });
  await client.notify("initialized", {});
  return { ...client, offered };
}
