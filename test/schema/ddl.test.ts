import assert from "node:assert/strict";
import { finalCatalog } from "../../server/src/history/history";
import { readCatalog } from "../support/read-catalog";
import { allTables } from "../../server/src/schema/catalog";
import { catalogDdl, tableDdl } from "../../server/src/schema/ddl";
import { replayTexts } from "../support/replay";
import { query, withDatabase } from "../support/servers";

const POSTGRES = `
  CREATE SCHEMA "Back office";
  CREATE TYPE "Back office".size AS ENUM ('s', 'it''s');
  CREATE DOMAIN a_fit AS "Back office".size NOT NULL DEFAULT 's';
  CREATE TYPE spot AS (x int, "order" a_fit);
  CREATE SEQUENCE tickets;
  CREATE TABLE parcels (
    id bigserial PRIMARY KEY, "select" varchar(9) COLLATE "C" DEFAULT 'a;b' UNIQUE, fit a_fit, sizes "Back office".size[],
    mass numeric(8,2) NOT NULL CHECK (mass > 0), twice numeric GENERATED ALWAYS AS (mass * 2) STORED,
    ticket int DEFAULT nextval('tickets'), due timestamptz(3) DEFAULT now() + interval '1 day', depot int, during tsrange,
    EXCLUDE USING gist (during WITH &&));
  CREATE TABLE "Back office".depots (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, code text, parent text, at spot);
  CREATE UNIQUE INDEX depot_codes ON "Back office".depots (code);
  ALTER TABLE "Back office".depots ADD FOREIGN KEY (parent) REFERENCES "Back office".depots (code);
  ALTER TABLE parcels ADD FOREIGN KEY (depot) REFERENCES "Back office".depots ON DELETE SET NULL DEFERRABLE;
  CREATE INDEX ON parcels (lower("select") text_pattern_ops, due DESC) INCLUDE (mass) WHERE mass > 1;
  CREATE INDEX ON parcels USING gin (sizes);
  ALTER TABLE parcels RENAME mass TO "Weight";
  ALTER TABLE parcels REPLICA IDENTITY FULL;
  CREATE UNLOGGED TABLE nothing ();
  CREATE TABLE child (own int) INHERITS (nothing);
  CREATE TABLE scans_old (at date NOT NULL, n int);
  CREATE TABLE scans (at date PRIMARY KEY, n int) PARTITION BY RANGE (at);
  CREATE INDEX ON scans (n);
  ALTER TABLE scans ATTACH PARTITION scans_old DEFAULT;
  CREATE TABLE scans_2031 PARTITION OF scans FOR VALUES FROM ('2031-01-01') TO ('2032-01-01');
  CREATE TABLE tags (name text) PARTITION BY LIST (lower(name));
  CREATE VIEW due AS SELECT id, due FROM parcels;
  CREATE MATERIALIZED VIEW soon AS SELECT id FROM due;`;

const MYSQL = `
  CREATE TABLE parcels (
    id bigint unsigned AUTO_INCREMENT PRIMARY KEY, \`key\` varchar(9) CHARACTER SET latin1 COLLATE latin1_bin DEFAULT 'it''s \\\\',
    size enum('s','m') NOT NULL DEFAULT 's', mass decimal(8,2) CHECK (mass > 0), twice decimal(9,2) AS (mass * 2) STORED,
    body text, token char(36) DEFAULT (uuid()), depot int, flags bit(3) DEFAULT b'101',
    seen timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
    UNIQUE (\`key\`), KEY by_body (body(10), mass DESC), FULLTEXT KEY words (body));
  CREATE TABLE depots (id int PRIMARY KEY, name varchar(9)) CHARACTER SET latin1;
  ALTER TABLE parcels ADD CONSTRAINT parcel_depot FOREIGN KEY (depot) REFERENCES depots (id) ON DELETE CASCADE;
  CREATE VIEW heavy AS SELECT id FROM parcels WHERE mass > 9;`;

const SQLSERVER = `
  CREATE SCHEMA office
  GO
  CREATE TABLE parcels (id bigint IDENTITY PRIMARY KEY, [key] nvarchar(9) CONSTRAINT key_default DEFAULT N'a', depot int,
    mass decimal(8,2) NOT NULL CONSTRAINT positive CHECK (mass > 0), twice AS (mass * 2) PERSISTED)
  CREATE TABLE office.depots (id int CONSTRAINT depot_key PRIMARY KEY)
  ALTER TABLE parcels ADD CONSTRAINT parcel_depot FOREIGN KEY (depot) REFERENCES office.depots (id)
  CREATE UNIQUE INDEX by_key ON parcels ([key] DESC) INCLUDE (mass) WHERE [key] IS NOT NULL
  GO
  CREATE VIEW heavy AS SELECT id FROM parcels;`;

const BY_NAME = (a, b) => a.name.localeCompare(b.name);

/** Without what depends on the order of creation. */
function contentOf(catalog) {
  const tables = allTables(catalog)
    .sort(BY_NAME)
    .map((table) => ({
      ...table,
      constraints: table.constraints.toSorted(BY_NAME),
      indexes: table.indexes.toSorted(BY_NAME),
    }));
  const content = { tables, types: [...catalog.types.values()].sort(BY_NAME) };
  return JSON.parse(
    JSON.stringify(content, (key, value) => (key === "id" || key === "lastColumnId" ? undefined : value)).replace(
      /test_[\da-f]{8}/g,
      "",
    ),
  );
}

async function replayed(dialect, sql) {
  const history = await replayTexts(dialect, [sql]);
  assert.deepEqual(
    history.pending[0].refused.map(({ refusal }) => refusal.message),
    [],
  );
  return finalCatalog(history);
}

const built = (kind, sql) =>
  withDatabase(kind, async (url) => {
    await query(url, sql);
    return contentOf(await readCatalog(url));
  });

describe("a catalog as DDL", () => {
  for (const [kind, sql] of [
    ["postgres", POSTGRES],
    ["mysql", MYSQL],
    ["mariadb", MYSQL],
  ])
    it(`builds on ${kind} what the migrations build`, async () => {
      assert.deepEqual(await built(kind, catalogDdl(await replayed(kind, sql))), await built(kind, sql));
    });

  it("replays to the same catalog in T-SQL", async () => {
    const catalog = await replayed("sqlserver", SQLSERVER);
    assert.deepEqual(contentOf(await replayed("sqlserver", catalogDdl(catalog))), contentOf(catalog));
  });

  it("reads as a person would write it", async () => {
    const catalog = await replayed(
      "postgres",
      "create table T (ID serial primary key, Note varchar(9) default 'x'); create index on t (note);",
    );
    assert.equal(
      tableDdl(catalog, allTables(catalog)[0]),
      "CREATE TABLE t (\n  id serial,\n  note character varying(9) DEFAULT 'x',\n  CONSTRAINT t_pkey PRIMARY KEY (id)\n);\nCREATE INDEX t_note_idx ON t (note);\n",
    );
  });
});
