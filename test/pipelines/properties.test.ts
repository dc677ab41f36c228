import assert from "node:assert/strict";
import fc from "fast-check";
import { replayTexts } from "../support/replay";
import { alarmsOf, inputFor, toolOf } from "./support";

const BASE =
  "CREATE TABLE t (id int PRIMARY KEY, a int, b text NOT NULL, at timestamptz); CREATE TABLE u (id int PRIMARY KEY, a int);";
const POLLING = [
  { tool: "whaly", warehouse: "bigquery", cursor: "at" },
  { tool: "zuora", warehouse: "redshift" },
  { tool: "airbyte", warehouse: "snowflake", cursor: "at" },
  { tool: "stitch", warehouse: "redshift" },
  { tool: "dlt", warehouse: "postgres", reflectionLevel: "minimal" },
];
const PIPELINES = [
  ...POLLING,
  { tool: "whaly", warehouse: "snowflake", sync: "full" },
  { tool: "ibm-cdc" },
  { tool: "pg-logical" },
  { tool: "fivetran", warehouse: "bigquery" },
  { tool: "debezium", warehouse: "postgres", schemaEvolution: "basic" },
  { tool: "dms", warehouse: "postgres" },
  { tool: "datastream" },
  { tool: "peerdb", warehouse: "clickhouse" },
];

const table = fc.constantFrom("t", "t", "t", "u", "v");
const column = fc.constantFrom("a", "a", "b", "c", "at", "id");
const type = fc.constantFrom("int", "bigint", "text", "varchar(5)", "numeric(6,2)");
const form = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));
const statement = fc.oneof(
  form(
    (t, c, y, d) => `ALTER TABLE ${t} ADD ${c} ${y} ${d}`,
    table,
    column,
    type,
    fc.constantFrom("", "DEFAULT '1'", "NOT NULL DEFAULT '1'"),
  ),
  form((t, c) => `ALTER TABLE ${t} DROP ${c}`, table, column),
  form((t, c, d) => `ALTER TABLE ${t} RENAME ${c} TO ${d}`, table, column, column),
  form((t, c, y) => `ALTER TABLE ${t} ALTER ${c} TYPE ${y} USING NULL`, table, column, type),
  form((t, c, verb) => `ALTER TABLE ${t} ALTER ${c} ${verb} NOT NULL`, table, column, fc.constantFrom("SET", "DROP")),
  form((t, c) => `ALTER TABLE ${t} DROP CONSTRAINT ${t}_pkey, ADD PRIMARY KEY (${c})`, table, column),
  form((t, c) => `UPDATE ${t} SET ${c} = '1'`, table, column),
  form((t, u) => `ALTER TABLE ${t} RENAME TO ${u}`, table, table),
  form(
    (t, verb) => verb.replace("?", t),
    table,
    fc.constantFrom("DROP TABLE ?", "TRUNCATE ?", "DELETE FROM ?", "CREATE TABLE ? (id int PRIMARY KEY, a text)"),
  ),
);
const statements = fc.array(statement, { maxLength: 8 });
const script = (list) => list.map((sql) => `${sql};\n`).join("");
const run = (pipeline, history) => toolOf(pipeline).predict(inputFor(history, pipeline));

/** The statements that the server accepts, in order, after `earlier`. */
async function accepted(list, earlier = "") {
  const { pending } = await replayTexts("postgres", [BASE + earlier, ...list], { applied: 1 });
  return list.filter((_, at) => pending[at].refused.length === 0);
}

const histories = fc.tuple(statements, statements);
async function historyOf([first, second]) {
  const applied = script(await accepted(first));
  return replayTexts("postgres", [BASE, applied, script(await accepted(second, applied))], { applied: 2 });
}

describe("every pipeline, on random changes", () => {
  it("is silent about applied files, and leaves the destination as they do", () =>
    fc.assert(
      fc.asyncProperty(histories, async (lists) => {
        const { initial, applied, pending } = await historyOf(lists);
        for (const pipeline of PIPELINES) {
          const prediction = run(
            { ...pipeline, cursor: undefined },
            { initial, applied: [...applied, ...pending], pending: [] },
          );
          assert.deepEqual([prediction.run, alarmsOf(prediction)], ["continues", []]);
          assert.deepEqual(prediction.after(), prediction.before());
        }
      }),
    ));

  it("keeps names apart, fills one column from each source column, and explains itself", () =>
    fc.assert(
      fc.asyncProperty(histories, async (lists) => {
        const history = await historyOf(lists);
        for (const pipeline of PIPELINES) {
          const prediction = run(pipeline, history);
          const assertDistinct = (items) => assert.deepEqual([...new Set(items)], items, pipeline.tool);
          const known = (named) => named.map(({ name }) => name).filter((name) => !name.endsWith("<n>"));
          assertDistinct(known(prediction.after()));
          assertDistinct(
            prediction
              .after()
              .filter(({ state }) => state === "live")
              .map(({ source }) => source.id),
          );
          for (const { columns } of prediction.after()) assertDistinct(known(columns));
          assert.equal(
            prediction.run !== "continues",
            prediction.consequences.some(({ stops }) => stops),
          );
          for (const { code, message, remedies, at } of alarmsOf(prediction).filter(
            ({ code }) => code !== "unmatched-setting",
          )) {
            assert.doesNotMatch(message, /undefined|\[object/);
            assert.equal(at.file, "migrations/003_step.sql");
            assert.ok(remedies.length > 0, `${pipeline.tool}: ${code} has no remedy`);
          }
        }
      }),
    ));

  it("predicts the same from its cache as afresh", () =>
    fc.assert(
      fc.asyncProperty(histories, statements, async (lists, other) => {
        const [history, { pending }] = [await historyOf(lists), await historyOf([lists[0], other])];
        for (const pipeline of PIPELINES) {
          const input = inputFor({ ...history, pending }, pipeline);
          // This plays the past of every table; a cold run plays only that of the tables that change.
          toolOf(pipeline).predict(input).before();
          const [warm, cold] = [toolOf(pipeline).predict({ ...input, history }), run(pipeline, history)];
          const seen = (each) => [each.consequences.map(({ message }) => message), each.before(), each.after()];
          assert.deepEqual(seen(warm), seen(cold));
        }
      }),
    ));

  it("sees the same net effect, when it polls, however the pending files are cut", () =>
    fc.assert(
      fc.asyncProperty(statements, async (list) => {
        const valid = await accepted(list);
        const [whole, cut] = await Promise.all(
          [[script(valid)], valid].map((texts) => replayTexts("postgres", [BASE, ...texts], { applied: 1 })),
        );
        for (const pipeline of POLLING) assert.deepEqual(run(pipeline, cut).after(), run(pipeline, whole).after());
      }),
    ));

  it("raises an alarm whenever a column that was being filled no longer is", () =>
    fc.assert(
      fc.asyncProperty(histories, async (lists) => {
        const history = await historyOf(lists);
        for (const pipeline of PIPELINES.filter(({ tool }) => tool !== "dms")) {
          const prediction = run(pipeline, history);
          const filled = (tables) =>
            tables.flatMap(({ name, columns }) =>
              columns.filter(({ newRows }) => newRows === "values").map((each) => `${name}.${each.name}`),
            );
          const lost = filled(prediction.before()).filter((name) => !filled(prediction.after()).includes(name));
          assert.ok(lost.length === 0 || alarmsOf(prediction).length > 0, `${pipeline.tool} silently loses ${lost}`);
        }
      }),
    ));
});
