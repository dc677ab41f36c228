import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { replayed } from "../ddl/support";
import { program } from "../support/programs";
import { query, withDatabase } from "../support/servers";

const SCHEMA = `
  CREATE TABLE docks (id int AUTO_INCREMENT PRIMARY KEY, name varchar(20) NOT NULL DEFAULT 'it''s; here' COMMENT 'a\\\\b');
  CREATE TABLE boats (id bigint PRIMARY KEY, dock int, twice bigint AS (id * 2), FOREIGN KEY (dock) REFERENCES docks (id));
  CREATE TABLE logs (day int) PARTITION BY RANGE (day) (PARTITION early VALUES LESS THAN (5));
  CREATE VIEW moored AS SELECT b.id, d.name FROM boats b JOIN docks d ON d.id = b.dock;
  CREATE TRIGGER moor BEFORE UPDATE ON boats FOR EACH ROW BEGIN IF NEW.id > 1 THEN SET NEW.dock = 1; END IF; END;
  CREATE PROCEDURE widen() BEGIN ALTER TABLE logs ADD note text; END;
  CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY DISABLE DO BEGIN DELETE FROM logs; END;
  INSERT INTO docks () VALUES ();`;

const DUMPERS = { mysql: () => join(dirname(program("mysqld")), "mysqldump"), mariadb: () => "mariadb-dump" };

describe("a dump as the first migration", () => {
  for (const kind of ["mysql", "mariadb"] as const)
    it(`gives what the statements behind it give, on ${kind}`, () =>
      withDatabase(kind, async (url) => {
        await query(url, SCHEMA);
        const { hostname, port, username, password, pathname } = new URL(url);
        const connection = [`--host=${hostname}`, `--port=${port}`, `--user=${username}`, `--password=${password}`];
        const options = ["--no-defaults", ...connection, "--routines", "--events", "--databases", pathname.slice(1)];
        const dump = execFileSync(DUMPERS[kind](), options, { encoding: "utf8", stdio: "pipe" });
        const [dumped, written] = await Promise.all([dump, SCHEMA].map((sql) => replayed(kind, [sql, "CALL widen()"])));
        assert.deepEqual(dumped.refusals, []);
        assert.deepEqual(dumped.tables, written.tables);
        assert.match(dumped.tables.logs, /note text/);
        assert.deepEqual([...dumped.catalog.tables.values()].flatMap(({ triggers }) => triggers)[0].assigns, ["dock"]);
      }));
});
