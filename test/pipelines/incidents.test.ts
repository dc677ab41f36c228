// Ways in which pipelines are publicly known to have broken.
import { cases, QUIET, SQLSERVER_VAN, VAN } from "./support";

const into = (tool, warehouse) => ({ tool, warehouse });
const published = (tables) => ({ applied: `${VAN} CREATE PUBLICATION feed FOR ${tables};` });
const STAGED = { applied: `${VAN} ${VAN.replace("van", "van_next")}` };
const SWAP = "DROP TABLE van; ALTER TABLE van_next RENAME TO van";

const INCIDENTS = {
  "a backfill runs before the tool knows the column": [
    into("airbyte", "bigquery"),
    [
      [
        "ALTER TABLE van ADD zone int; UPDATE van SET zone = 1",
        "column-not-backfilled van.zone",
        { "van.zone": "fresh" },
        { says: /refresh/ },
      ],
    ],
  ],
  "a rename leaves the data in the first column, and a dropped column lives on": [
    into("peerdb", "clickhouse"),
    [
      ["ALTER TABLE van RENAME bay TO slot", "column-split van.bay", { "van.bay": "frozen", "van.slot": "fresh" }],
      ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
    ],
  ],
  "copied rows never get a new default": [
    into("peerdb", "snowflake"),
    [
      ["ALTER TABLE van ADD zone int DEFAULT 1", "column-not-backfilled van.zone"],
      [
        "ALTER TABLE van ADD zone int DEFAULT 1",
        QUIET,
        { "van.zone": "filled" },
        { with: { warehouse: "clickhouse" } },
      ],
    ],
  ],
  "a column in the middle shifts the others": [
    into("datastream", "bigquery"),
    [
      ["ALTER TABLE van ADD zone int AFTER id", "values-lost van.zone", {}, { dialect: "mysql" }],
      [
        "ALTER TABLE van ADD zone int AFTER id",
        "values-lost van.zone",
        {},
        { dialect: "mysql", with: { tool: "peerdb" } },
      ],
    ],
  ],
  "the destination refuses a change of type": [
    into("airbyte", "snowflake"),
    [
      ["ALTER TABLE van ALTER fee TYPE int", "fails-on-value van.fee"],
      ["ALTER TABLE van ALTER fee TYPE int", QUIET, {}, { with: { tool: "fivetran" } }],
    ],
  ],
  "the tool alters no column that exists, and adds none with a default": [
    into("dlt", "snowflake"),
    [
      ["ALTER TABLE van ADD zone int NOT NULL DEFAULT 1", "pipeline-fails van.zone"],
      ["ALTER TABLE van ALTER plate DROP NOT NULL", "fails-on-value van.plate"],
      ["ALTER TABLE van ALTER fee TYPE numeric(12,2)", "fails-on-value van.fee", {}, { says: /VAN\.FEE/ }],
      [
        "ALTER TABLE van ALTER plate TYPE varchar(40)",
        "fails-on-value van.plate",
        {},
        { with: { reflectionLevel: "full_with_precision" } },
      ],
    ],
  ],
  "a generated column is not in the log": [
    into("airbyte", "bigquery"),
    [
      [
        "ALTER TABLE van ADD twice int GENERATED ALWAYS AS (bay * 2) STORED",
        "column-frozen van.twice",
        { "van.twice": "empty" },
      ],
    ],
  ],
  "a migration deletes from a published table with no key": [
    { tool: "pg-logical" },
    [
      [
        "CREATE TABLE log (line text); DELETE FROM log",
        ["pipeline-fails log", "missing-replica-identity log", "missing-replica-identity log"],
      ],
    ],
  ],
  "a registry refuses a new type": [
    into("debezium", "postgres"),
    [["ALTER TABLE van ALTER bay TYPE text", "pipeline-fails van.bay", {}, { says: /schema registry may refuse/ }]],
  ],
  "a change of type sets the column aside": [
    into("stitch", "redshift"),
    [
      [
        "ALTER TABLE van ALTER fee TYPE text",
        "column-split van.fee",
        { "van.fee": "absent", "van.fee__de": "frozen" },
        { says: /fee__de/ },
      ],
    ],
  ],
  "a staging table takes a live table's name": [
    into("fivetran", "bigquery"),
    [
      [SWAP, "update-missed van", { van: "live" }, { ...STAGED, says: /re-sync/ }],
      [SWAP, "update-missed van", { van: "live" }, { ...STAGED, with: { tool: "whaly" }, says: /resync/ }],
      [SWAP, QUIET, {}, { ...STAGED, with: { tool: "whaly", sync: "full" } }],
    ],
  ],
  "a column is added on the publisher only": [
    { tool: "pg-logical" },
    [["ALTER TABLE van ADD zone int", "pipeline-fails van.zone", {}, { ...published("TABLE van"), says: /first/ }]],
  ],
  "a table that is created again leaves its publication": [
    { tool: "pg-logical" },
    [
      [
        "DROP TABLE van; CREATE TABLE van (id int)",
        "table-frozen van",
        { van: "frozen" },
        { ...published("TABLE van"), says: /does not copy/ },
      ],
    ],
  ],
  "a required column leaves the source, and stays in the copy": [
    into("dlt", "postgres"),
    [
      ["ALTER TABLE van DROP plate", "pipeline-fails van.plate"],
      ["ALTER TABLE van DROP plate", "column-frozen van.plate", {}, { with: { tool: "stitch" } }],
    ],
  ],
  "SQL Server does not capture a new column": [
    into("airbyte", "bigquery"),
    [
      [
        "ALTER TABLE dbo.van ADD zone int",
        "values-lost van.zone",
        { "van.zone": "absent" },
        { dialect: "sqlserver", applied: SQLSERVER_VAN },
      ],
    ],
  ],
};

describe("known incidents", () => {
  for (const [title, [pipeline, rows]] of Object.entries(INCIDENTS)) describe(title, () => cases(pipeline, rows));
});
