import type { DottedNameAt } from "../ddl/lookup";
import { ParseError, type Cursor } from "../syntax/cursor";
import type { NameAt } from "../tables";

const RESERVED_ON_BOTH = `ACCESSIBLE ADD ALL ALTER ANALYZE AND AS ASC ASENSITIVE BEFORE BETWEEN BIGINT BINARY BLOB BOTH BY
  CALL CASCADE CASE CHANGE CHAR CHARACTER CHECK COLLATE COLUMN CONDITION CONSTRAINT CONTINUE CONVERT CREATE CROSS
  CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR DATABASES DAY_HOUR DAY_MICROSECOND DAY_MINUTE DAY_SECOND
  DEC DECIMAL DECLARE DEFAULT DELAYED DELETE DESC DESCRIBE DETERMINISTIC DISTINCT DISTINCTROW DIV DOUBLE DROP DUAL EACH
  ELSE ELSEIF ENCLOSED ESCAPED EXCEPT EXISTS EXIT EXPLAIN FALSE FETCH FLOAT FLOAT4 FLOAT8 FOR FORCE FOREIGN FROM FULLTEXT
  GRANT GROUP HAVING HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE HOUR_SECOND IF IGNORE IN INDEX INFILE INNER INOUT
  INSENSITIVE INSERT INT INT1 INT2 INT3 INT4 INT8 INTEGER INTERSECT INTERVAL INTO IS ITERATE JOIN KEY KEYS KILL LEADING
  LEAVE LEFT LIKE LIMIT LINEAR LINES LOAD LOCALTIME LOCALTIMESTAMP LOCK LONG LONGBLOB LONGTEXT LOOP LOW_PRIORITY MATCH
  MAXVALUE MEDIUMBLOB MEDIUMINT MEDIUMTEXT MIDDLEINT MINUTE_MICROSECOND MINUTE_SECOND MOD MODIFIES NATURAL
  NO_WRITE_TO_BINLOG NOT NULL NUMERIC ON OPTIMIZE OPTIONALLY OR ORDER OUT OUTER OUTFILE OVER PARTITION PRECISION PRIMARY
  PROCEDURE PURGE RANGE READ READ_WRITE READS REAL RECURSIVE REFERENCES REGEXP RELEASE RENAME REPEAT REPLACE REQUIRE
  RESIGNAL RESTRICT RETURN REVOKE RIGHT RLIKE ROW_NUMBER ROWS SCHEMAS SECOND_MICROSECOND SELECT SENSITIVE SEPARATOR SET
  SHOW SIGNAL SMALLINT SPATIAL SPECIFIC SQL SQL_BIG_RESULT SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT SQLEXCEPTION SQLSTATE
  SQLWARNING SSL STARTING STRAIGHT_JOIN TABLE TERMINATED THEN TINYBLOB TINYINT TINYTEXT TO TRAILING TRIGGER TRUE UNDO
  UNION UNIQUE UNLOCK UNSIGNED UPDATE USAGE USE USING UTC_DATE UTC_TIME UTC_TIMESTAMP VALUES VARBINARY VARCHAR
  VARCHARACTER VARYING WHEN WHERE WHILE WITH WRITE XOR YEAR_MONTH ZEROFILL`;
const RESERVED_ON_MYSQL = `CUME_DIST DATABASE DENSE_RANK EMPTY FIRST_VALUE FUNCTION GENERATED GET GROUPING GROUPS
  IO_AFTER_GTIDS IO_BEFORE_GTIDS JSON_TABLE LAG LAST_VALUE LATERAL LEAD NTH_VALUE NTILE OF OPTIMIZER_COSTS OPTION
  PERCENT_RANK RANK ROW SCHEMA STORED SYSTEM VIRTUAL WINDOW`;

export const RESERVED_WORDS = {
  mysql: new Set(`${RESERVED_ON_BOTH} ${RESERVED_ON_MYSQL}`.split(/\s+/)),
  mariadb: new Set(`${RESERVED_ON_BOTH} OFFSET RETURNING`.split(/\s+/)),
};

export function atIdentifier(cursor: Cursor): boolean {
  return cursor.atName() && !RESERVED_WORDS[cursor.dialect === "mariadb" ? "mariadb" : "mysql"].has(cursor.peek().key);
}

function requireUnreserved(cursor: Cursor, expected: string): void {
  if (!cursor.atName() || atIdentifier(cursor)) return;
  const { value, start, end } = cursor.peek();
  const advice = `${value} is a reserved word: as a name, write \`${value}\`.`;
  throw new ParseError(`Syntax error at "${value}": expected ${expected}. ${advice}`, { start, end });
}

export function identifier(cursor: Cursor, expected: string): NameAt {
  requireUnreserved(cursor, expected);
  return cursor.name(expected);
}

/** Any word is a name when a dot touches it. */
export function dottedName(cursor: Cursor, expected = "a table name"): DottedNameAt {
  if (cursor.peek(1).key !== ".") requireUnreserved(cursor, expected);
  return cursor.qualifiedName(expected);
}

/** A character set, a collation or an engine, in lower case. */
export function settingName(cursor: Cursor): string {
  return (cursor.acceptKind("string")?.value ?? cursor.name().name).toLowerCase();
}

/** Within a table's definition only MariaDB takes IF EXISTS and IF NOT EXISTS. */
export function acceptGuard(cursor: Cursor, ...keys: string[]): boolean {
  const { start } = cursor.peek();
  if (!cursor.accept(...keys)) return false;
  if (cursor.dialect === "mariadb") return true;
  const message = `Syntax error: MySQL has no ${keys.join(" ")} here. If the server is MariaDB, set dialect: mariadb.`;
  throw new ParseError(message, cursor.spanFrom(start));
}

/** MariaDB's lock timeout. */
export function skipWait(cursor: Cursor): void {
  if (cursor.dialect !== "mariadb") return;
  if (cursor.at("WAIT") && cursor.peek(1).kind === "number") cursor.position += 2;
  else cursor.accept("NOWAIT");
}
