import assert from "node:assert/strict";
import { allSteps, finalCatalog } from "../../server/src/history/history";
import { allTables } from "../../server/src/schema/catalog";
import { openJudge } from "../differential/harness";
import { replayTexts } from "../support/replay";

/** What a replay of the files leaves: each table's columns, the uncertain tables, and what was refused, with its text. */
export async function outcomeOf(dialect, ...texts: string[]) {
  const history = await replayTexts(dialect, texts);
  const catalog = finalCatalog(history);
  const steps = allSteps(history);
  const textAt = ({ file, start, end }) =>
    texts[steps.findIndex((step) => step.migration.file === file)].slice(start, end);
  const tables = allTables(catalog);
  return {
    catalog,
    columns: Object.fromEntries(tables.map((table) => [table.name, table.columns.map(({ name }) => name).join(" ")])),
    uncertain: tables.filter((table) => table.uncertain).map(({ name }) => name),
    changes: steps.at(-1).changes.map(({ change, place }) => ({ ...change, text: textAt(place) })),
    refused: steps
      .flatMap((step) => step.refused)
      .map(({ refusal }) => ({ ...refusal.details, text: textAt(refusal.place) })),
  };
}

const SHOW = {
  postgres: (expression) => `DO $show$ BEGIN RAISE '%', coalesce((${expression})::text, '<null>'); END $show$;`,
  mysql: (expression) =>
    `SET @shown = IFNULL(CAST((${expression}) AS CHAR), '<null>'); SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = @shown;`,
  sqlserver: (expression) =>
    `DECLARE @shown nvarchar(max) = ISNULL(CAST((${expression}) AS nvarchar(max)), '<null>'); THROW 50000, @shown, 1;`,
};

/** The text of each expression's value after `setup`, with … for what is unknown. */
export async function replayedValues(dialect, setup: string, expressions: string[]) {
  const { refused } = await outcomeOf(dialect, setup, ...expressions.map(SHOW[dialect] ?? SHOW.mysql));
  assert.equal(refused.length, expressions.length, JSON.stringify(refused));
  return refused.map(({ message }) => message.replace("The migration raises an error here: ", ""));
}

/** One test for each case: the server and the replay agree on it, and nothing is left uncertain. */
export function agreeWithServer(
  kind,
  setup: string[],
  cases: Record<string, string | string[]>,
  { fails = false } = {},
) {
  let judge;
  before(async () => (judge = await openJudge(kind)));
  after(() => judge.close());
  for (const [name, statements] of Object.entries(cases))
    it(name, async () => {
      const { disagreements, codes, catalog } = await judge.compare([...setup, statements].flat());
      assert.deepEqual(disagreements, []);
      assert.deepEqual(
        codes.map(Boolean),
        codes.map((_, at) => fails && at === codes.length - 1),
        String(codes),
      );
      assert.deepEqual(
        allTables(catalog)
          .filter((table) => table.uncertain && !table.temporary)
          .map((table) => table.name),
        [],
      );
      assert.deepEqual([...catalog.possibleTables], []);
    });
}
