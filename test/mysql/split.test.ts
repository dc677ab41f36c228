import assert from "node:assert/strict";
import { replayed, statementsIn } from "../ddl/support";

const BODIES = [
  "CREATE PROCEDURE p() BEGIN SELECT 1; SELECT 2; END",
  "CREATE PROCEDURE IF NOT EXISTS p() outer_block: BEGIN BEGIN END; LEAVE outer_block; END outer_block",
  "CREATE PROCEDURE p() BEGIN IF a THEN SET b = IF(c, 1, 2); ELSEIF d THEN IF e THEN DO 1; END IF; END IF; END",
  "CREATE PROCEDURE p() BEGIN SELECT CASE WHEN a THEN IF(b, 1, 2) ELSE REPEAT('x', 2) END, begin, end FROM t; END",
  "CREATE PROCEDURE p() BEGIN REPEAT DO 1; UNTIL a END REPEAT; WHILE b DO LOOP DO 1; END LOOP; END WHILE; END",
  "CREATE PROCEDURE p() BEGIN DECLARE EXIT HANDLER FOR SQLSTATE '42S21', NOT FOUND BEGIN DO 1; END; DROP TABLE IF EXISTS t; END",
  "CREATE PROCEDURE p() BEGIN UPDATE t SET handler = IF(a, 1, 2); CASE a WHEN 1 THEN DO 1; ELSE BEGIN END; END CASE; END",
  "CREATE PROCEDURE p() DROP VIEW IF EXISTS v",
  "CREATE PROCEDURE p()\nALTER TABLE t ADD a int",
  "CREATE FUNCTION f() RETURNS char(1) CHARACTER SET utf8 BEGIN RETURN ';'; END",
  "CREATE FUNCTION f() RETURNS int RETURN IF(a, 1, 2)",
  "CREATE DEFINER=`a`@`%` TRIGGER g BEFORE UPDATE ON t FOR EACH ROW IF a THEN SET NEW.b = 1; END IF",
  "CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.b = CASE WHEN a THEN 1 END",
  "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO BEGIN DELETE FROM t; END",
  "BEGIN NOT ATOMIC IF a THEN DO 1; END IF; END",
  "FOR i IN 1..3 DO DO i; END FOR",
  "BEGIN",
];

const SCRIPTS: [name: string, sql: string, statements: string[]][] = [
  ["quotes", String.raw`DO ';', "\";", 'a'';';;DO ` + "`;\n`", [String.raw`DO ';', "\";", 'a'';'`, "DO `;\n`"]],
  ["comments", "# a;\n--b;\n/* c; */ DO 1--2; DO /* ; */ 3 -- '\n;", ["DO 1--2", "DO /* ; */ 3 -- '"]],
  ["executable comments", "/*M!999999\\- sandbox */\n/*!40101 SET a = 1 */;", ["/*!40101 SET a = 1 */"]],
  ["DELIMITER", "delimiter $$\nDO 1; DO 2$$\nDO '$$'$$\nDELIMITER ;\nDO 3;", ["DO 1", "DO 2", "DO '$$'", "DO 3"]],
  ["a delimiter on the next line", "DELIMITER\n//\nDO 1//", ["DO 1"]],
  ["a column called delimiter", "UPDATE t SET\ndelimiter = ',';", ["UPDATE t SET\ndelimiter = ','"]],
  ["other client commands", "source a.sql\n\\W\nuse shop\nDO 1\\G DO 2", ["source a.sql", "use shop", "DO 1", "DO 2"]],
  ["a byte-order mark and CRLF", "\uFEFFDELIMITER ;;\r\nDO 1;;\r\nDO 2;;\r\n", ["DO 1", "DO 2"]],
];

const HALF_TYPED = [
  "ALTER TABLE t ADD;",
  "ALTER TABLE t ADD",
  "ALTER TABLE t ADD b int",
  "CREATE TABLE u (a int,",
  "ALTER TABLE t ADD b char(1) DEFAULT 'x;",
  "ALTER TABLE t ADD `b int;",
  "ALTER TABLE t /* ADD b int;",
  "UPDATE t SET;",
  "SET foreign_key_checks = 0",
  "CREATE PROCEDURE p() BEGIN DO 1;",
];

describe("splitting a MySQL script", () => {
  for (const body of BODIES)
    it(body, async () => assert.deepEqual(await statementsIn("mariadb", `${body};\nDO 9;`), [body, "DO 9"]));

  for (const [name, sql, statements] of SCRIPTS)
    it(name, async () => assert.deepEqual(await statementsIn("mysql", sql), statements));

  for (const line of HALF_TYPED)
    it(`${line} is one error, and hides nothing`, async () => {
      const sql = `${line}\nALTER TABLE \`t\` ADD z char(1) DEFAULT 'z';`;
      const { refusals, tables } = await replayed("mysql", ["CREATE TABLE t (a int);", sql]);
      assert.deepEqual(
        refusals.map(({ code }) => code),
        ["syntax-error"],
      );
      assert.ok(line.includes(refusals[0].text), refusals[0].text);
      assert.deepEqual(tables, { t: "a int, z char(1) = z" });
    });
});
