import { cases, QUIET, VAN } from "./support";

describe("IBM Data Replication", () => {
  cases({ tool: "ibm-cdc" }, [
    ["ALTER TABLE van ADD zone text", QUIET, { "VAN.ZONE": "fresh", "VAN.OPTYPE": "filled" }],
    ["ALTER TABLE van ADD zone text DEFAULT 'n'", "column-not-backfilled van.zone"],
    ["ALTER TABLE van ADD zone text; UPDATE van SET zone = 'n'", QUIET, { "VAN.ZONE": "filled" }],
    [
      "ALTER TABLE van RENAME bay TO slot",
      "column-split van.bay",
      { "VAN.BAY_RENAMED_<n>": "frozen", "VAN.SLOT": "fresh", "VAN.BAY": "absent" },
      { says: /unconfirmed/ },
    ],
    [
      "ALTER TABLE van ALTER plate TYPE varchar(30)",
      "column-split van.plate",
      { "VAN.PLATE_ALTERED_<n>": "frozen", "VAN.PLATE": "fresh" },
    ],
    [
      "ALTER TABLE van ALTER bay SET NOT NULL",
      "column-split van.bay",
      { "VAN.BAY_ALTERED_<n>": "frozen", "VAN.BAY": "fresh" },
    ],
    [
      "ALTER TABLE van CHANGE bay slot bigint NOT NULL",
      "column-split van.bay",
      { "VAN.SLOT": "fresh", "VAN.SLOT_ALTERED_<n>": "absent" },
      { dialect: "mysql" },
    ],
    ["ALTER TABLE van ALTER bay TYPE integer; CREATE INDEX ON van (bay)", QUIET],
    ["ALTER TABLE van DROP bay", "column-frozen van.bay", { "VAN.BAY_DROPPED_<n>": "frozen", "VAN.BAY": "absent" }],
    ["ALTER TABLE van ADD bay int", QUIET, { "VAN.BAY": "fresh" }, { applied: [VAN, "ALTER TABLE van DROP bay"] }],
    [
      "ALTER TABLE van RENAME bay TO x; ALTER TABLE van RENAME x TO bay",
      ["column-split van.bay", "column-not-backfilled van.x"],
      { "VAN.BAY_RENAMED_<n>": "frozen", "VAN.BAY": "fresh" },
    ],
    [
      "ALTER TABLE van RENAME TO truck",
      "table-split van",
      { "VAN_RENAMED_<n>": "frozen", TRUCK: "live, empty", VAN: "absent" },
    ],
    ["ALTER TABLE van RENAME TO truck", "table-split van", { TRUCK: "live, empty" }, { with: { tables: ["van"] } }],
    ["TRUNCATE van", "table-split van", { "VAN_TRUNCATED_<n>": "frozen", VAN: "live, empty" }],
    ["DROP TABLE van", "table-frozen van", { "VAN_DROPPED_<n>": "frozen", VAN: "absent" }],
    [
      "DROP TABLE van; CREATE TABLE van (id int)",
      "table-frozen van",
      { "VAN_DROPPED_<n>": "frozen", VAN: "live, empty" },
    ],
    [
      "CREATE TABLE depot (id int); ALTER TABLE depot RENAME id TO code; TRUNCATE depot",
      QUIET,
      { DEPOT: "live, empty" },
    ],
    ["DELETE FROM van; UPDATE van SET bay = 1", QUIET],
  ]);
});
