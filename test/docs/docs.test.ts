import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import { configurationJsonSchema } from "../../server/src/analysis/configuration/schema";
import { FINDING_CODES } from "../../server/src/findings/codes";
import { TOOLS } from "../../server/src/pipelines/registry";
import { analyse, projectTexts } from "../support/analysis";
import { PROJECT_ROOT } from "../support/cli";

const read = (path) => readFileSync(join(PROJECT_ROOT, path), "utf8");
const exampleIn = (text) => /```sql\n([^]*?)```/.exec(text)?.[1];

describe("the manual", () => {
  const [introduction, ...sections] = read("docs/findings.md").split(/^### /m);
  const entries = new Map(sections.map((section) => [section.split("\n")[0], section]));

  it("has an entry for each finding code, and for no other", () => {
    assert.deepEqual([...entries.keys()].sort(), Object.keys(FINDING_CODES).sort());
  });

  for (const [code, entry] of [...entries].filter(([, text]) => exampleIn(text)))
    it(`has an example that raises ${code}`, async () => {
      const settings = /^With `(.*)`:$/m.exec(entry)?.[1];
      const migrations = [exampleIn(introduction), exampleIn(entry)];
      const analysis = await analyse(projectTexts({ migrations, pipeline: settings && parse(`{ ${settings} }`) }));
      const codes = analysis.findings().map((finding) => finding.code);
      assert.ok(codes.includes(code), `only ${codes} ${analysis.problems()}`);
    });

  it("links only to files that exist", () => {
    const pages = globSync(["*.md", "docs/**/*.md"], { cwd: PROJECT_ROOT });
    const links = pages.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g)].map(([, target]) => join(dirname(page), target)),
    );
    assert.ok(links.length > pages.length);
    assert.deepEqual(
      links.filter((path) => !existsSync(join(PROJECT_ROOT, path))),
      [],
    );
  });

  it("publishes the JSON Schema that the code has (`npm run docs` writes it)", () => {
    assert.deepEqual(
      JSON.parse(read("schema-drift.schema.json")),
      JSON.parse(JSON.stringify(configurationJsonSchema(TOOLS))),
    );
  });
});
