import assert from "node:assert/strict";
import { reportStatus } from "../../server/src/lsp/status";
import { until } from "./client";

describe("progress", () => {
  it("begins once while work lasts, and ends with it", async () => {
    const shown = [];
    const reporter = { begin: (title) => shown.push(title), done: () => shown.push("done") };
    const root = { busy: true };
    let changed;
    reportStatus({
      connection: { window: { createWorkDoneProgress: async () => reporter } },
      roots: [root],
      options: {},
      capabilities: {},
      onChange: (listener) => (changed = listener),
    });
    changed();
    changed();
    await until(() => shown.length > 0);
    root.busy = false;
    changed();
    await until(() => shown.includes("done"));
    assert.deepEqual(shown, ["Replaying migrations", "done"]);
  });
});
