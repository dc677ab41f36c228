import { cases, QUIET, VAN } from "./support";

const LOGICAL = { tool: "pg-logical" };
const on = (publication, more = "") => ({ applied: `${VAN} ${more} CREATE PUBLICATION feed ${publication};` });
const ALL = on("FOR ALL TABLES");
const LISTED = on("FOR TABLE van (id, plate)");
const ONE = on("FOR TABLE van", "CREATE TABLE log (line text);");
const PARTS =
  "CREATE TABLE trip (id int PRIMARY KEY, km int) PARTITION BY RANGE (id); CREATE TABLE trip_1 PARTITION OF trip FOR VALUES FROM (0) TO (9);";
const NEW_PART = "CREATE TABLE trip_2 PARTITION OF trip FOR VALUES FROM (9) TO (19)";
const MOOD = on(
  "FOR TABLE shift",
  "CREATE TYPE mood AS ENUM ('ok'); CREATE TYPE idle AS ENUM ('ok'); CREATE TABLE shift (id int PRIMARY KEY, m mood);",
);

describe("logical replication", () => {
  cases(
    LOGICAL,
    [
      ["ALTER TABLE van ADD zone text", "pipeline-fails van.zone", { van: "frozen", "van.zone": "absent" }],
      ["ALTER TABLE van ADD a int, ADD b int", ["pipeline-fails van.a", "pipeline-fails van.b"]],
      ["ALTER TABLE van ADD zone text", "pipeline-halts van.zone", {}, { with: { disableOnError: true } }],
      ["ALTER TABLE van ADD twice int GENERATED ALWAYS AS (bay * 2) STORED", QUIET],
      [
        "ALTER TABLE van ADD twice int GENERATED ALWAYS AS (bay * 2) STORED",
        "pipeline-fails van.twice",
        {},
        on("FOR ALL TABLES WITH (publish_generated_columns = stored)"),
      ],
      ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
      ["ALTER TABLE van DROP plate", "pipeline-fails van.plate"],
      ["ALTER TABLE van RENAME id TO code", "pipeline-fails van.id"],
      ["ALTER TABLE van ALTER bay TYPE bigint", "fails-on-value van.bay"],
      ["ALTER TABLE van ALTER bay TYPE smallint", QUIET],
      ["ALTER TABLE van ALTER fee TYPE numeric(10,4)", "values-lost van.fee", {}, { says: /rounded/ }],
      ["ALTER TABLE van ALTER updated_at TYPE timestamptz", QUIET],
      ["ALTER TABLE van ALTER plate DROP NOT NULL", "fails-on-value van.plate"],
      ["ALTER TABLE van ALTER bay SET NOT NULL", QUIET],
      ["ALTER TABLE van DROP CONSTRAINT van_pkey; ALTER TABLE van ADD PRIMARY KEY (plate)", "pipeline-fails van"],
      ["ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (id, plate)", QUIET],
      ["ALTER TABLE van DROP CONSTRAINT van_pkey; ALTER TABLE van ADD PRIMARY KEY (id)", QUIET],
      ["ALTER TABLE van REPLICA IDENTITY FULL", QUIET],
      ["CREATE TABLE depot (id int PRIMARY KEY)", "pipeline-fails depot", { depot: "absent" }],
      ["CREATE UNLOGGED TABLE depot (id int)", QUIET],
      ["DROP TABLE van", "table-frozen van", { van: "frozen" }],
      ["ALTER TABLE van RENAME TO truck", "pipeline-fails van", { van: "frozen", truck: "absent" }],
      ["TRUNCATE van", QUIET, { van: "live, empty" }],
      ["UPDATE van SET bay = 1; DELETE FROM van", QUIET],
      [
        "ALTER TABLE van DROP zone",
        "column-frozen van.zone",
        {},
        { applied: [ALL.applied, "ALTER TABLE van ADD zone text"] },
      ],
    ],
    ALL,
  );

  describe("publications", () => {
    cases(LOGICAL, [
      ["ALTER TABLE van ADD zone text; ALTER TABLE van DROP bay", QUIET, { "van.bay": "absent" }, LISTED],
      ["ALTER TABLE van RENAME plate TO tag", "pipeline-fails van.plate", {}, LISTED],
      ["ALTER TABLE van DROP plate CASCADE", "table-frozen van", { van: "frozen" }, LISTED],
      ["ALTER PUBLICATION feed SET TABLE van (id, plate, bay)", "pipeline-fails van.bay", {}, LISTED],
      ["ALTER TABLE log ADD level int; DELETE FROM log; CREATE TABLE depot (id int)", QUIET, { log: "absent" }, ONE],
      ["ALTER PUBLICATION feed DROP TABLE van", "table-frozen van", {}, ONE],
      ["ALTER PUBLICATION feed ADD TABLE log", ["pipeline-fails log", "missing-replica-identity log"], {}, ONE],
      [
        "TRUNCATE van; UPDATE van SET bay = 1",
        ["update-missed van", "update-missed van.bay"],
        {},
        on("FOR ALL TABLES WITH (publish = 'insert')"),
      ],
      [
        "ALTER TABLE van ADD zone text",
        QUIET,
        {},
        { ...on("FOR TABLE van; CREATE PUBLICATION other"), with: { publication: "other" } },
      ],
      ["SELECT 1", "unmatched-setting", {}, { ...ALL, with: { publication: "fed" } }],
      ["ALTER TABLE van ADD zone text", "pipeline-fails van.zone"],
      ["ALTER TABLE van ADD zone text; CREATE PUBLICATION feed FOR ALL TABLES", QUIET, { "van.zone": "filled" }],
      ["ALTER TABLE trip ADD stops int", "pipeline-fails trip.stops", {}, on("FOR TABLE trip", PARTS)],
      [NEW_PART, "pipeline-fails trip_2", {}, on("FOR TABLE trip", PARTS)],
      [NEW_PART, QUIET, {}, on("FOR TABLE trip WITH (publish_via_partition_root = true)", PARTS)],
      ["ALTER TYPE mood ADD VALUE 'low'", "fails-on-value shift.m", {}, MOOD],
      ["ALTER TYPE idle ADD VALUE 'low'", QUIET, {}, MOOD],
    ]);
  });

  describe("replica identity", () => {
    const keyless = { applied: "CREATE TABLE log (line text);" };
    const none = on("");
    cases(LOGICAL, [
      ["ALTER TABLE van DROP CONSTRAINT van_pkey", "missing-replica-identity van", {}, ALL],
      ["ALTER TABLE van REPLICA IDENTITY NOTHING", "missing-replica-identity van", {}, ALL],
      ["UPDATE log SET line = ''", "missing-replica-identity log", {}, { ...keyless, says: /refuses this UPDATE/ }],
      ["ALTER TABLE log REPLICA IDENTITY FULL; UPDATE log SET line = ''", QUIET, {}, keyless],
      ["INSERT INTO log VALUES ('')", QUIET, {}, keyless],
      [
        "ALTER PUBLICATION feed SET TABLE van WHERE (bay > 0)",
        "missing-replica-identity van",
        {},
        { ...ONE, says: /row filter/ },
      ],
      ["ALTER PUBLICATION feed SET TABLE van WHERE (id > 0)", QUIET, {}, ONE],
      [
        "ALTER PUBLICATION feed ADD TABLE van (plate)",
        ["pipeline-fails van", "missing-replica-identity van"],
        {},
        none,
      ],
    ]);
  });
});

describe("logical replication, when an enum is replaced under its own name", () => {
  const CREW = "CREATE TYPE mood AS ENUM ('ok', 'low'); CREATE TABLE crew (id int PRIMARY KEY, mood mood)";
  const HIGH = "ALTER TYPE mood ADD VALUE 'high'";
  const replaced = (labels) =>
    `CREATE TYPE next AS ENUM (${labels}); ALTER TABLE crew ALTER mood TYPE next USING mood::text::next; ` +
    "DROP TYPE mood; ALTER TYPE next RENAME TO mood";
  cases(
    { tool: "pg-logical" },
    [
      [replaced("'ok', 'high'"), "fails-on-value crew.mood"],
      [replaced("'ok'"), QUIET],
      [replaced("'ok', 'high'"), QUIET, {}, { applied: [CREW, HIGH] }],
      [
        "ALTER TABLE crew ALTER mood SET DEFAULT 'ok'",
        QUIET,
        {},
        { applied: [CREW, HIGH, "ALTER TYPE mood RENAME TO air"] },
      ],
    ],
    { applied: CREW },
  );
});
