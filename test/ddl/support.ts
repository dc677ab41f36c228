import { allSteps, finalCatalog } from "../../server/src/history/history";
import { allTables, displayName } from "../../server/src/schema/catalog";
import { loadDialect } from "../../server/src/sql/dialects";
import { replayTexts } from "../support/replay";

const words = (...parts) => parts.filter(Boolean).join(" ");

const describeColumn = ({ name, type, nullable, identity, generated, default: value }) =>
  words(
    name,
    type,
    !nullable && "not null",
    identity && "identity",
    generated && "generated",
    value && `= ${value.constant ?? value.sql}`,
  );

/** Replays the files, and puts into words the tables that they leave, and what the last file does and has refused. */
export async function replayed(dialect, files: string[], options = {}) {
  const history = await replayTexts(dialect, files, options);
  const [catalog, steps] = [finalCatalog(history), allSteps(history)];
  const textAt = ({ start, end }) => files.at(-1).slice(start, end);
  const tables = allTables(catalog).filter(({ temporary }) => !temporary);
  return {
    catalog,
    tables: Object.fromEntries(
      tables.map((table) => [
        displayName(dialect, table) + (table.uncertain ? "?" : ""),
        table.columns.map(describeColumn).join(", "),
      ]),
    ),
    refusals: steps.flatMap(({ refused }) =>
      refused.map(({ refusal }) => ({ ...refusal.details, text: textAt(refusal.place) })),
    ),
    changes: steps.at(-1).changes.map(({ change, place }) => {
      const member = change.column ?? change.index ?? change.constraint;
      const subject = words(
        change.table?.name,
        member?.name,
        change.columns?.join(),
        change.filtered === false && "everywhere",
      );
      return `${words(change.kind, subject)}: ${textAt(place)}`;
    }),
  };
}

export async function statementsIn(dialect, sql: string) {
  return (await loadDialect(dialect)).split(sql).map(({ start, end }) => sql.slice(start, end));
}
