import assert from "node:assert/strict";
import fc from "fast-check";
import { DIALECT_NAMES } from "../../server/src/schema/dialect-name";
import { quoteName, quoteText } from "../../server/src/schema/quote";
import * as mysql from "../../server/src/sql/procedural/mysql";
import * as postgres from "../../server/src/sql/procedural/postgres";
import * as sqlserver from "../../server/src/sql/procedural/sqlserver";
import { Scanner } from "../../server/src/sql/syntax/scanner";

function tokensOf(dialect, text) {
  const scanner = new Scanner(dialect, text);
  const tokens = [];
  for (let token = scanner.next(); token.kind !== "end"; token = scanner.next()) tokens.push(token);
  return tokens;
}

describe("the scanner", () => {
  for (const [dialect, text, expected] of [
    ["postgres", "1..n /* a /* b */ c */ $1::int", "number 1|symbol ..|word n|variable $1|symbol ::|word int"],
    ["postgres", "$a$ $$ ' $a$ E'\\'\\n' '\\'", "string  $$ ' |string '\n|string \\"],
    ["postgres", "a $b$ c", "word a|unterminated $b$|word c"],
    [
      "mysql",
      '2fa t.1x 1--1 -- a\n# b\n"s"',
      "word 2fa|word t|symbol .|word 1x|number 1|symbol -|symbol -|number 1|string s",
    ],
    ["mysql", "/*!50100 a */ /*!99999 b */ /*M! c */ /*+ d */", "word a"],
    ["mariadb", "/*!50100 a */ /*!80000 b */ /*M!100100 c */ /*M!999999 d */", "word a|word c"],
    ["sqlserver", "#t.[a]]b] N'é' @x+=1", "word #t|symbol .|quoted a]b|string é|variable @x|symbol +=|number 1"],
  ])
    it(`reads ${JSON.stringify(text)} on ${dialect}`, () =>
      assert.equal(
        tokensOf(dialect, text)
          .map(({ kind, value }) => `${kind} ${value}`)
          .join("|"),
        expected,
      ));

  const awkward = fc.string({ unit: fc.constantFrom(..."'\"`[]\\$/*!-#@.e1 \n", "😀") });

  it("reads back any quoted name or string", () =>
    fc.assert(
      fc.property(fc.constantFrom(...DIALECT_NAMES), awkward, (dialect, text) => {
        const tokens = tokensOf(dialect, `${quoteName(dialect, text)} ${quoteText(dialect, text)}`);
        assert.deepEqual(
          tokens.map(({ value }) => value),
          [text, text],
        );
      }),
    ));

  it("always moves forward, and stays inside the text", () =>
    fc.assert(
      fc.property(fc.constantFrom(...DIALECT_NAMES), awkward, (dialect, text) => {
        let offset = 0;
        for (const { start, end } of tokensOf(dialect, text)) {
          assert.ok(offset <= start && start < end && end <= text.length);
          offset = end;
        }
      }),
    ));
});

describe("the columns that a trigger sets", () => {
  const plpgsql = (body) => postgres.triggerAssigns({ language: "plpgsql", body: `BEGIN ${body} RETURN NEW; END` });

  it("on PostgreSQL", () => {
    assert.deepEqual(plpgsql(`IF NEW.a = 1 THEN NEW."B" = 2; END IF; new.C := NEW.d; SELECT 1, 2 INTO NEW.e, NEW.f;`), [
      "B",
      "c",
      "e",
      "f",
    ]);
    assert.deepEqual(plpgsql("INSERT INTO log VALUES (NEW.a); -- NEW.b := 1\n"), []);
    assert.equal(plpgsql("NEW := jsonb_populate_record(NEW, '{}');"), "unknown");
    assert.equal(postgres.triggerAssigns({ language: "c", body: "moddatetime" }), "unknown");
  });

  it("on MySQL", () =>
    assert.deepEqual(mysql.triggerAssigns("IF NEW.a = 1 THEN SET NEW.b = NEW.c, new.`d` = 2; END IF"), ["b", "d"]));

  it("on SQL Server", () =>
    assert.deepEqual(
      sqlserver.triggerAssigns(
        "SET NOCOUNT ON UPDATE b SET b.Seen = 1, [At] = 2 FROM Book b, inserted i WHERE b.Id = i.Id",
      ),
      ["Seen", "At"],
    ));
});
