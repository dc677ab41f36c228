// Each tool's own remedies, run on the destination that the tool is predicted to have when they are due.
import assert from "node:assert/strict";
import fc from "fast-check";
import { scriptBody } from "../../server/src/fixes/evolution/script";
import { TOOLS } from "../../server/src/pipelines/registry";
import { analyse, projectTexts } from "../support/analysis";
import { ENGINES } from "../warehouses/engines";
import { projects, sharedRuns } from "./random-projects";

const counted = (text) => text.replaceAll("<n>", "1");

/** A statement of the tool's own needs the tool. */
const isPlainSql = ({ step }) => step.kind !== "manual" && step.kind !== "statement";
const isFirst = ({ when }) => when === "before the migration";

for (const { title, warehouse, open } of ENGINES.filter(({ title }) => title === "DuckDB" || title === "PostgreSQL"))
  describe(`predicted remedies on ${title}`, () => {
    async function assertRuns(database, tables, steps) {
      await database.run("DROP SCHEMA IF EXISTS dw CASCADE; CREATE SCHEMA dw; SET search_path = 'dw'");
      // The columns that a tool adds for itself may have types that only its own warehouses know.
      const local = (table) => ({ ...table, schema: undefined, columns: table.columns.filter(({ source }) => source) });
      const creations = tables.map((table) => ({
        when: "before the migration",
        step: { kind: "createTable", table: local(table), primaryKey: [] },
      }));
      await database.run(counted(scriptBody(creations, { warehouse })));
      const localSteps = JSON.parse(JSON.stringify(steps, (_, value) => (value?.state ? local(value) : value)));
      const script = counted(scriptBody(localSteps, { warehouse }));
      await database.run(script).catch((error) => assert.fail(`${error.message}\n${script}`));
    }

    for (const tool of TOOLS.filter(({ warehouses }) => warehouses?.supported.includes(warehouse.id)))
      it(`${tool.id}'s run`, () =>
        open((database) =>
          fc.assert(
            fc.asyncProperty(projects(tool, [warehouse.id]), async (project) => {
              const analysis = await analyse(projectTexts(project));
              const prediction = analysis.predict(analysis.pipelines[0]);
              // What must run first rests on the preferred scripts of the changes before it.
              const earlier = [];
              for (const { remedies } of prediction.consequences) {
                const scripts = remedies
                  .filter(({ kind }) => kind === "evolve")
                  .map(({ steps }) => steps.filter(isPlainSql));
                for (const steps of scripts) {
                  const [first, later] = [steps.filter(isFirst), steps.filter((step) => !isFirst(step))];
                  if (first.length > 0) await assertRuns(database, prediction.before(), [...earlier, ...first]);
                  if (later.length > 0 && prediction.run === "continues")
                    await assertRuns(database, prediction.after(), later);
                }
                earlier.push(...(scripts[0]?.filter(isFirst) ?? []));
              }
            }),
            sharedRuns(),
          ),
        ));
  });
