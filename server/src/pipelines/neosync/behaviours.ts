import { NEW_COLUMN_STRATEGIES, type NewColumnStrategy } from "../../formats/neosync/job";
import { readJob } from "../../formats/neosync/read";
import { titleOf, type Stem } from "../../formats/neosync/transformers";
import { emptyCatalog } from "../../schema/catalog";
import type { Column, Table } from "../../schema/table";
import { filesInMemory } from "../../text/files";
import type { BehaviourTable } from "../tool";
import { GENERATORS } from "./auto-map";
import { Lineage } from "./lineage";
import { DRIVER_TITLES, STRATEGY_TITLES } from "./releases";
import { unmappedOutcome } from "./unmapped";
import type { MappedTable } from "./verdict";

const SAMPLES: readonly (readonly [string, Omit<Column, "id">])[] = [
  ["Nullable column added", { name: "note", type: "text", nullable: true }],
  ["Column with a default added", { name: "tier", type: "integer", nullable: false, default: { sql: "0" } }],
  [
    "Generated column added",
    { name: "total", type: "integer", nullable: false, generated: { sql: "1", stored: true } },
  ],
  ["Required text column added", { name: "code", type: "text", nullable: false }],
  ["Required JSON column added", { name: "extras", type: "jsonb", nullable: false }],
  ["Personal column added", { name: "work_email", type: "text", nullable: true }],
];

/** The rules themselves, put to sample columns. */
export function behaviours(): BehaviourTable[] {
  const strategies = NEW_COLUMN_STRATEGIES.map((strategy): BehaviourTable => ({
    title: STRATEGY_TITLES[strategy],
    rows: SAMPLES.map(([change, column]) => {
      const { severity, message } = unmappedOutcome(sampleUnder(strategy), { id: 1, ...column });
      return [change, `${message} (${severity})`];
    }),
  }));
  const types = (["postgres", "mysql"] as const).map((driver): BehaviourTable => ({
    title: `AutoMap's generators on ${DRIVER_TITLES[driver]}`,
    rows: Object.entries(GENERATORS[driver]).map(([stem, names]) => [
      `Required ${names.join(", ")}`,
      titleOf(stem as Stem),
    ]),
  }));
  return [...strategies, ...types];
}

function sampleUnder(onNewColumn: NewColumnStrategy): MappedTable {
  const catalog = emptyCatalog("postgres");
  const name = { schema: "public", name: "users" };
  const table: Table = {
    ...name,
    id: 1,
    kind: "table",
    columns: [],
    lastColumnId: 0,
    constraints: [],
    indexes: [],
    triggers: [],
  };
  return {
    job: readJob("job.json", "[]"),
    rules: { driver: "postgres", version: undefined, onNewColumn, haltsOnRemoval: false },
    catalog,
    lineage: new Lineage({ initial: catalog, applied: [], pending: [] }),
    files: filesInMemory({}),
    observed: undefined,
    mapped: { ...name, mappings: [], keyEnds: [], subsets: [] },
    table,
  };
}
