import { childrenRequest } from "../../shared/protocol";
import { projectTexts } from "../support/analysis";
import { temporaryFolder } from "../support/cli";
import { startClient, until } from "./client";

export const WHALY = { tool: "whaly", warehouse: "bigquery", sync: "incremental", cursor: "updated_at" };
export const ORDERS =
  "CREATE TABLE orders (id int PRIMARY KEY, amount_eur numeric, note text, updated_at timestamp);\n";
export const RETYPE = "ALTER TABLE orders ALTER amount_eur TYPE text;\n";
export const [FIRST, SECOND, THIRD] = [1, 2, 3].map((number) => `migrations/00${number}_step.sql`);

/** Call it in a `describe`: each server that it starts is stopped after the test. */
export function servers() {
  const running = [];
  afterEach(() => Promise.all(running.splice(0).map((client) => client.stop())));
  const start = async (roots, settings = {}) => {
    const client = await startClient(roots, settings);
    running.push(client);
    return { ...client, ...inspectors(client), root: [roots].flat()[0] };
  };
  return { start, project: (project, settings = {}) => start(temporaryFolder(projectTexts(project)), settings) };
}

function inspectors(client) {
  const codes = (file) => client.diagnostics(file).map(({ code }) => code);
  const rows = async (tree, keys = [], more = {}) =>
    (await client.request(childrenRequest.method, { tree, keys, limit: 100, ...more })).rows;
  return {
    codes,
    rows,
    codesBecome: (file, ...expected) =>
      until(() => String(codes(file)) === String(expected), `${file} to have [${expected}]`),
    /** The text that a range covers in an open file. */
    textAt: (file, range) => client.document(file).getText(range),
    status: () => client.received.findLast(({ method }) => method === "schemaDrift/status")?.params,
    labels: async (...path) =>
      (await rows(...path)).map(({ label, description }) => (description ? `${label} | ${description}` : label)),
  };
}
