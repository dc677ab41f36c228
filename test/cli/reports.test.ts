import assert from "node:assert/strict";
import { projectTexts } from "../support/analysis";
import { runCli, runGit, temporaryFolder } from "../support/cli";

const NAME = "a|b\n::error::\u001b[2J<img>[x](y){0}%0A##[z]";
const FILE = "migrations/002_a, b:c%.sql";

function report(format) {
  const texts = projectTexts({
    migrations: [`CREATE TABLE t (id int, "${NAME}" int);`],
    files: { [FILE]: `ALTER TABLE t ADD "${NAME}" int;` },
  });
  const root = temporaryFolder(Object.fromEntries(Object.entries(texts).map(([path, text]) => [`shop/${path}`, text])));
  runGit(root, "init");
  return runCli(root, ["check", "shop", "--format", format]).stdout;
}

describe("a hostile name stays text", () => {
  it("in the terminal", () => {
    const text = report("text");
    assert.ok(!text.includes("\u001b"));
    assert.doesNotMatch(text, /^\s*::|##\[/m);
    assert.match(text, /a\|b\\n::error::\\u001b/);
  });

  it("in GitHub's annotations, whose paths start at the repository", () => {
    const commands = report("github")
      .split("\n")
      .filter((line) => /^\s*::|##\[/.test(line));
    assert.equal(commands.length, 1);
    assert.match(
      commands[0],
      /^::error file=shop\/migrations\/002_a%2C b%3Ac%25\.sql,line=1,endLine=2,title=already-exists::.*a\|b%0A.*%250A/,
    );
  });

  it("in SARIF", () => {
    const {
      version,
      runs: [
        {
          tool,
          results: [result],
        },
      ],
    } = JSON.parse(report("sarif"));
    assert.equal(version, "2.1.0");
    assert.equal(tool.driver.rules[result.ruleIndex].id, "already-exists");
    assert.match(tool.driver.rules[result.ruleIndex].help.text, /findings\.md/);
    assert.equal(decodeURIComponent(result.locations[0].physicalLocation.artifactLocation.uri), `shop/${FILE}`);
    assert.ok(result.message.text.includes("\\[x\\](y){{0}}"));
  });

  it("in Markdown", () => {
    const row = report("markdown")
      .split("\n")
      .find((line) => line.startsWith("| error"));
    assert.equal(row.replace(/\\./g, "").split("|").length, 6);
    assert.doesNotMatch(row.replace(/\\./g, ""), /[<[]/);
  });
});
