import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pageOf, withGeneratedParts } from "../../scripts/pipeline-pages";
import { TOOLS } from "../../server/src/pipelines/registry";
import { VAN } from "./support";
import { alarmsOf, analyse, projectTexts } from "../support/analysis";
import { parse } from "yaml";

describe("the manual's pipeline pages", () => {
  for (const tool of TOOLS) {
    it(`agree with the code on ${tool.id}; npm run docs writes them`, () => {
      const page = readFileSync(pageOf(tool), "utf8");
      assert.equal(page, withGeneratedParts(tool, page));
      assert.ok(readFileSync("docs/pipelines.md", "utf8").includes(`(pipelines/${tool.id}.md)`));
    });

    if (tool.id !== "neosync")
      it(`show settings for ${tool.id} that work`, async () => {
        const [, yaml] = /```yaml\n([^]*?)```/.exec(readFileSync(pageOf(tool), "utf8"));
        const [pipeline] = Object.values(parse(yaml).pipelines);
        const migrations = [
          `${VAN} CREATE TABLE people (id int PRIMARY KEY, email text); CREATE PUBLICATION feed FOR ALL TABLES;`,
        ];
        assert.deepEqual(
          [pipeline.tool, alarmsOf(await analyse(projectTexts({ migrations, pipeline })))],
          [tool.id, []],
        );
      });
  }
});
