import type { Span } from "../../text/place";
import { readExpression, type WrittenExpression } from "../ddl/expression";
import type { Cursor } from "../syntax/cursor";
import { acceptSetting } from "./element-syntax";
import { acceptEncoding, type Encoding } from "./encoding";
import { settingName } from "./words";

export interface Partitioning {
  readonly strategy: string;
  readonly key?: WrittenExpression;
  readonly span: Span;
}

export interface TableOptions {
  encoding: Encoding;
  engine?: string;
  /** The table's partitioning is removed, or replaced by `partitioning`. */
  repartitions?: boolean;
  partitioning?: Partitioning;
}

const SETTINGS = `AUTOEXTEND_SIZE AUTO_INCREMENT AVG_ROW_LENGTH CHECKSUM TABLE_CHECKSUM COMMENT COMPRESSION CONNECTION
  DELAY_KEY_WRITE DIRECTORY ENCRYPTION ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE MAX_ROWS MIN_ROWS PACK_KEYS PAGE_CHECKSUM
  PASSWORD ROW_FORMAT SECONDARY_ENGINE SECONDARY_ENGINE_ATTRIBUTE SEQUENCE STATS_AUTO_RECALC STATS_PERSISTENT
  STATS_SAMPLE_PAGES STORAGE TABLESPACE TRANSACTIONAL UNION ALGORITHM LOCK`.split(/\s+/);

/** Adds the option that comes next, if one does. */
export function acceptTableOption(cursor: Cursor, options: TableOptions): boolean {
  if (cursor.at("DEFAULT") && /^(?:CHAR|COLLATE)/.test(cursor.peek(1).key)) cursor.next();
  const encoding = acceptEncoding(cursor, options.encoding);
  if (encoding) options.encoding = encoding;
  else if (cursor.accept("ENGINE")) {
    cursor.accept("=");
    options.engine = settingName(cursor);
  } else if (cursor.at("PARTITION", "BY"))
    Object.assign(options, { repartitions: true, partitioning: parsePartitioning(cursor) });
  else if (cursor.accept("REMOVE", "PARTITIONING")) options.repartitions = true;
  else {
    if (cursor.peek(1).key === "DIRECTORY") cursor.acceptAny("DATA", "INDEX");
    return (
      acceptSetting(cursor, SETTINGS) ||
      cursor.accept("START", "TRANSACTION") ||
      (cursor.dialect === "mariadb" && cursor.accept("WITH", "SYSTEM", "VERSIONING"))
    );
  }
  return true;
}

function parsePartitioning(cursor: Cursor): Partitioning {
  const { start } = cursor.peek();
  cursor.expect("PARTITION", "BY");
  cursor.accept("LINEAR");
  const strategy = cursor.expectAny("HASH", "KEY", "RANGE", "LIST", "SYSTEM_TIME").toLowerCase();
  cursor.accept("COLUMNS");
  acceptSetting(cursor, ["ALGORITHM"]);
  const hasKey = cursor.at("(") && !cursor.at("(", ")") && !cursor.at("(", "PARTITION");
  const key = hasKey ? readExpression(cursor, () => cursor.skip()) : undefined;
  const span = cursor.spanFrom(start);
  while (!cursor.atEnd() && !atQuery(cursor) && !cursor.atAny("AS", "IGNORE", "REPLACE", ";")) cursor.skip();
  return { strategy, key, span };
}

export function atQuery(cursor: Cursor): boolean {
  let ahead = 0;
  while (cursor.peek(ahead).key === "(") ahead++;
  const { key } = cursor.peek(ahead);
  return key === "WITH" ? cursor.peek(ahead + 1).key !== "SYSTEM" : ["SELECT", "TABLE", "VALUES"].includes(key);
}
