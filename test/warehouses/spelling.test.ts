// What the warehouses that cannot run here are sent, as their manuals give it.
import assert from "node:assert/strict";
import fc from "fast-check";
import { scriptBody } from "../../server/src/fixes/evolution/script";
import { builtInShape } from "../../server/src/schema/type-shape";
import { findWarehouse, WAREHOUSES } from "../../server/src/warehouses/registry";
import { fitsNameLimit } from "../../server/src/warehouses/warehouse";
import { afterSync, destinationFor } from "./destination";

/** The statements of one step about a column that goes from `fromType` to `toType`, on one line. */
function statementsOf(id, kind, fromType, toType, tableName = "parcels") {
  const warehouse = findWarehouse(id);
  const { column, frozen, table } = destinationFor(warehouse);
  const [from, to] = [frozen("a", fromType, 1), column("b", toType, 1)];
  const names = kind.startsWith("rename") ? { from: "a", to: "b" } : { from, to };
  const step = { kind, table: table(tableName, from, to), column: to, ...names };
  return scriptBody(afterSync(step), { warehouse, schema: "dw" })
    .replace(/^--.*$/gm, "")
    .replace(/\s+/g, " ")
    .trim();
}

describe("warehouse spelling", () => {
  for (const [id, kind, from, to, expected] of [
    [
      "bigquery",
      "backfill",
      "numeric(9,2)",
      "text",
      "UPDATE `dw`.`parcels` SET `b` = SAFE_CAST(`a` AS STRING) WHERE `b` IS NULL AND `a` IS NOT NULL;",
    ],
    ["bigquery", "backfill", "text", "jsonb", /= SAFE\.PARSE_JSON\(`a`\)/],
    ["bigquery", "backfill", "text", "integer[]", ""],
    [
      "bigquery",
      "widenColumn",
      "integer",
      "numeric(9,2)",
      "ALTER TABLE `dw`.`parcels` ALTER COLUMN `b` SET DATA TYPE NUMERIC;",
    ],
    [
      "bigquery",
      "widenColumn",
      "integer",
      "text",
      /^ALTER .* RENAME COLUMN `b` TO `b_old`; ALTER .* ADD COLUMN .*; UPDATE .*CAST\(`b_old` AS STRING\)/,
    ],
    [
      "snowflake",
      "backfill",
      "integer",
      "numeric(9,2)",
      /"DW"\."parcels" SET "b" = TRY_CAST\(TO_VARCHAR\("a"\) AS NUMBER\(9,2\)\)/,
    ],
    ["snowflake", "backfill", "text", "varchar(5)", /= CASE WHEN LENGTH\("a"\) <= 5 THEN "a" END/],
    [
      "snowflake",
      "joinColumns",
      "text",
      "text",
      /^CREATE OR REPLACE VIEW "DW"\."parcels_JOINED" COPY GRANTS AS SELECT "id", CASE/,
    ],
    ["snowflake", "renameTable", "text", "text", 'ALTER TABLE IF EXISTS "DW"."parcels" RENAME TO "DW"."b";'],
    ["redshift", "addColumn", "text", "varchar(10)", 'ALTER TABLE "dw"."parcels" ADD COLUMN "b" VARCHAR(40);'],
    ["redshift", "widenColumn", "text", "varchar(10)", 'ALTER TABLE "dw"."parcels" ALTER COLUMN "b" TYPE VARCHAR(40);'],
    ["redshift", "widenColumn", "integer", "bigint", /RENAME COLUMN "b" TO "b_old"/],
    ["redshift", "backfill", "text", "date", /= TRY_CAST\(NULLIF\(TRIM\("a"\), ''\) AS DATE\)/],
    [
      "db2",
      "backfill",
      "text",
      "real",
      /AND OCTET_LENGTH\("a"\) <= 42 THEN .*DECFLOAT\(CAST\("a" AS VARCHAR\(42\)\)\)/,
    ],
    ["redshift", "backfill", "boolean", "text", /WHEN "a" = FALSE THEN 'false'/],
    [
      "databricks",
      "renameColumn",
      "text",
      "text",
      /'delta\.columnMapping\.mode' = 'name'\); .* RENAME COLUMN `a` TO `b`;$/,
    ],
    [
      "databricks",
      "widenColumn",
      "integer",
      "bigint",
      /'delta\.enableTypeWidening' = 'true'\); .* ALTER COLUMN `b` TYPE BIGINT;$/,
    ],
    ["databricks", "backfill", "text", "date", /= try_cast\(`a` AS DATE\)/],
    [
      "db2",
      "backfill",
      "text",
      "smallint",
      /CASE WHEN REGEXP_LIKE\("a", .* BETWEEN -32768 AND 32767 .* AS SMALLINT\) END/,
    ],
    [
      "db2",
      "widenColumn",
      "integer",
      "bigint",
      /SET DATA TYPE BIGINT; CALL SYSPROC\.ADMIN_CMD\('REORG TABLE "DW"\."parcels"'\);$/,
    ],
    [
      "sqlserver",
      "addColumn",
      "text",
      "integer",
      /^IF NOT EXISTS \(.*COLUMN_NAME = N'b'\) ALTER TABLE dw\.parcels ADD b int NULL; GO$/,
    ],
    ["sqlserver", "renameColumn", "text", "text", /EXEC sp_rename N'dw\.parcels\.a', N'b', 'COLUMN'; GO$/],
    ["sqlserver", "backfill", "text", "integer", /SET b = TRY_CAST\(NULLIF\(a, N''\) AS int\)/],
    ["sqlserver", "joinColumns", "text", "text", /^CREATE OR ALTER VIEW dw\.parcels_joined AS .* GO$/],
  ])
    it(`${id}: ${kind} from ${from} to ${to}`, () => {
      const sql = statementsOf(id, kind, from, to);
      if (typeof expected === "string") assert.equal(sql, expected);
      else assert.match(sql, expected);
    });

  for (const [id, name, literal] of [
    ["bigquery", "`a\\`\"]'\\\\\\n`", "'a`\"]\\'\\\\\\n'"],
    ["snowflake", '"a`""]\'\\\n"', "'a`\"]\\'\\\\\\n'"],
    ["databricks", "`a``\"]'\\\n`", "'a`\"]\\'\\\\\\n'"],
    ["db2", '"a`""]\'\\\n"', "'a`\"]''\\\n'"],
    ["sqlserver", "[a`\"]]'\\\n]", "N'a`\"]''\\\n'"],
  ])
    it(`${id} escapes names and text`, () => {
      const warehouse = findWarehouse(id);
      assert.deepEqual([warehouse.quote("a`\"]'\\\n"), warehouse.literal("a`\"]'\\\n")], [name, literal]);
    });

  for (const warehouse of WAREHOUSES) {
    it(`${warehouse.id} recognises every type that it writes`, () => {
      const types = [
        "boolean",
        "smallint",
        "bigint",
        "numeric",
        "numeric(60,4)",
        "real",
        "varchar(9)",
        "text",
        "bytea",
        "date",
        "time",
        "timestamptz",
        "uuid",
        "jsonb",
        "integer[]",
        "inet",
      ];
      for (const type of types) {
        const written = warehouse.typeFor(builtInShape("postgres", type));
        assert.notEqual(warehouse.shapeOf(written).kind, "other", `${type} is written ${written}`);
      }
    });

    it(`${warehouse.id} keeps a view's name within its limit`, () => {
      const long = "é".repeat(
        warehouse.nameLimit?.unit === "bytes" ? warehouse.nameLimit.size >> 1 : (warehouse.nameLimit?.size ?? 9),
      );
      const [view] = /é+_joined/i.exec(statementsOf(warehouse.id, "joinColumns", "text", "text", long));
      assert.ok(fitsNameLimit(warehouse, view));
    });
  }

  it("keeps any instruction inside comments", () => {
    const text = fc.string({ unit: fc.constantFrom("\n", "\r", "\u2028", "\\", ";", "*/", "DROP", " ") });
    fc.assert(
      fc.property(text, (instruction) => {
        const script = scriptBody(afterSync({ kind: "manual", instruction }), {
          warehouse: findWarehouse("databricks"),
        });
        for (const line of script.split(/[\r\n\u2028]/)) assert.match(line, /^(--.*(?<!\\))?$/);
      }),
    );
  });
});
