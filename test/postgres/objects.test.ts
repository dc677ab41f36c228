import { judgedCases } from "./judged";

const ORDERS = `CREATE TABLE orders (id int PRIMARY KEY, code varchar(8), total numeric(9,2), at timestamptz, tags text[], doc jsonb);
  CREATE TABLE lines (id int, quantity smallint, note text);`;

judgedCases("PostgreSQL queries", {
  "types the columns of CREATE TABLE AS": `${ORDERS}
    CREATE TABLE copied AS TABLE orders WITH NO DATA;
    CREATE TABLE renamed (k, c) AS SELECT id, code, 'x', 1.5 AS n, 3000000000 AS big, NULL AS nothing, true AS yes FROM orders;
    CREATE TABLE joined AS SELECT * FROM orders o JOIN lines USING (id) LEFT JOIN LATERAL (SELECT o.total AS t) s ON true;
    CREATE TABLE summed AS SELECT count(*), sum(id), avg(total), max(code), array_agg(code), min(at), string_agg(code, ',') FROM orders;
    CREATE TABLE computed AS SELECT id + 1 AS a, total * 2 AS b, code || 'x' AS c, at - at AS d, doc->'k' AS e, doc->>'k' AS f,
      tags[1], coalesce(code, 'x'), CASE WHEN id > 0 THEN id ELSE total END, date_trunc('day', at), at::date AS g, current_date,
      ARRAY[id], EXISTS (SELECT), (SELECT note FROM lines), id IS NULL AS h, row_number() OVER () FROM orders;
    CREATE TABLE united AS SELECT id, NULL AS note FROM orders UNION SELECT 2::bigint, note FROM lines;
    CREATE TABLE listed AS VALUES (1, 'a'), (2.5, NULL);
    CREATE TABLE series AS SELECT * FROM generate_series(1, 3) WITH ORDINALITY, unnest(ARRAY['a']) AS u (letter);
    WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 3) SELECT n INTO counted FROM up;
    CREATE TABLE moved AS WITH gone AS (DELETE FROM lines RETURNING *) SELECT * FROM gone;
    /* 42701 */ CREATE TABLE twice AS SELECT * FROM orders, lines;`,
  "protects the columns that a view reads, and no others": `${ORDERS}
    CREATE VIEW v AS SELECT o.id AS total FROM orders o WHERE EXISTS (SELECT FROM lines WHERE quantity > 0 AND code = '') ORDER BY total;
    CREATE MATERIALIZED VIEW m AS SELECT * FROM v;
    CREATE UNIQUE INDEX ON m (total);
    ALTER TABLE orders DROP total;
    ALTER TABLE lines DROP id;
    ALTER TABLE lines RENAME quantity TO amount;
    /* 2BP01 */ ALTER TABLE lines DROP amount;
    /* 0A000 */ ALTER TABLE orders ALTER code TYPE text;
    /* 2BP01 */ DROP VIEW v;
    /* 42809 */ DROP TABLE v;
    /* 42809 */ ALTER TABLE v ADD x int;
    ALTER TABLE orders DROP code CASCADE;`,
  "replaces a view only by adding columns": `${ORDERS}
    CREATE VIEW v AS SELECT id, code FROM orders;
    /* 42P07 */ CREATE VIEW v AS SELECT 1;
    /* 42P16 */ CREATE OR REPLACE VIEW v AS SELECT id FROM orders;
    /* 42P16 */ CREATE OR REPLACE VIEW v AS SELECT id, total, code FROM orders;
    /* 42P16 */ CREATE OR REPLACE VIEW v AS SELECT id::text, code FROM orders;
    CREATE OR REPLACE VIEW v AS SELECT id, code, total FROM orders;`,
  "tells two tables of one name apart by their schemas": `
    CREATE SCHEMA app;
    CREATE TABLE app.t (a int);
    CREATE TABLE t (b int);
    CREATE VIEW v AS SELECT * FROM app.t WHERE EXISTS (SELECT FROM t WHERE app.t.a = t.b);`,
  "refuses unknown names in row changes": `${ORDERS}
    /* 42P01 */ INSERT INTO order_lines VALUES (1);
    /* 42703 */ INSERT INTO orders (id, cost) VALUES (1, 1);
    /* 42601 */ INSERT INTO orders (id) VALUES (1, 1);
    /* 42P10 */ INSERT INTO orders (id) VALUES (1) ON CONFLICT (code) DO NOTHING;
    /* 42703 */ UPDATE orders SET cost = 1;
    /* 42703 */ UPDATE orders SET total = cost;
    /* 42703 */ DELETE FROM orders o USING lines l WHERE l.code = o.code;
    /* 42P01 */ UPDATE orders SET total = (SELECT 1 FROM nothing);
    /* 42703 */ COMMENT ON COLUMN orders.cost IS '';
    /* 42703 */ CREATE POLICY mine ON orders USING (owner = current_user);
    INSERT INTO orders AS o (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET total = excluded.total + o.total;
    UPDATE orders SET doc = to_jsonb(orders), (code, total) = (SELECT note, 1 FROM lines) WHERE ctid IS NOT NULL;
    SELECT code AS c, count(*) FROM orders, jsonb_each(doc) e WHERE key = 'k' GROUP BY c;
    SELECT relname FROM pg_class, information_schema.tables LIMIT 1;`,
});

judgedCases("PostgreSQL objects", {
  "alters enums": `
    CREATE TYPE mood AS ENUM ('ok', 'sad');
    ALTER TYPE mood ADD VALUE 'first' BEFORE 'ok';
    ALTER TYPE mood ADD VALUE 'middle' AFTER 'ok';
    ALTER TYPE mood ADD VALUE IF NOT EXISTS 'ok';
    ALTER TYPE mood RENAME VALUE 'sad' TO 'low';
    /* 42710 */ ALTER TYPE mood ADD VALUE 'ok';
    /* 22023 */ ALTER TYPE mood RENAME VALUE 'sad' TO 'x';
    /* 42710 */ CREATE TABLE mood ();
    /* 42704 */ ALTER TYPE nothing ADD VALUE 'x';`,
  "drops what depends on a type": `
    CREATE TYPE mood AS ENUM ('ok');
    CREATE DOMAIN strict_mood AS mood NOT NULL DEFAULT 'ok';
    CREATE TABLE t (a mood[], b strict_mood UNIQUE, c text DEFAULT 'ok'::mood, d int);
    CREATE FUNCTION f(mood) RETURNS int LANGUAGE sql AS 'SELECT 1';
    CREATE VIEW v AS SELECT 'ok'::mood::text;
    ALTER DOMAIN strict_mood DROP NOT NULL;
    /* 2BP01 */ DROP TYPE mood;
    DROP TYPE mood CASCADE;
    CREATE TYPE mood AS ENUM ('ok');
    CREATE FUNCTION f(mood) RETURNS int LANGUAGE sql AS 'SELECT 1';`,
  "drops what depends on a function": `
    CREATE FUNCTION twice(n int, unused text = '') RETURNS int IMMUTABLE RETURN n * 2;
    CREATE FUNCTION twice(text, text, text) RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT 1; END;
    CREATE TABLE t (a int DEFAULT twice(1) CHECK (twice(a) > 0), b int GENERATED ALWAYS AS (twice(a)) STORED);
    CREATE INDEX ON t (twice(a));
    /* 42723 */ CREATE FUNCTION twice(int4, text) RETURNS int RETURN 1;
    /* 42P13 */ CREATE OR REPLACE FUNCTION twice(n int, unused text = '') RETURNS text RETURN '';
    DROP FUNCTION twice(text, text, text);
    ALTER FUNCTION twice RENAME TO doubled;
    /* 2BP01 */ DROP FUNCTION doubled;
    DROP FUNCTION doubled(integer, text) CASCADE;
    /* 42883 */ DROP FUNCTION doubled;`,
  "keeps triggers": `
    CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
    CREATE TABLE t (a int, b int);
    CREATE TRIGGER one BEFORE UPDATE ON t FOR EACH ROW WHEN (old.a <> new.a) EXECUTE FUNCTION touch();
    /* 42710 */ CREATE TRIGGER one AFTER INSERT ON t EXECUTE FUNCTION touch();
    /* 2BP01 */ ALTER TABLE t DROP a;
    /* 0A000 */ ALTER TABLE t ALTER a TYPE bigint;
    /* 2BP01 */ DROP FUNCTION touch();
    ALTER TRIGGER one ON t RENAME TO two;
    /* 42704 */ ALTER TABLE t DISABLE TRIGGER one;
    DROP TRIGGER two ON t;
    DROP TRIGGER IF EXISTS two ON nothing;
    DROP FUNCTION touch;
    /* 42883 */ CREATE TRIGGER one AFTER INSERT ON t EXECUTE FUNCTION touch();`,
  "follows the search path": `
    CREATE SCHEMA app CREATE VIEW v AS SELECT a FROM t CREATE TABLE t (a serial PRIMARY KEY);
    CREATE TABLE t (b int);
    SET search_path TO app, public;
    ALTER TABLE t ADD in_app int;
    SELECT set_config('search_path', '', false);
    /* 3F000 */ CREATE TABLE nowhere ();
    /* 42P01 */ ALTER TABLE t ADD x int;
    RESET search_path;
    BEGIN;
    SET LOCAL search_path = app;
    CREATE TABLE for_a_while ();
    COMMIT;
    /* 42P07 */ ALTER TABLE t SET SCHEMA app;
    DROP TABLE t;
    ALTER TABLE app.t SET SCHEMA public;
    ALTER SEQUENCE t_a_seq RESTART;
    ALTER TABLE t_a_seq OWNER TO CURRENT_USER;
    /* 2BP01 */ DROP SCHEMA app;
    DROP SCHEMA app CASCADE;`,
  "rolls back transactions and savepoints": `
    BEGIN;
    CREATE TABLE kept (a int);
    SAVEPOINT s;
    ALTER TABLE kept ADD lost int;
    ROLLBACK TO s;
    ALTER TABLE kept ADD b int;
    RELEASE s;
    COMMIT AND CHAIN;
    DROP TABLE kept;
    /* 25001 */ DROP INDEX CONCURRENTLY IF EXISTS nothing;
    ROLLBACK;
    CREATE INDEX CONCURRENTLY ON kept (a);`,
  "lets a temporary table hide a lasting one": `
    CREATE TABLE t (a int);
    BEGIN;
    CREATE TEMP TABLE t (b int) ON COMMIT DROP;
    ALTER TABLE t DROP b;
    COMMIT;
    ALTER TABLE t ADD c int;
    CREATE TEMP SEQUENCE s;
    DROP SEQUENCE s;`,
  "keeps publications": `
    CREATE TABLE t (id int PRIMARY KEY, a int, b int);
    CREATE TABLE keyless (a int NOT NULL, b int);
    CREATE UNLOGGED TABLE scratch (a int);
    CREATE PUBLICATION listed FOR TABLE t (id, a), keyless;
    CREATE PUBLICATION whole FOR ALL TABLES WITH (publish = 'insert, truncate');
    /* 42710 */ ALTER PUBLICATION listed ADD TABLE keyless;
    /* 55000 */ ALTER PUBLICATION whole ADD TABLE t;
    /* 22023 */ ALTER PUBLICATION listed ADD TABLE scratch;
    /* 42704 */ ALTER PUBLICATION listed DROP TABLE scratch;
    /* 2BP01 */ ALTER TABLE t DROP a;
    /* 55000 */ ALTER TABLE t SET UNLOGGED;
    CREATE TABLE split (a int) PARTITION BY LIST (a);
    ALTER PUBLICATION listed ADD TABLE split;
    /* 55000 */ ALTER TABLE split SET UNLOGGED;
    ALTER TABLE t RENAME a TO z;
    ALTER TABLE t DROP b;
    ALTER PUBLICATION listed RENAME TO chosen;
    DROP TABLE keyless;`,
  "refuses to change published rows that have no identity": `
    CREATE TABLE t (a int NOT NULL, b int);
    CREATE TABLE child () INHERITS (t);
    CREATE UNIQUE INDEX on_a ON t (a);
    CREATE UNIQUE INDEX on_b ON t (b);
    CREATE PUBLICATION feed FOR TABLE t;
    /* 55000 */ UPDATE t SET b = 1;
    /* 42809 */ ALTER TABLE t REPLICA IDENTITY USING INDEX on_b;
    ALTER TABLE t REPLICA IDENTITY USING INDEX on_a;
    /* 55000 */ DELETE FROM t;
    DELETE FROM ONLY t;
    /* 42P16 */ ALTER TABLE t ALTER a DROP NOT NULL;
    ALTER PUBLICATION feed SET TABLE ONLY t (b);
    /* 42P10 */ UPDATE t SET b = 1;
    ALTER PUBLICATION feed SET TABLE ONLY t;
    DROP INDEX on_a;
    /* 55000 */ DELETE FROM t;`,
});
