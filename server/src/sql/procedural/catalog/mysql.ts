import type { Column } from "../../../schema/table";
import { shapeOf } from "../../../schema/type-shape";
import { checksForeignKeys } from "../../mysql/session";
import type { Frame } from "../frame";
import type { BuiltIn, BuiltIns } from "../language";
import { spell } from "../query/cast";
import { SOMETHING, UNKNOWN, type Value } from "../value";
import { collationOf, columnsView, STANDARD_VIEWS, tableFields } from "./information-schema";
import { databaseName, indexesOf, modifiersOf } from "./objects";
import { perTable, type View } from "./view";

const TEXT_LENGTHS: Readonly<Record<string, number>> = {
  tinytext: 255,
  text: 65_535,
  mediumtext: 16_777_215,
  longtext: 4_294_967_295,
};

function defaultOf(frame: Frame, column: Column): Value {
  const isMariadb = frame.dialect === "mariadb";
  if (!column.default) return isMariadb && column.nullable ? "NULL" : null;
  const { constant } = column.default;
  const { kind } = shapeOf(frame.execution.catalog, column.type);
  if (constant === undefined)
    return /^(?:current_timestamp|now\(\))$/i.test(column.default.sql) && !isMariadb ? "CURRENT_TIMESTAMP" : SOMETHING;
  if (kind === "text" || kind === "enum") return isMariadb ? `'${constant.replaceAll("'", "''")}'` : constant;
  return (kind === "integer" || kind === "boolean") && /^-?\d+$/.test(constant) ? constant : SOMETHING;
}

function extraOf(frame: Frame, { identity, generated, touchedOnUpdate, default: initial }: Column): Value {
  if (identity) return "auto_increment";
  if (generated) return generated.stored ? "STORED GENERATED" : "VIRTUAL GENERATED";
  if (touchedOnUpdate) return `${UNKNOWN}on update CURRENT_TIMESTAMP${UNKNOWN}`;
  return initial && initial.constant === undefined && frame.dialect === "mysql" ? "DEFAULT_GENERATED" : "";
}

/** The snapshot keeps no list of a table's partitions. */
const PARTITIONS = perTable({ table: ["table_name"], schema: "table_schema" }, (table, frame) => [
  { ...tableFields(frame, table), partition_name: table.partitionKey ? SOMETHING : null },
]);

export const MYSQL_VIEWS: Readonly<Record<string, View>> = {
  ...STANDARD_VIEWS,
  columns: columnsView((column, table, frame) => {
    const type = /^\w+/.exec(column.type)?.[0] ?? UNKNOWN;
    const indexes = indexesOf(table);
    const leading = indexes.filter(({ parts }) => parts[0]?.column === column.name);
    const primary = indexes.find(({ constraint }) => constraint?.kind === "primary key");
    // Without a primary key, the first unique key on required columns is shown as one.
    const mayStandIn =
      !primary &&
      indexes.some(
        ({ unique, parts }) => unique && !column.nullable && parts.some((part) => part.column === column.name),
      );
    const key = leading.some(({ unique, parts }) => unique && parts.length === 1)
      ? "UNI"
      : leading.length > 0
        ? "MUL"
        : "";
    const isText = /char|text|enum|set/.test(type);
    return {
      data_type: type,
      column_type: column.type,
      column_default: defaultOf(frame, column),
      column_key: primary?.parts.some((part) => part.column === column.name) ? "PRI" : mayStandIn ? SOMETHING : key,
      extra: extraOf(frame, column),
      character_maximum_length:
        TEXT_LENGTHS[type] ??
        (/char|binary/.test(type) ? (modifiersOf(column)[0] ?? UNKNOWN) : /blob|enum|set/.test(type) ? UNKNOWN : null),
      datetime_precision: /time/.test(type) ? (modifiersOf(column)[0] ?? 0) : null,
      character_set_name: isText ? (column.characterSet ?? SOMETHING) : null,
      collation_name: isText ? collationOf(column) : null,
    };
  }),
  partitions: {
    keys: PARTITIONS.keys,
    rows: (frame, wanted) =>
      PARTITIONS.rows(frame, wanted).map(({ fields, sure }) => ({
        fields,
        sure: sure && fields.partition_name === null,
      })),
  },
  statistics: perTable({ table: ["table_name"], member: ["index_name"], schema: "table_schema" }, (table, frame) =>
    indexesOf(table).flatMap(({ name, unique, parts, method }) =>
      parts.map((part, at) => ({
        ...tableFields(frame, table),
        index_schema: databaseName(frame),
        index_name: name,
        non_unique: Number(!unique),
        seq_in_index: at + 1,
        column_name: part.column ?? null,
        sub_part: part.prefixLength ?? null,
        index_type: method?.toUpperCase() ?? "BTREE",
      })),
    ),
  ),
};

const version: BuiltIn = (_, { dialect, run }) => run.assumeVersion(dialect === "mariadb" ? "11.4.0-MariaDB" : "8.4.0");
const foreignKeyChecks: BuiltIn = (_, { execution }) => Number(checksForeignKeys(execution));

export const MYSQL_FUNCTIONS: BuiltIns = {
  database: (_, frame) => databaseName(frame),
  schema: (_, frame) => databaseName(frame),
  version,
  "@@version": version,
  "@@global.version": version,
  "@@foreign_key_checks": foreignKeyChecks,
  "@@session.foreign_key_checks": foreignKeyChecks,
  /** A value for `SET`. No program can call it: the grammar puts it there. */
  " setting": ([value = null], frame) => (/^\w+$/.test(spell(frame, value)) ? spell(frame, value) : "'unknown'"),
};
