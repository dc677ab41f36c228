import assert from "node:assert/strict";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { HCL_SYNTAX, loadHclParser, readHcl } from "../../server/src/formats/hcl";
import { JSON_SYNTAX, readJson } from "../../server/src/formats/json";
import { addItem, removeMembers, stringOf, valueAt } from "../../server/src/formats/tree";
import { applyEdits } from "../../server/src/text/edit";
import { analyse, fixed } from "../support/analysis";
import { apiJob, predicted, summary, workspace } from "./jobs";

const BASE = "CREATE TABLE t (id int PRIMARY KEY, old text);";
const edited = async (sql, text, file = "job.json") =>
  (await fixed(workspace(sql, { base: BASE, text, file, settings: { onNewColumn: "halt", onRemovedColumn: "halt" } })))[
    file
  ];
const ADD_AND_DROP = "ALTER TABLE t ADD last_name text, DROP old;";

const terraform = (...mappings) => `# Copie masquée 💶
locals {
  schema = "public"
  keep   = { config = { passthrough = {} } }
}

resource "neosync_job" "nightly" {
  source = { postgres = { connection_id = var.live, new_column_addition_strategy = { halt_job = {} } } }
  mappings = [
${mappings.map((line) => `    ${line}\n`).join("")}  ]
}
`;
const ID = '{ schema = local.schema, table = "t", column = "id", transformer = local.keep }, # the key';
const OLD = '{ schema = "public", table = "t", column = "old", transformer = { config = { null = {} } } },';

describe("Neosync: job files keep their form", () => {
  it("an export in snake case, with tabs and CRLF", async () => {
    const line = (column, key) =>
      `\t{"table": "t", "schema": "public", "column": "${column}", "transformer": {"config": {"${key}": {}}}}`;
    const file = (...lines) => `[\r\n${lines.join(",\r\n")}\r\n]`;
    const id = line("id", "passthrough_config");
    assert.equal(
      await edited(ADD_AND_DROP, file(id, line("old", "nullconfig"))),
      file(id, line("last_name", "generate_last_name_config")),
    );
  });

  for (const indent of [undefined, 2, 4, "\t"])
    it(`an export in camel case, indented by ${JSON.stringify(indent)}`, async () => {
      const file = (columns) =>
        JSON.stringify(
          Object.entries(columns).map(([column, key]) => ({
            schema: "public",
            table: "t",
            column,
            transformer: { config: { [key]: {} } },
          })),
          null,
          indent,
        );
      const id = "passthroughConfig";
      assert.equal(
        await edited(ADD_AND_DROP, file({ id, old: "nullconfig" })),
        file({ id, last_name: "generateLastNameConfig" }),
      );
    });

  it("Terraform, with its own names for transformers", async () => {
    const added =
      '{ schema = "public", table = "t", column = "last_name", transformer = { config = { generate_lastname = {} } } },';
    assert.equal(await edited(ADD_AND_DROP, terraform(ID, OLD), "job.tf"), terraform(ID, added));
  });

  it("Terraform, which lacks some transformers and writes numbers bare", async () => {
    const text = await edited("ALTER TABLE t ADD ip text, ADD age int;", terraform(ID, OLD), "job.tf");
    assert.match(text, /"ip".*generate_string = \{\}/);
    assert.match(text, /generate_int64 = \{ min = 18, max = 90 \}/);
  });

  it("Terraform, laid out as terraform fmt does", async () => {
    const mapping = (column, key) =>
      `{\n      schema = "public"\n      table  = "t"\n      column = "${column}"\n      transformer = {\n        config = {\n          ${key} = {}\n        }\n      }\n    },`;
    const id = mapping("id", "passthrough");
    assert.equal(
      await edited(ADD_AND_DROP, terraform(id, mapping("old", "null")), "job.tf"),
      terraform(id, mapping("last_name", "generate_lastname")),
    );
  });

  it("one job of a list", async () => {
    const text = JSON.stringify({ jobs: [{ ...apiJob({}), name: "weekly" }, apiJob({ onNew: "haltJob" })] });
    const alarms = async (jobName) =>
      summary((await predicted(workspace("ALTER TABLE buyers ADD n int;", { text, settings: { jobName } }))).alarms);
    assert.deepEqual([await alarms("weekly"), await alarms("nightly")], ["", "error pipeline-halts n"]);
  });

  const layouts = fc.record({ indent: fc.constantFrom(undefined, 2, "\t"), lineEnd: fc.constantFrom("\n", "\r\n") });
  const items = fc.array(
    fc.record(
      { name: fc.string(), inner: fc.record({ n: fc.nat() }, { noNullPrototype: true }) },
      { noNullPrototype: true },
    ),
    { minLength: 1, maxLength: 6 },
  );

  it("adding an item gives what the file's own printer would", () => {
    fc.assert(
      fc.property(layouts, items, fc.nat(), ({ indent, lineEnd }, [added, ...rest], at) => {
        fc.pre(rest.length > 0);
        const print = (list) => JSON.stringify({ list }, null, indent).replaceAll("\n", lineEnd);
        const [text, position] = [print(rest), at % rest.length];
        const list = valueAt(readJson("f", text), "list");
        const edit = addItem({ text, syntax: JSON_SYNTAX }, list, added, list.items[position]);
        assert.equal(applyEdits(text, [edit]), print(rest.toSpliced(position + 1, 0, added)));
      }),
    );
  });

  it("removing any items leaves the others, letter for letter, in valid JSON", () => {
    const separator = fc.constantFrom(",", ", ", ",\n  ", " ,\r\n\t", "\n  , ", ", // note\n  ", ",\n\n  ");
    fc.assert(
      fc.property(
        fc.array(fc.boolean(), { maxLength: 6 }),
        separator,
        fc.constantFrom("", "\n"),
        (goes, between, edge) => {
          const text = `[${edge}${goes.map((_, n) => `{ "n" : ${n} }`).join(between)}${edge}]`;
          const { items: members } = readJson("f", text);
          const after = applyEdits(
            text,
            removeMembers({ text, syntax: JSON_SYNTAX }, members, new Set(members.filter((_, n) => goes[n]))),
          );
          const [errors, kept] = [[], goes.flatMap((gone, n) => (gone ? [] : { n }))];
          assert.deepEqual([parse(after, errors), errors], [kept, []], after);
          for (const { n } of kept) assert.ok(after.includes(`{ "n" : ${n} }`));
        },
      ),
      { numRuns: 1000 },
    );
  });

  it("any name stays text in Terraform", async () => {
    await loadHclParser();
    const names = fc
      .array(fc.constantFrom("${", "%{", "}", '"', "\\", "\n", "é💶", "a", "#", " "))
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(
        names,
        (name) =>
          stringOf(valueAt(readHcl("f", `b {\n a = ${HCL_SYNTAX.string(name)}\n}\n`)[0].attributes, "a")) === name,
      ),
    );
  });
});

describe("Neosync: a job file that cannot be used", () => {
  /** `^` marks where the error must start. */
  const CASES = [
    ["job.json", '{ "mappings": [\n{} ^{} ] }', /not valid JSON: comma expected/],
    ["job.json", "^", /not valid JSON/],
    ["job.json", `^${"[".repeat(100_000)}`, /nested too deeply/],
    ["job.json", '^{ "name": "x" }', /list of mappings/],
    ["job.json", '[^{ "schema": "public", "table": "t" }]', /needs a column/],
    ["job.json", '{ "jobs": [{ "name": "a" }, ^{ "name": "b" }] }', /jobName to one of a, b/],
    ["job.json", '{ "mappings": [], "source": { "options": { ^"mysql": {} } } }', /reads from MySQL/],
    ["job.json", '{ "mappings": [], "source": { "options": { ^"mongodb": {} } } }', /mongodb/],
    [
      "job.json",
      '{ "mappings": [], "source": { "options": { "postgres": { "newColumnAdditionStrategy": { ^"halt": {} } } } } }',
      /haltJob/,
    ],
    ["job.tf", 'resource "neosync_job" "a" {\n  mappings = ^concat(a, b)\n}\n', /only Terraform can work out/],
    ["job.tf", '^resource "aws_vpc" "a" {}\n', /no Neosync job/],
    ["job.tf", 'resource "neosync_job" "a" {\n  mappings = [^@]\n}\n', /not valid Terraform/],
  ];
  for (const [file, marked, message] of CASES)
    it(marked.slice(0, 110), async () => {
      const [problem] = (await analyse(workspace("SELECT 1;", { file, text: marked.replace("^", "") }))).problems();
      assert.match(problem.message, message);
      assert.deepEqual([problem.place.file, problem.place.start], [file, marked.indexOf("^")]);
    });
});
