import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { finalCatalog } from "../../server/src/history/history";
import { readCatalog } from "../support/read-catalog";
import { factsOf } from "../differential/harness";
import { program } from "../support/programs";
import { replayTexts } from "../support/replay";
import { query, withDatabase } from "../support/servers";

const SCHEMA = `
  CREATE SCHEMA "Sales";
  CREATE EXTENSION citext;
  CREATE TYPE "Sales".stage AS ENUM ('open', 'won');
  CREATE TABLE people (id serial PRIMARY KEY, email citext UNIQUE, note text CHECK (note <> ''));
  CREATE TABLE staff (badge int GENERATED ALWAYS AS IDENTITY) INHERITS (people);
  CREATE TABLE "Sales".deals (owner int REFERENCES people, day date, stage "Sales".stage DEFAULT 'open', PRIMARY KEY (owner, day))
    PARTITION BY RANGE (day);
  CREATE TABLE "Sales".old_deals PARTITION OF "Sales".deals FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
  CREATE INDEX ON "Sales".deals (stage) WHERE day IS NOT NULL;
  CREATE VIEW wins AS SELECT p.id, p.email, count(*) FROM people p JOIN "Sales".deals ON owner = id GROUP BY p.id;
  CREATE PUBLICATION feed FOR TABLE ONLY people (id, email);
  INSERT INTO people (note) VALUES (E'it''s; \\\\. $$');`;
const NEXT = "ALTER TABLE people ADD born date";

describe("a pg_dump file as a baseline", () => {
  for (const options of [[], ["--clean", "--if-exists", "--column-inserts"]])
    it(`gives the server's catalog, and a search path for the next file (${options.join(" ") || "plain"})`, () =>
      withDatabase("postgres", async (url) => {
        await query(url, SCHEMA);
        const dump = execFileSync(join(dirname(program("postgres")), "pg_dump"), [...options, url], {
          encoding: "utf8",
        });
        await query(url, NEXT);
        const history = await replayTexts("postgres", [dump, NEXT]);
        assert.deepEqual(
          history.pending.flatMap(({ refused }) => refused.map(({ refusal }) => refusal.message)),
          [],
        );
        assert.deepEqual(factsOf(finalCatalog(history)).sort(), factsOf(await readCatalog(url)).sort());
      }));
});
