import assert from "node:assert/strict";
import fc from "fast-check";
import { connect, withDatabase } from "../support/servers";
import { replayedValues } from "./support";

const POSTGRES_SETUP = `
  CREATE SCHEMA archive;
  CREATE TYPE cover AS ENUM ('soft', 'hard');
  CREATE DOMAIN code AS varchar(8);
  CREATE TABLE author (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, gone int, "Name" varchar(40) NOT NULL DEFAULT 'none' UNIQUE, tags text[]);
  ALTER TABLE author DROP gone;
  CREATE TABLE book (id bigserial PRIMARY KEY, author_id int REFERENCES author ON DELETE CASCADE, kind cover, isbn code,
    price numeric(8, 2) CHECK (price > 0), printed timestamptz(3) DEFAULT now(), copies int DEFAULT 0);
  CREATE UNIQUE INDEX by_kind ON book (kind, printed DESC) INCLUDE (price);
  CREATE TABLE archive.sale (day date) PARTITION BY RANGE (day);
  CREATE TABLE archive.old_sale PARTITION OF archive.sale FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
  CREATE VIEW cheap AS SELECT id FROM book;
  CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
  CREATE TRIGGER touching BEFORE UPDATE ON book FOR EACH ROW EXECUTE FUNCTION touch();`;

const listed = (columns, from) =>
  columns
    .split(" ")
    .map(
      (column) =>
        `SELECT string_agg(coalesce(v, '-'), '|' ORDER BY v) FROM (SELECT ${column}::text AS v FROM ${from}) listed`,
    );
const OURS = "IN ('author', 'book')";

const POSTGRES = [
  ...listed(
    "column_name ordinal_position is_nullable data_type udt_name domain_name is_identity is_generated",
    `information_schema.columns WHERE table_name ${OURS}`,
  ),
  ...listed(
    "column_default",
    "information_schema.columns WHERE table_schema = 'public' AND column_name IN ('Name', 'printed', 'copies', 'tags')",
  ),
  ...listed(
    "character_maximum_length",
    "information_schema.columns WHERE table_name = 'author' AND column_name = 'Name'",
  ),
  ...listed(
    "table_name table_type",
    "information_schema.tables WHERE table_schema IN ('public', 'archive') AND table_catalog = current_database()",
  ),
  ...listed("constraint_type", `information_schema.table_constraints WHERE table_name ${OURS}`),
  ...listed("constraint_name column_name", `information_schema.key_column_usage WHERE table_name ${OURS}`),
  ...listed(
    "table_name column_name",
    "information_schema.constraint_column_usage WHERE constraint_name = 'book_author_id_fkey'",
  ),
  ...listed(
    "delete_rule update_rule unique_constraint_name",
    "information_schema.referential_constraints WHERE constraint_schema = 'public'",
  ),
  ...listed(
    "relname relkind relispartition pg_get_expr(relpartbound,c.oid)",
    "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = 'archive'",
  ),
  ...listed("relkind", "pg_class WHERE relname IN ('by_kind', 'book_id_seq', 'cheap', 'author_pkey', 'nothing')"),
  ...listed(
    "attname attnum attnotnull atthasdef attidentity atttypmod atttypid::regtype format_type(atttypid,atttypmod)",
    "pg_attribute WHERE attrelid = 'book'::regclass AND attnum > 0 AND NOT attisdropped",
  ),
  ...listed(
    "t.typname t.typtype",
    "pg_attribute a JOIN pg_type t ON t.oid = a.atttypid JOIN pg_class c ON c.oid = a.attrelid WHERE c.relname = 'book' AND a.attnum > 0",
  ),
  ...listed(
    "conname contype conkey confkey confdeltype conrelid::regclass pg_get_constraintdef(oid)",
    "pg_constraint WHERE connamespace = 'public'::regnamespace AND contype IN ('p', 'u', 'f')",
  ),
  ...listed("indexname indexdef", `pg_indexes WHERE tablename ${OURS}`),
  ...listed(
    "indexrelid::regclass indisunique indisprimary indkey[0]",
    "pg_index WHERE indrelid = 'public.book'::regclass",
  ),
  ...listed("inhrelid::regclass", "pg_inherits WHERE inhparent = 'archive.sale'::regclass"),
  ...listed("enumlabel", "pg_enum WHERE enumtypid = 'cover'::regtype"),
  ...listed("tgname", "pg_trigger WHERE tgrelid = 'book'::regclass AND NOT tgisinternal"),
  ...listed(
    "t.tablename i.indexname",
    "pg_tables t LEFT JOIN pg_indexes i USING (tablename) WHERE t.schemaname IN ('public', 'archive')",
  ),
  ...listed(
    "n",
    `(SELECT count(*) AS n FROM pg_indexes WHERE schemaname = 'public' GROUP BY tablename HAVING count(*) > 1) counted`,
  ),
  ...listed("x", "(SELECT 1 AS x UNION SELECT 2 UNION ALL SELECT 2 EXCEPT SELECT 1) combined"),
  ...listed("x n", "unnest(ARRAY['a', 'b']) WITH ORDINALITY AS u (x, n)"),
  "WITH names AS (SELECT tablename FROM pg_tables WHERE schemaname = 'public') SELECT tablename FROM names ORDER BY 1 DESC LIMIT 1 OFFSET 1",
  "ARRAY(SELECT generate_series(1, 7, 3))",
  "to_regclass('archive.sale')",
  "to_regclass('sale')",
  "to_regtype('int')",
  "enum_range(NULL::cover)",
  "('{{a,b},{c,d}}'::text[])[2][1] = text('c') AND '5.74'::numeric(3, 1) = 5.7",
  "to_regtype('nothing')",
  "pg_get_serial_sequence('book', 'id')",
  "format('%I.%I %L %L %s %2$s %%', 'user', 'a\"b', E'it''s \\\\', NULL, true)",
  "quote_nullable(NULL) || quote_literal(7) || lpad('7', 3, '0') || split_part('a.b', '.', -1)",
  "regexp_replace('a_b_c', '_(.)', '-\\1', 'g') || substring('a12' FROM '[0-9]+') || trim(BOTH 'x' FROM 'xax')",
  "array_to_string(array_append(string_to_array('a,b', ','), 'c') || 'd'::text, '+')",
  "'b' <> ALL ('{a,c}') AND ARRAY[1, 2] @> ARRAY[2] AND (1, 'a') IN ((1, 'a'), (2, 'b'))",
  "current_setting('server_version_num')::int >= 120000",
];

const MYSQL_SETUP = `
  CREATE TABLE author (id int unsigned AUTO_INCREMENT PRIMARY KEY, Name varchar(40) NOT NULL DEFAULT 'none' UNIQUE, bio mediumtext, active tinyint(1) DEFAULT 1);
  CREATE TABLE book (id bigint PRIMARY KEY, author_id int unsigned, title varchar(200), printed datetime(3),
    KEY by_title (title(10), printed), CONSTRAINT written_by FOREIGN KEY (author_id) REFERENCES author (id) ON DELETE CASCADE);`;
const concatenated = (columns, view, schema = "table_schema") =>
  columns
    .split(" ")
    .map(
      (column) =>
        `SELECT GROUP_CONCAT(v ORDER BY LOWER(v) SEPARATOR '|') FROM (SELECT IFNULL(CONCAT(${column}), '-') AS v FROM information_schema.${view} WHERE ${schema} = DATABASE()) listed`,
    );

const MYSQL = [
  ...concatenated(
    "column_name ordinal_position is_nullable data_type column_type column_key column_default extra character_maximum_length datetime_precision",
    "columns",
  ),
  ...concatenated("index_name non_unique seq_in_index column_name sub_part index_type", "statistics"),
  ...concatenated("constraint_name constraint_type", "table_constraints"),
  ...concatenated("column_name referenced_table_name referenced_column_name", "key_column_usage"),
  ...concatenated("delete_rule unique_constraint_name", "referential_constraints", "constraint_schema"),
  "CONCAT_WS('-', SUBSTRING_INDEX('a.b.c', '.', -2), NULL, LOCATE('B', 'abc'), FIND_IN_SET('b', 'a,b'), QUOTE('a'), 7 DIV 2)",
  ...[
    "data_type = 'VARCHAR'",
    "column_type <> 'BIGINT'",
    "column_key IN ('pri')",
    "is_nullable = 'no'",
    "column_name LIKE 'NA%'",
    "BINARY column_name = 'name'",
  ].map(
    (condition) => `SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND ${condition}`,
  ),
  "SELECT COUNT(*) AS n FROM information_schema.table_constraints WHERE table_schema = DATABASE() AND constraint_type = 'foreign key' HAVING n > 0",
  "SELECT COUNT(*) FROM information_schema.partitions WHERE table_schema = DATABASE() AND partition_name IS NULL",
  "'a' = 'A' AND NULL <=> NULL AND 'abc' LIKE 'A_%' AND 'abc' REGEXP '^a' AND '2' = 2",
];

/** Random expressions of three types, in the part of SQL that the servers share or spell alike. */
function expressionsFor(kind) {
  const isPostgres = kind === "postgres";
  const typed = (text, type) => (isPostgres ? `${text}::${type}` : text);
  const shaped = (template, ...parts) =>
    fc.tuple(...parts).map((texts) => texts.reduce((text, part) => text.replace("?", () => part), template));
  return fc.letrec((tie) => {
    const [text, number, truth] = ["text", "number", "truth"].map(tie);
    const anyOf = (leaves, ...others) =>
      fc.oneof({ maxDepth: 4, depthIdentifier: "sql" }, fc.constantFrom(...leaves), ...others);
    const choices = (of) => [
      shaped("coalesce(?, ?)", of, of),
      shaped("nullif(?, ?)", of, of),
      shaped("CASE WHEN ? THEN ? ELSE ? END", truth, of, of),
    ];
    return {
      text: anyOf(
        [...["'a'", "'Ab'", "''", "'a_b'", "'%b'", "'it''s'"], "NULL"].map((constant) => typed(constant, "text")),
        ...choices(text),
        shaped(isPostgres ? "(? || ?)" : "concat(?, ?)", text, text),
        shaped("concat_ws('-', ?, ?)", text, number),
        shaped("upper(?)", text),
        // MariaDB ignores a null replacement that it has no use for.
        shaped("replace(?, ?, coalesce(?, ''))", text, text, text),
        shaped("left(?, ?)", text, number),
        shaped("right(?, ?)", text, number),
        shaped("substr(?, ?, 2)", text, number),
      ),
      number: anyOf(
        ["0", "1", "2", "(-3)", typed("NULL", "int")],
        ...choices(number),
        shaped("(? + ? * ?)", number, number, number),
        shaped("(? % 2)", number),
        shaped("greatest(?, ?)", number, number),
        shaped("char_length(?)", text),
        shaped("position(? IN ?)", text, text),
      ),
      truth: anyOf(
        ["true", "false", typed("NULL", "bool")],
        shaped("(? AND ? OR ?)", truth, truth, truth),
        shaped("(NOT ?)", truth),
        shaped("(? IS NOT TRUE)", truth),
        shaped("(? IS NULL)", text),
        shaped("(? = ?)", text, text),
        shaped("(? NOT LIKE ?)", text, text),
        shaped("(? NOT IN (?, ?))", number, number, number),
        shaped("(? BETWEEN ? AND ?)", number, number, number),
        shaped(isPostgres ? "(? IS DISTINCT FROM ?)" : "(? <=> ?)", number, number),
      ),
    };
  });
}

async function serverValue(kind, session, expression) {
  const text = kind === "postgres" ? `(${expression})::text` : `CAST((${expression}) AS CHAR)`;
  const [{ value }] = await session.query(`SELECT ${text} AS value`);
  return value ?? "<null>";
}

function onServer(kind, setup, use) {
  return withDatabase(kind, async (url) => {
    const session = await connect(url);
    try {
      await session.query(setup);
      await use(async (expressions) => {
        const ours = await replayedValues(kind, setup, expressions);
        const differences = [];
        for (const [at, expression] of expressions.entries()) {
          const theirs = await serverValue(kind, session, expression);
          if (theirs !== ours[at]) differences.push({ expression, ours: ours[at], theirs });
        }
        assert.deepEqual(differences, []);
      });
    } finally {
      await session.end();
    }
  });
}

for (const [kind, setup, expressions] of [
  ["postgres", POSTGRES_SETUP, POSTGRES],
  ["mysql", MYSQL_SETUP, MYSQL],
  ["mariadb", MYSQL_SETUP, MYSQL],
] as const)
  describe(`the evaluator against a real ${kind}`, () => {
    it("reads the catalog as the server does", () => onServer(kind, setup, (compare) => compare(expressions)));

    it("gives the server's value for random expressions", () =>
      onServer(kind, "SELECT 1;", (compare) => {
        const { text, number, truth } = expressionsFor(kind);
        return fc.assert(fc.asyncProperty(fc.tuple(text, number, truth), compare));
      }));
  });
