import { cases, QUIET } from "./support";

const ADD = "ALTER TABLE van ADD zone varchar(9) DEFAULT 'n'";
const mode = (schemaChanges) => ({ with: { schemaChanges } });

describe("Fivetran", () => {
  cases({ tool: "fivetran", warehouse: "bigquery" }, [
    [ADD, QUIET, { "van.zone": "fresh" }, { says: /does not document/ }],
    [ADD, QUIET, { "van.zone": "filled" }, { dialect: "mysql" }],
    [ADD, QUIET, { "van.zone": "absent" }, mode("BLOCK_ALL")],
    [`${ADD}; UPDATE van SET zone = 's'`, QUIET, { "van.zone": "filled" }, { with: { updateMethod: "QUERY_BASED" } }],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "van.bay": "frozen" }],
    [
      "ALTER TABLE van RENAME bay TO slot",
      "column-split van.bay",
      { "van.bay": "frozen" },
      { says: /stops updating\. Whether/ },
    ],
    ["ALTER TABLE van RENAME bay TO slot", "column-frozen van.bay", { "van.slot": "absent" }, mode("BLOCK_ALL")],
    ["ALTER TABLE van ALTER fee TYPE numeric(50,2), ALTER bay TYPE text", QUIET, { "van.bay": "filled" }],
    ["ALTER TABLE van ALTER bay TYPE text", "values-lost van.bay", {}, { with: { lockTypes: true }, says: /NULL/ }],
    ["ALTER TABLE van ALTER plate DROP NOT NULL; TRUNCATE van; DELETE FROM van", QUIET],
    ["ALTER TABLE van DROP CONSTRAINT van_pkey, ADD PRIMARY KEY (plate)", "key-mismatch van"],
    [
      "ALTER TABLE log ADD PRIMARY KEY (id)",
      "key-mismatch log",
      {},
      { applied: "CREATE TABLE log (id int)", says: /duplicated/ },
    ],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "live" }],
    ["CREATE TABLE depot (id int)", QUIET, { depot: "absent" }, mode("ALLOW_COLUMNS")],
    ["DROP TABLE van", "table-frozen van", { van: "frozen" }],
    ["ALTER TABLE van RENAME TO truck", "table-frozen van", { van: "frozen", truck: "live" }],
    ["ALTER TABLE van RENAME TO truck", "table-frozen van", { truck: "absent" }, mode("ALLOW_COLUMNS")],
  ]);
});
