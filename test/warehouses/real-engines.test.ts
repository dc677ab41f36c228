import assert from "node:assert/strict";
import { scriptBody } from "../../server/src/fixes/evolution/script";
import { afterSync, destinationFor } from "./destination";
import { ENGINES } from "./engines";

/** Old values, and what each becomes. A pattern allows for each engine's way of printing. */
const CONVERSIONS = [
  ["numeric(12,2)", "text", { "12.25": "12.25", "-0.75": "-0.75" }],
  ["text", "integer", { "42": "42", "-7": "-7", "n/a": null, "": null, "12 apples": null, "99999999999": null }],
  ["text", "numeric(6,2)", { "12.25": "12.25", "1234567": null, "1,5": null, "-": null }],
  ["text", "double precision", { "1.5": "1.5", "2e3": /^2000(\.0)?$/, one: null }],
  ["text", "date", { "2028-02-29": "2028-02-29", soon: null, "2031-13-01": null, "2031-02-30": null, "": null }],
  ["text", "timestamp", { "2031-05-06 07:08:09": /^2031-05-06 07:08:09/, never: null }],
  ["text", "boolean", { true: /^(true|1)$/, "0": /^(false|0)$/, perhaps: null }],
  ["bigint", "smallint", { "300": "300", "70000": null, "-70000": null }],
  ["integer", "bigint", { "2147483647": "2147483647" }],
  ["numeric(12,2)", "integer", { "12.75": "13", "9999999999.99": null }],
  ["numeric(12,4)", "numeric(5,2)", { "1.2567": "1.26", "1000": null }],
  ["double precision", "numeric(8,2)", { "1.25": "1.25", "1e30": null }],
  ["integer", "boolean", { "0": /^(false|0)$/, "5": /^(true|1)$/ }],
  ["boolean", "integer", { "1": "1", "0": "0" }],
  ["boolean", "text", { "1": /^(true|1)$/ }],
  ["timestamp", "date", { "2031-05-06 07:08:09": "2031-05-06" }],
  ["date", "timestamp", { "2031-05-06": /^2031-05-06 00:00:00/ }],
  ["date", "integer", { "2031-05-06": null }],
  ["text", "uuid", { "0b7e5a52-54a1-4d0e-9c11-5f2d6a7b8c90": "0b7e5a52-54a1-4d0e-9c11-5f2d6a7b8c90" }],
];

const AWKWARD_NAMES = ["select", "Two Words", `it's "so"`, "back`tick\\", "a\n-- b;\r\n$$ c", "naïve ☃"];

for (const { title, warehouse, open } of ENGINES)
  describe(`evolution scripts on ${title}`, () => {
    const { column, frozen, table } = destinationFor(warehouse);
    const script = (...steps) => scriptBody(afterSync(...steps), { warehouse });
    const runTwice = async (database, ...steps) => {
      await database.run(script(...steps));
      await database.run(script(...steps));
    };

    it("backfills what converts, and leaves NULL for what does not", () =>
      open(async (database) => {
        for (const [at, [fromType, toType, values]] of CONVERSIONS.entries()) {
          const [from, to] = [frozen("old", fromType, 1), column("new", toType, 1)];
          const copy = table(`t${at}`, from, to);
          const cases = Object.entries(values);
          await database.load(
            copy,
            cases.map(([value], id) => [`${id}`, value, null]),
          );
          const before = await database.read(copy.name, ["id", "old"]);
          await runTwice(database, { kind: "backfill", table: copy, from, to });
          for (const [id, got] of await database.read(copy.name, ["id", "new"])) {
            const [value, wanted] = cases[id];
            const fits = wanted instanceof RegExp ? wanted.test(got) : wanted === got;
            assert.ok(fits, `${fromType} to ${toType}: "${value}" became ${got}`);
          }
          assert.deepEqual(await database.read(copy.name, ["id", "old"]), before);
        }
      }));

    it("never overwrites a newer value, and joins a split under both names", () =>
      open(async (database) => {
        const [from, to] = [frozen("weight", "integer", 1), column("weight_text", "text", 1)];
        const copy = table("parcels", from, to);
        await database.load(copy, [
          ["1", "5", null],
          ["2", "5", "8"],
          ["3", "5", "heavy"],
          ["4", null, null],
        ]);
        const joined = [
          ["1", "5", "5"],
          ["2", "8", "8"],
          ["3", null, "heavy"],
          ["4", null, null],
        ];
        await runTwice(database, { kind: "joinColumns", table: copy, from, to });
        assert.deepEqual(await database.read("parcels_joined", ["id", "weight", "weight_text"]), joined);
        await runTwice(database, { kind: "backfill", table: copy, from, to });
        assert.deepEqual(await database.read("parcels", ["id", "weight_text"]), [
          ["1", "5"],
          ["2", "8"],
          ["3", "heavy"],
          ["4", null],
        ]);
        assert.deepEqual(await database.read("parcels_joined", ["id", "weight", "weight_text"]), joined);
      }));

    it("writes one view for two splits of a table", () =>
      open(async (database) => {
        const columns = [
          frozen("a", "text", 1),
          frozen("b", "text", 2),
          column("a2", "text", 1),
          column("b2", "text", 2),
        ];
        const copy = table("parcels", ...columns);
        await database.load(copy, [["1", "old a", "old b", null, "new b"]]);
        for (const at of [0, 1]) {
          await database.run(script({ kind: "joinColumns", table: copy, from: columns[at], to: columns[at + 2] }));
          assert.deepEqual(await database.read("parcels_joined", ["id", "a", "b"]), [["1", "old a", "new b"]]);
        }
      }));

    it("fills old rows with a constant", () =>
      open(async (database) => {
        const constants = [
          ["text", "it's \\ new"],
          ["integer", "-3"],
          ["date", "2031-01-02"],
          ["boolean", "true"],
        ];
        const columns = constants.map(([type], at) => column(`c${at}`, type, at + 1));
        const copy = table("parcels", ...columns);
        await database.load(copy, [
          ["1", null, null, null, null],
          ["2", "kept", "9", "2032-03-04", "0"],
        ]);
        await runTwice(
          database,
          ...constants.map(([, constant], at) => ({
            kind: "fillConstant",
            table: copy,
            column: columns[at],
            constant,
          })),
        );
        const [yes, no] = warehouse.id === "mysql" ? ["1", "0"] : ["true", "false"];
        assert.deepEqual(await database.read("parcels", ["id", "c0", "c1", "c2", "c3"]), [
          ["1", "it's \\ new", "-3", "2031-01-02", yes],
          ["2", "kept", "9", "2032-03-04", no],
        ]);
      }));

    it("joins a backup table and its successor, once the counter is filled in", () =>
      open(async (database) => {
        const from = table("crates_RENAMED_<n>", column("label", "integer", 1), column("gone", "date", 2));
        const to = table("boxes", column("tag", "text", 1), column("fresh", "integer", 3));
        await database.load({ ...from, name: "crates_RENAMED_7" }, [["1", "11", "2031-01-02"]]);
        await database.load(to, [["2", "x", "22"]]);
        const text = script({ kind: "joinTables", from, to, view: "crates" });
        await assert.rejects(database.run(text));
        const found = await database.rows(/^-- +(SELECT .*);$/m.exec(text)[1]);
        assert.deepEqual(found.map(Object.values), [["crates_RENAMED_7"]]);
        await database.run(text.replaceAll("<n>", "7"));
        assert.deepEqual(await database.read("crates", ["id", "tag", "fresh", "gone"]), [
          ["1", "11", null, "2031-01-02"],
          ["2", "x", "22", null],
        ]);
      }));

    it("does not replace a table that has the view's name", () =>
      open(async (database) => {
        const [from, to] = [table("one"), table("two")];
        for (const each of [from, to, table("precious")]) await database.load(each, [["1"]]);
        await database.run(script({ kind: "joinTables", from, to, view: "precious" })).catch(() => {});
        assert.deepEqual(await database.read("precious", ["id"]), [["1"]]);
      }));

    it("adds, widens, relaxes and renames, keeping every value", () =>
      open(async (database) => {
        const required = (type) => column("n", type, 1, { nullable: false });
        const copy = table("parcels", required("smallint"));
        await database.load(copy, [["1", "5"]]);
        await runTwice(
          database,
          { kind: "createTable", table: table("depots", column("town", "text", 1)), primaryKey: ["id"] },
          { kind: "addColumn", table: copy, column: column("extra", "integer", 2, { nullable: false }) },
          { kind: "widenColumn", table: copy, column: required("bigint") },
        );
        await runTwice(database, { kind: "dropNotNull", table: copy, column: required("bigint") });
        await database.run("INSERT INTO parcels VALUES (2, 9000000000, 1), (3, NULL, NULL)");
        const renames = script(
          { kind: "renameColumn", table: copy, from: "n", to: "m" },
          { kind: "renameTable", table: copy, to: "packets" },
        );
        await database.run(renames);
        await database.run(renames).catch(() => assert.match(renames, /A second run of this fails/));
        assert.deepEqual(await database.read("packets", ["id", "m", "extra"]), [
          ["1", "5", null],
          ["2", "9000000000", "1"],
          ["3", null, null],
        ]);
        assert.deepEqual(await database.read("depots", ["id", "town"]), []);
      }));

    it("keeps awkward names as names", () =>
      open(async (database) => {
        for (const name of AWKWARD_NAMES) {
          const [from, to] = [frozen(name, "integer", 1), column(`${name}2`, "text", 1)];
          await database.load(table(name, from), [["1", "5"]]);
          const copy = table(name, from, to);
          await runTwice(
            database,
            { kind: "manual", instruction: `Resync ${name}` },
            { kind: "addColumn", table: copy, column: to },
            { kind: "backfill", table: copy, from, to },
            { kind: "joinColumns", table: copy, from, to },
          );
          assert.deepEqual(await database.read(`${name}_joined`, ["id", from.name, to.name]), [["1", "5", "5"]], name);
        }
      }));

    it("recognises each usual type as the engine reports it", () =>
      open(async (database) => {
        const types = [
          "boolean",
          "smallint",
          "bigint",
          "numeric(9,2)",
          "real",
          "double precision",
          "text",
          "date",
          "timestamp",
          "timestamptz",
          "uuid",
          "jsonb",
        ];
        const copy = table("kinds", ...types.map((type, at) => column(`c${at}`, type, at + 1)));
        await database.load(copy, []);
        const spelling = warehouse.id === "mysql" ? "column_type" : "data_type";
        const reported = await database.rows(
          `SELECT ${spelling} AS spelling FROM information_schema.columns WHERE table_name = 'kinds' ORDER BY ordinal_position`,
        );
        const meaning = (type) => {
          const { kind, bits, timeZone } = warehouse.shapeOf(type);
          return { kind: title === "MariaDB" && kind === "json" ? "text" : kind, bits, timeZone };
        };
        assert.deepEqual(
          reported.map((row) => meaning(row.spelling)),
          copy.columns.map(({ type }) => meaning(type)),
        );
        assert.ok(copy.columns.every(({ type }) => meaning(type).kind !== "other"));
      }));
  });

it("backfills a ClickHouse column that is not Nullable, whose old rows read as zero", () => {
  const { warehouse, open } = ENGINES.find(({ title }) => title === "ClickHouse");
  const { column, table } = destinationFor(warehouse);
  const [from, to] = [column("old", "text", 1, { nullable: false }), column("new", "integer", 1, { nullable: false })];
  const copy = table("parcels", from, to);
  return open(async (database) => {
    await database.load(copy, [
      ["1", "5", "0"],
      ["2", "5", "8"],
      ["3", "none", "0"],
    ]);
    await database.run(scriptBody(afterSync({ kind: "backfill", table: copy, from, to }), { warehouse }));
    assert.deepEqual(await database.read("parcels", ["id", "new"]), [
      ["1", "5"],
      ["2", "8"],
      ["3", "0"],
    ]);
  });
});

it("sets a column aside and copies it, where its type cannot change in place", () => {
  const { warehouse: duckdb, open } = ENGINES.find(({ title }) => title === "DuckDB");
  const warehouse = { ...duckdb, statements: { ...duckdb.statements, widenColumn: () => undefined } };
  const { column, table } = destinationFor(warehouse);
  const copy = table("parcels", column("n", "smallint", 1));
  const script = scriptBody(afterSync({ kind: "widenColumn", table: copy, column: column("n", "bigint", 1) }), {
    warehouse,
  });
  return open(async (database) => {
    await database.load(copy, [["1", "5"]]);
    await database.run(script);
    await database.run("INSERT INTO parcels (id, n) VALUES (2, 9000000000)");
    await assert.rejects(database.run(script));
    assert.deepEqual(await database.read("parcels", ["id", "n", "n_old"]), [
      ["1", "5", "5"],
      ["2", "9000000000", null],
    ]);
  });
});
