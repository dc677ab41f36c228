import assert from "node:assert/strict";
import { alarmsOf, analyse, projectTexts } from "../support/analysis";

describe("a migration in another encoding", () => {
  const problemsIn = async (sql, encoding) => {
    const text = Buffer.from(sql, encoding).toString("utf8");
    const problems = (await analyse(projectTexts({ migrations: [text] }))).problems();
    return problems.map(({ message, place }) => `${text.slice(place.start, place.end)}: ${message}`).join();
  };

  it("is refused at a name that cannot be read", async () => {
    assert.match(await problemsIn("CREATE TABLE t (größe int);", "latin1"), /^gr.*e: .*Windows-1252.*UTF-8/);
    assert.match(await problemsIn('CREATE UNLOGGED TABLE "été" (n int);', "latin1"), /^".t.": .*UTF-8/);
  });

  it("is read where only comments, strings and rows are misread", async () => {
    const sql = "-- größe\nCREATE TABLE t (n text DEFAULT 'é');\nCOPY t FROM stdin;\ncafé\n\\.\n";
    assert.equal(await problemsIn(sql, "latin1"), "");
  });

  it("is refused as UTF-16 with no byte-order mark", async () => {
    assert.match(await problemsIn("CREATE TABLE t (n int);", "utf16le"), /UTF-16 with no byte-order mark/);
  });
});

describe("a body that the runner would cut", () => {
  const [PLAIN, CUT] = ["-- +goose Up\nSELECT 1;\n", "-- +goose Up\nDO $$ BEGIN\nPERFORM 1;\nEND $$;\n"];
  const errorsIn = async (migrations) => alarmsOf(await analyse(projectTexts({ migrations }))).length;

  it("is an error in each pending file", async () => assert.equal(await errorsIn([PLAIN, CUT, CUT]), 2));
  it("is none where an applied file has one", async () => assert.equal(await errorsIn([CUT, CUT]), 0));
  it("is none where it is the habit", async () => assert.equal(await errorsIn([PLAIN, ...Array(5).fill(CUT)]), 0));
});
