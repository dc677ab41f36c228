import type { Consequence } from "../../pipelines/consequence";
import { displayName } from "../../schema/catalog";
import type { QualifiedName } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import type { Place } from "../../text/place";
import { counted, someOf } from "../../text/words";
import type { Finding } from "../finding";
import type { Comparison } from "./compare";
import type { Difference } from "./compare-table";
import { describe, driftSentence } from "./describe";
import type { Observation } from "./observation";

export interface ConnectionPlace {
  readonly connection: string;
  /** For what no statement defines. */
  readonly place: Place;
}

export interface Effect {
  readonly pipeline: string;
  /** The pipeline is known to copy this very database. */
  readonly copiesIt: boolean;
  readonly consequence: Consequence;
}

const MOST_EFFECTS_SHOWN = 3;
/** Fewer tables than this may well have been dropped by hand, one by one. */
const FEWEST_FOR_EMPTY = 4;

/** The warning for one difference. It is an error when it stops a pipeline, or makes it leak. */
export function driftFinding(
  { expected }: Comparison,
  difference: Difference,
  definition: PlacedChange | undefined,
  effects: readonly Effect[],
  { connection, place }: ConnectionPlace,
): Finding {
  const harmful = effects.filter(({ consequence }) => consequence.severity !== "info");
  const pipelines = new Set(harmful.map(({ pipeline }) => pipeline));
  const told = [...new Set(effects.map(({ pipeline }) => pipeline))].flatMap((pipeline) => {
    const own = (pipelines.has(pipeline) ? harmful : effects).filter((effect) => effect.pipeline === pipeline);
    return [`Pipeline ${pipeline}:`, ...own.slice(0, MOST_EFFECTS_SHOWN).map(({ consequence }) => consequence.message)];
  });
  const { table, column } = difference;
  return {
    code: "schema-drift",
    severity: harmful.some(({ copiesIt, consequence }) => copiesIt && consequence.severity === "error")
      ? "error"
      : "warning",
    message: [driftSentence(connection, describe(expected.dialect, difference)), ...told].join(" "),
    place: definition?.place ?? place,
    statement: definition?.statement,
    connection,
    pipeline: pipelines.size === 1 ? harmful[0]?.pipeline : undefined,
    table: table?.name,
    column: (column?.expected ?? column?.live)?.name,
  };
}

/** One finding in place of a wall of them, for a database that has none of the tables. */
export function emptyDatabaseFinding(
  { differences, comparedTables }: Comparison,
  at: ConnectionPlace,
): Finding | undefined {
  const missing = differences.filter(({ changes }) => changes.length === 1 && changes[0]?.kind === "dropTable");
  if (missing.length < Math.max(comparedTables, FEWEST_FOR_EMPTY)) return undefined;
  const message = `${at.connection} has none of the ${missing.length} tables that the migrations create. Check that it names the right database and schema.`;
  return { code: "schema-drift", severity: "warning", message, ...at };
}

/** Says what was left out, so that it is never taken for "no drift". */
export function notComparedFindings(
  { expected, unseen, elsewhere }: Comparison,
  observation: Observation,
  at: ConnectionPlace,
): Finding[] {
  const { connection } = at;
  const { bookkeeping, locked = [], hiddenActions = [], scripted } = observation;
  const about = (
    tables: readonly QualifiedName[],
    severity: Finding["severity"],
    sentence: (names: string) => string,
  ): Finding[] => {
    const names = `${counted(tables.length, "table")} (${someOf(tables.map((table) => displayName(expected.dialect, table)))})`;
    const table = tables.length === 1 ? tables[0]?.name : undefined;
    return tables.length === 0 ? [] : [{ code: "not-compared", severity, message: sentence(names), table, ...at }];
  };
  const withoutActions = [...hiddenActions]
    .map((name) => ({ schema: null, name }))
    .filter(({ name }) => !unseen.some((table) => table.name === name));
  const unreadLedger = bookkeeping && !bookkeeping.rows ? [bookkeeping.table] : [];
  return [
    ...about(
      unseen,
      "warning",
      (names) =>
        `The role of ${connection} cannot see all of ${names}, so drift there may go unseen. Grant it REFERENCES on the database, which shows definitions and no rows.`,
    ),
    ...about(
      unreadLedger,
      "warning",
      (names) =>
        `The role of ${connection} may not read the runner's bookkeeping, ${names}, so the applied files are taken to have run. Grant it SELECT there.`,
    ),
    ...about(
      withoutActions,
      "info",
      (names) =>
        `The role of ${connection} is not shown what the foreign keys of ${names} do on delete and update, so that is not compared. Grant it REFERENCES on the database.`,
    ),
    ...about(
      elsewhere,
      "info",
      (names) => `${connection} is one database, and the migrations keep ${names} in others, which are not compared.`,
    ),
    ...about(
      locked,
      "info",
      (names) =>
        `Another session holds ${names} of ${connection} under an exclusive lock. Checks and other expressions there are not compared until it ends.`,
    ),
    ...(scripted?.refused ?? []).map(({ refusal, statement }): Finding => ({
      code: "not-compared",
      severity: "warning",
      message: `This statement of ${connection} cannot be read, so what it defines is not compared. ${refusal.message}`,
      place: refusal.place,
      statement,
      connection,
    })),
  ];
}
