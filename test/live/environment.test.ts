import assert from "node:assert/strict";
import { projectTexts } from "../support/analysis";
import { runCli, temporaryFolder } from "../support/cli";
import { query, withDatabase } from "../support/servers";

describe("the PostgreSQL driver's own environment variables", () => {
  for (const [name, value] of Object.entries({ PGOPTIONS: "-c no_such_setting=1", PGREPLICATION: "true" }))
    it(`keep ${name} from the server`, () =>
      withDatabase("postgres", async (url) => {
        const table = "CREATE TABLE t (id int);";
        await query(url, table);
        const root = temporaryFolder(
          projectTexts({ migrations: [table], source: { connections: { live: "${env:LIVE}" } } }),
        );
        const { status, stderr } = runCli(root, ["check"], { LIVE: url, [name]: value });
        assert.equal(status, 0, stderr);
      }));
});
