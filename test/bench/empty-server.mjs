// The least that a language server can do for an edit: the floor under ours.
import { createConnection } from "vscode-languageserver/node";

const connection = createConnection(process.stdin, process.stdout);
const answer = ({ textDocument: { uri, version } }) => connection.sendDiagnostics({ uri, version, diagnostics: [] });
connection.onInitialize(() => ({ capabilities: { textDocumentSync: 2 } }));
connection.onDidOpenTextDocument(answer);
connection.onDidChangeTextDocument(answer);
connection.listen();
