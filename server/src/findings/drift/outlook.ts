// What the migrations that a database has not run will meet there.
import { allSteps, finalCatalog, type History, type RefusedStatement } from "../../history/history";
import { findColumn, findTable, keyOf, type Catalog } from "../../schema/catalog";
import type { Table } from "../../schema/table";
import type { Finding } from "../finding";
import { refusalFinding } from "../replay-findings";
import { sameUserType, type Comparison } from "./compare";
import { compareTable, FULL_SIGHT, type Difference } from "./compare-table";

/** The refusals that are the database's own: the statement replays cleanly on what the files build. */
export function ownRefusals(onDatabase: History, history: History): RefusedStatement[] {
  const failing = onDatabase.pending.filter(({ refused }) => refused.length > 0);
  return failing.flatMap(({ migration, refused }) => {
    const step = allSteps(history).find((other) => other.migration.file === migration.file);
    const doubted = step?.changes.filter(({ change }) => change.kind === "doubt") ?? [];
    const troubled = new Set([...(step?.refused ?? []), ...doubted].map(({ statement }) => statement.start));
    return refused.filter(({ statement }) => !troubled.has(statement.start));
  });
}

export function failureFinding(connection: string, refused: RefusedStatement): Finding {
  const message = `This statement will fail on ${connection}. ${refused.refusal.message.replace(/ Did you mean .*\?$/, "")}`;
  return { ...refusalFinding(refused), code: "fails-on-database", message, connection };
}

/** Whether a difference is gone once the database has run every file. Renames are followed by id. */
export function isResolved(
  difference: Difference,
  { expected, actual }: Comparison,
  onDatabase: History,
  history: History,
): boolean {
  const sides = { expected: finalCatalog(history), live: finalCatalog(onDatabase) };
  const [first] = difference.changes;
  if (first?.kind === "changeType") {
    const [was, is] = [sides.expected, sides.live].map(({ types }) =>
      types.get(keyOf(expected.dialect, first.before ?? first.after ?? { schema: null, name: "" })),
    );
    return was && is ? sameUserType(sides, was, is) : was === is;
  }
  if (!difference.table) return false;
  const { id } = difference.table;
  const live = sides.live.tables.get(id) ?? findTable(sides.live, difference.table);
  const table = findTable(sides.expected, live ?? difference.table);
  if (!table || !live) return table === live;
  if (table === expected.tables.get(id) && live === actual.tables.get(id)) return false;
  const remaining = compareTable(sides, table, live, FULL_SIGHT).differences;
  return !remaining.some((other) => concernsSame(sides.live, live, difference, other));
}

function concernsSame(
  { dialect }: Catalog,
  live: Table,
  { column, member, along = [] }: Difference,
  other: Difference,
): boolean {
  if (column) {
    const name = (live.columns.find(({ id }) => id === column.live?.id) ?? column.live ?? column.expected)?.name ?? "";
    const sides = [other.column?.live ?? [], other.column?.expected ?? []].flat();
    if (findColumn(dialect, { ...live, columns: sides }, name)) return true;
  } else if (!member) return true;
  const names = (member ? [member] : along).flatMap((each) => [each.expected?.name, each.live?.name]);
  return [other.member?.expected, other.member?.live].some((one) => one !== undefined && names.includes(one.name));
}
