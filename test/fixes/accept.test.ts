import assert from "node:assert/strict";
import { parse } from "yaml";
import { acceptFixes } from "../../server/src/fixes/accept";
import { filesInMemory } from "../../server/src/text/files";
import { analyse, fixed, projectTexts, withEdits } from "../support/analysis";
import { afterFix, alarmsIn, fixCalled, PENDING } from "./support";

const project = (pending, configuration = {}) =>
  projectTexts({
    migrations: ["CREATE TABLE parcels (id int PRIMARY KEY, a int, b int, updated_at timestamptz);", pending],
    pipeline: { tool: "whaly", warehouse: "bigquery", sync: "incremental" },
    configuration,
  });

const [DROP_A, DROP_B] = ["ALTER TABLE parcels DROP a;", "ALTER TABLE parcels DROP b;"];
const ACCEPT = "-- schema-drift: accept column-frozen because nobody reads it";

describe("accepting a finding by a comment", () => {
  for (const [name, sql, left] of [
    ["above its statement", `${ACCEPT}\n${DROP_A}\n${DROP_B}`, ["b"]],
    ["above other comments and blank lines", `${ACCEPT}\r\n\r\n-- Tidy up.\r\n  ${DROP_A}\r\n${DROP_B}`, ["b"]],
    ["at the end of its line", `${DROP_A} ${ACCEPT}\n${DROP_B}`, ["b"]],
    ["inside it", `ALTER TABLE parcels\n  ${ACCEPT}\n  DROP a;\n${DROP_B}`, ["b"]],
    ["in a block comment", `/* schema-drift: accept column-frozen: unused */ ${DROP_A}\n${DROP_B}`, ["b"]],
    ["in any case and spacing", `--Schema-Drift :ACCEPT  Column-Frozen   Because unused\n${DROP_A}`, []],
    ["among other codes", `-- schema-drift: accept column-split, column-frozen because unused\n${DROP_A}`, []],
    ["but not the second statement of a line", `${ACCEPT}\n${DROP_A} ${DROP_B}`, ["b"]],
    ["but not for another code", `-- schema-drift: accept column-split because unused\n${DROP_A}`, ["a"]],
    ["but not below it", `${DROP_A}\n${ACCEPT}`, ["a"]],
  ])
    it(name, async () =>
      assert.deepEqual(
        (await alarmsIn(project(sql))).map(({ column }) => column),
        left,
      ),
    );

  it("leaves an info that gives the reason", async () => {
    const [finding] = (await analyse(project(`${ACCEPT}\n${DROP_A}`))).findings();
    assert.equal(finding.severity, "info");
    assert.match(finding.message, /Accepted: nobody reads it$/);
  });

  for (const ending of ["", " because", " because …", ":"])
    it(`says that "accept column-frozen${ending}" lacks a reason`, async () => {
      const [alarm] = await alarmsIn(project(`-- schema-drift: accept column-frozen${ending}\n${DROP_A}`));
      assert.match(alarm.message, /accepts nothing without a reason/);
    });

  it("is written on a line of its own, in the file's indentation and line ends", async () => {
    const once = await afterFix(project(`\r\n\t${DROP_A} ${DROP_B}`), /with a comment/);
    const twice = await afterFix(once, /with a comment/);
    const comment = "-- schema-drift: accept column-frozen because this is intended";
    assert.equal(twice[PENDING], `\r\n\t${comment}\r\n\t${DROP_A} \r\n\t${comment}\r\n\t${DROP_B}`);
    assert.deepEqual(await alarmsIn(twice), []);
  });

  it("is never written into an applied file", async () => {
    const analysis = await analyse(project(DROP_A));
    const statement = { file: "migrations/001_step.sql", start: 0, end: 5 };
    const context = { ...analysis.inputs, configurationFile: "c.yaml", history: analysis.sources[0].history() };
    const fixes = acceptFixes({ code: "x", severity: "warning", place: statement, statement }, context);
    assert.deepEqual(
      fixes.map(({ title }) => title),
      ["Accept x in c.yaml"],
    );
  });

  it("is never what `fix` chooses", async () => {
    const texts = project("ALTER TABLE parcels DROP aa;");
    assert.deepEqual(await fixed(texts), texts);
  });
});

describe("accepting a finding in the configuration", () => {
  for (const [entry, left] of [
    [{ table: "parcels", column: "a" }, ["b"]],
    [{ file: PENDING, pipeline: "copy" }, []],
    [{ file: "002_step.sql" }, []],
    [{ file: "2_step.sql" }, ["a", "b"]],
    [{ table: "depots" }, ["a", "b"]],
    [{ code: "column-split" }, ["a", "b"]],
  ])
    it(JSON.stringify(entry), async () => {
      const texts = project(DROP_A + DROP_B, { accept: [{ code: "column-frozen", reason: "unused", ...entry }] });
      assert.deepEqual(
        (await alarmsIn(texts)).map(({ column }) => column),
        left,
      );
    });

  it("clears just its finding, and leaves the migration alone", async () => {
    const texts = await afterFix(project(DROP_A + DROP_B), /in schema-drift\.yaml/);
    assert.deepEqual(
      (await alarmsIn(texts)).map(({ column }) => column),
      ["b"],
    );
    assert.equal(texts[PENDING], DROP_A + DROP_B);
  });

  const finding = {
    code: "c",
    severity: "warning",
    place: { file: "m.sql", start: 0, end: 0 },
    table: "no: #1\n'x'",
    column: "1",
  };
  const entry = { code: "c", file: "m.sql", table: finding.table, column: "1", reason: "this is intended" };
  const accept = (texts) =>
    withEdits(texts, acceptFixes(finding, { files: filesInMemory(texts), configurationFile: "c.yaml" })[0].edits())[
      "c.yaml"
    ];

  for (const text of [
    "",
    "# Only a comment",
    "a: 1",
    "a:   1 # why\r\n\r\n# The end\r\n",
    "  a:\n    b: [1]\n",
    "---\na: |\n  text\n...\n",
    "accept:\na: 1\n",
    "accept: # none yet\na: 1\n",
    "accept: []\n",
    "accept:\n- code: x # why\n  reason: y\n\n# Next\na: 1\n",
    "accept:\r\n    -   { code: x, reason: y }",
    "accept: [{ code: x, reason: y },]\n",
    '{"a":1}',
    '{\n  "accept": [\n    { "code": "x" }\n  ]\n}\n',
  ])
    it(`adds to ${JSON.stringify(text)}, and keeps every character of it`, () => {
      const edited = accept({ "c.yaml": text });
      const before = parse(text) ?? {};
      assert.deepEqual(parse(edited), { ...before, accept: [...(before.accept ?? []), entry] });
      const kept = Array.from(text).findIndex((character, at) => character !== edited[at]);
      assert.ok(kept < 0 || edited.endsWith(text.slice(kept)), edited);
      if (text.includes("\r\n")) assert.doesNotMatch(edited, /[^\r]\n/);
      if (text.startsWith("{")) JSON.parse(edited);
    });

  it("creates the file where there is none", () => assert.deepEqual(parse(accept({})), { accept: [entry] }));

  it("refuses a file that does not parse", () => assert.throws(() => accept({ "c.yaml": "a: [" }), /must be mended/));
});

describe("a near miss", () => {
  it("is corrected, quoted as it needs, when asked", async () => {
    const texts = projectTexts({ migrations: ['CREATE TABLE t ("Weight" int);', "CREATE INDEX ON t (weigth);"] });
    const fix = fixCalled(await alarmsIn(texts), /^Change to/);
    assert.equal(fix.preferred, false);
    assert.equal(withEdits(texts, fix.edits())[PENDING], 'CREATE INDEX ON t ("Weight");');
  });
});
