import assert from "node:assert/strict";
import { emptyCatalog, keyOf } from "../../server/src/schema/catalog";
import { builtInShape, shapeOf, widens } from "../../server/src/schema/type-shape";

describe("type shapes", () => {
  for (const [dialect, type, expected] of [
    ["postgres", "numeric(12,2)", { kind: "decimal", name: "numeric", precision: 12, scale: 2 }],
    ["postgres", "character varying(9)", { kind: "text", name: "character varying", length: 9 }],
    [
      "postgres",
      "timestamp(3) with time zone",
      { kind: "timestamp", name: "timestamp with time zone", precision: 3, timeZone: true },
    ],
    ["postgres", "interval day to second(2)", { kind: "interval", name: "interval day to second" }],
    [
      "postgres",
      "smallint[]",
      { kind: "array", name: "array", element: { kind: "integer", name: "smallint", bits: 16 } },
    ],
    ["postgres", "extensions.citext", { kind: "text", name: "extensions.citext" }],
    ["postgres", "constructor", { kind: "other", name: "constructor" }],
    ["mysql", "int(5) unsigned zerofill", { kind: "integer", name: "int", bits: 32, unsigned: true }],
    ["mysql", "tinyint(1)", { kind: "boolean", name: "tinyint", bits: 8 }],
    ["mysql", "enum('It''s','a,b)')", { kind: "enum", name: "enum", labels: ["It's", "a,b)"] }],
    ["sqlserver", "nvarchar(max)", { kind: "text", name: "nvarchar" }],
    ["sqlserver", "timestamp", { kind: "binary", name: "timestamp", fixed: true, length: 8 }],
  ])
    it(`${dialect}: ${type}`, () => assert.deepEqual(builtInShape(dialect, type), expected));

  it("sees through domains to enums, in any schema", () => {
    const declared = [
      { schema: "Odd.one", name: "Size", kind: "enum", labels: ["s", "m"] },
      { schema: "public", name: "fit", kind: "domain", baseType: '"Odd.one"."Size"' },
    ];
    const empty = emptyCatalog("postgres");
    const catalog = { ...empty, types: empty.types.merge(declared.map((type) => [keyOf("postgres", type), type])) };
    assert.deepEqual(shapeOf(catalog, "fit[]").element, { kind: "enum", name: "Size", labels: ["s", "m"] });
    assert.equal(shapeOf(catalog, "misfit").kind, "other");
  });

  /** Each type widens to the next, and not back. */
  for (const [dialect, ...chain] of [
    ["postgres", "smallint", "integer", "bigint", "numeric(19,0)", "numeric(21,2)", "numeric"],
    ["postgres", "smallint", "real", "double precision"],
    ["postgres", "numeric(4,0)", "smallint"],
    ["postgres", "character varying(5)", "character varying(6)", "text"],
    ["postgres", "date", "timestamp(0) without time zone", "timestamp without time zone"],
    ["postgres", "integer[]", "bigint[]"],
    ["mysql", "tinyint(1)", "smallint", "mediumint"],
    ["mysql", "int unsigned", "bigint"],
    ["mysql", "enum('a')", "enum('b','a')", "varchar(1)", "text", "longtext"],
  ])
    it(chain.join(" < "), () => {
      const shapes = chain.map((type) => builtInShape(dialect, type));
      for (const [at, wider] of shapes.slice(1).entries())
        assert.deepEqual([widens(shapes[at], wider), widens(wider, shapes[at])], [true, false], chain[at]);
    });

  for (const [dialect, a, b] of [
    ["postgres", "bigint", "double precision"],
    ["postgres", "numeric(9,2)", "numeric(9,3)"],
    ["postgres", "timestamp without time zone", "timestamp with time zone"],
    ["postgres", "integer", "text"],
    ["mysql", "int", "int unsigned"],
  ])
    it(`neither of ${a} and ${b} holds the other`, () => {
      const [one, other] = [builtInShape(dialect, a), builtInShape(dialect, b)];
      assert.ok(!widens(one, other) && !widens(other, one));
    });
});
