// An extension that runs the functions which a test sends it, so that cases outside the editor can use its API.
import { connect } from "node:net";
import * as vscode from "vscode";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";

export function activate() {
  const socket = connect(process.env.SCHEMA_DRIFT_TEST_PIPE);
  const connection = createProtocolConnection(socket, socket);
  connection.onRequest("run", ({ source, values }) =>
    // tsx wraps the functions that it compiles in __name.
    new Function("__name", `return ${source}`)((named) => named)(vscode, ...values),
  );
  connection.listen();
}
