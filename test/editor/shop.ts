import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT, temporaryFolder } from "../support/cli";
import { query, startServer } from "../support/servers";

export const PENDING = "db/migrations/V12__checkout_redesign.sql";
export const PASSWORD = "n0t-in-any-file";

/** A copy of the example, whose connection `staging` has run the applied files and wants a password. */
export async function shopWithStaging() {
  const folder = join(temporaryFolder(), "shop");
  cpSync(join(PROJECT_ROOT, "example"), folder, { recursive: true });
  const server = await startServer("postgres");
  const applied = readdirSync(join(folder, "db/migrations"))
    .filter((name) => !PENDING.endsWith(name))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  for (const name of applied) await query(server.url, readFileSync(join(folder, "db/migrations", name), "utf8"));
  await query(server.url, `CREATE ROLE reader LOGIN PASSWORD '${PASSWORD}' IN ROLE pg_read_all_data`);
  edit(join(server.folder, "data/pg_hba.conf"), (text) => `host all reader 127.0.0.1/32 scram-sha-256\n${text}`);
  await query(server.url, "SELECT pg_reload_conf()");
  const url = server.url.replace("//postgres@", "//reader@");
  edit(join(folder, "schema-drift.yaml"), (text) =>
    text.replace("dialect: postgres\n", `$&    connections:\n      staging: ${url}\n`),
  );
  return { folder, server, url };
}

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}
