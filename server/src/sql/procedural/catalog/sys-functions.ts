import { findColumn, keyOf } from "../../../schema/catalog";
import type { Column, Table } from "../../../schema/table";
import { belongsToHost, lookUpTable, qualify, type DottedName } from "../../ddl/lookup";
import { Cursor } from "../../syntax/cursor";
import { mayHaveTable } from "../../wildcards";
import type { Frame } from "../frame";
import type { BuiltIn, BuiltIns } from "../language";
import { onKnownText } from "../query/functions";
import { either, isKnown, ObjectId, SOMETHING, textOf, UNKNOWN, type Fields, type Value } from "../value";
import { databaseName, indexesOf, modifiersOf, schemaId } from "./objects";
import { isBuiltInType, maxLength, objectId, SYS_VIEWS, typeId } from "./sys";
import { isHostSchema } from "./view";

const SERVER_PROPERTIES = new Map([
  ["productmajorversion", "16"],
  ["productversion", `16.${UNKNOWN}`],
]);
const OBJECT_TESTS = new Map([
  ["isusertable", ["U"]],
  ["istable", ["U"]],
  ["isview", ["V"]],
  ["isprocedure", ["P"]],
  ["isforeignkey", ["F"]],
  ["isprimarykey", ["PK"]],
  ["istrigger", ["TR"]],
  ["isconstraint", ["PK", "UQ", "F", "C", "D"]],
]);

function parseName(text: string): DottedName {
  const cursor = new Cursor("sqlserver", text);
  const name = cursor.attempt(() => cursor.qualifiedName());
  if (name && cursor.atEnd()) return name;
  const parts = text.split(".");
  return { name: parts.pop() ?? "", qualifiers: parts };
}

/** The row of sys.objects or sys.sequences for a name. */
function findObject(frame: Frame, dotted: DottedName): Fields | undefined {
  const { key } = objectId(frame, qualify(frame.execution, dotted));
  const wanted = (column: string): Value[] | undefined => (column === "name" ? [dotted.name] : undefined);
  const rows = [SYS_VIEWS.objects, SYS_VIEWS.sequences].flatMap((view) => view?.rows(frame, wanted) ?? []);
  return rows.find(({ fields }) => fields.object_id instanceof ObjectId && fields.object_id.key === key)?.fields;
}

function objectIdOf(frame: Frame, text: string, type: string | undefined): Value {
  const { execution } = frame;
  const dotted = parseName(text);
  const table = lookUpTable(execution, dotted);
  const routine = execution.catalog.routines.get(keyOf("sqlserver", qualify(execution, dotted)))?.[0];
  const found = table
    ? { object_id: objectId(frame, table, table), type: table.kind === "view" ? "V" : "U" }
    : routine?.kind === "procedure"
      ? { object_id: objectId(frame, routine), type: "P" }
      : findObject(frame, dotted);
  const id = found?.object_id;
  if (!(id instanceof ObjectId))
    return (belongsToHost(execution, dotted) && !dotted.name.startsWith("#")) ||
      mayHaveTable(execution.catalog, dotted.name)
      ? UNKNOWN
      : null;
  if (type !== undefined && type.trim().toUpperCase() !== found?.type) return null;
  return (id.table ?? routine)?.uncertain ? either([id, null]) : id;
}

function onTable(compute: (table: Table, name: string, property: string) => Value): BuiltIn {
  return ([id = null, name = null, property = ""]) => {
    if (id === null || name === null) return null;
    return id instanceof ObjectId && id.table && !id.table.uncertain && isKnown(name)
      ? compute(id.table, textOf(name), textOf(property).toLowerCase())
      : UNKNOWN;
  };
}

function onColumn(compute: (column: Column, property: string) => Value): BuiltIn {
  return onTable((table, name, property) => {
    const column = findColumn("sqlserver", table, name);
    return column ? compute(column, property) : table.view && table.columns.length === 0 ? UNKNOWN : null;
  });
}

function columnProperty(column: Column, property: string): Value {
  if (property === "columnid") return column.id;
  if (property === "allowsnull") return Number(column.nullable);
  if (property === "isidentity") return Number(column.identity !== undefined);
  if (property === "iscomputed") return Number(column.generated !== undefined);
  if (!/^(?:precision|charmaxlen)$/.test(property) || !/char|binary|decimal|numeric/.test(column.type))
    return SOMETHING;
  return modifiersOf(column)[0] ?? -1;
}

const nameOfId: BuiltIn = ([id = null]) =>
  id instanceof ObjectId ? id.name.name : id === null || id === 0 ? null : UNKNOWN;

export const SQLSERVER_FUNCTIONS: BuiltIns = {
  object_id: onKnownText(([text = "", type], frame) => objectIdOf(frame, text, type)),
  object_name: nameOfId,
  type_name: nameOfId,
  object_schema_name: ([id = null]) => (id instanceof ObjectId ? id.name.schema : id === null ? null : UNKNOWN),
  objectproperty([id = null, property = null], frame) {
    const types = OBJECT_TESTS.get(textOf(property).toLowerCase());
    if (!(id instanceof ObjectId) || !types) return id === null ? null : UNKNOWN;
    const type = findObject(frame, { qualifiers: [id.name.schema ?? ""], name: id.name.name })?.type;
    return typeof type === "string" ? Number(types.includes(type)) : UNKNOWN;
  },
  col_length: onKnownText(([table = "", column = ""], frame) =>
    onColumn(maxLength)([objectIdOf(frame, table, undefined), column.replace(/^\[(.*)\]$/s, "$1")], frame),
  ),
  col_name: onTable((table, id) => table.columns.find((column) => String(column.id) === id)?.name ?? null),
  columnproperty: onColumn(columnProperty),
  indexproperty: onTable((table, name, property) => {
    const index = indexesOf(table).find((other) => other.name.toLowerCase() === name.toLowerCase());
    return index ? (property === "isunique" ? Number(index.unique) : SOMETHING) : null;
  }),
  type_id: onKnownText(([text = ""], { execution }) => {
    const dotted = parseName(text);
    const type = execution.catalog.types.get(keyOf("sqlserver", qualify(execution, dotted)));
    return type?.uncertain ? UNKNOWN : type || isBuiltInType(dotted.name) ? typeId(dotted.name) : null;
  }),
  schema_id([name = "dbo"], frame) {
    const [schema = null] = frame.schemas(textOf(name));
    return isHostSchema(frame, schema) ? UNKNOWN : schemaId(schema);
  },
  schema_name: (args, frame) => (args.length === 0 ? "dbo" : nameOfId(args, frame)),
  db_name: (args, frame) => (args.length === 0 ? databaseName(frame) : UNKNOWN),
  serverproperty: onKnownText(([name = ""], { run }) =>
    run.assumeVersion(SERVER_PROPERTIES.get(name.toLowerCase()) ?? UNKNOWN),
  ),
  error_number: (_, { handling }) => (handling ? (handling.details.errorNumber ?? SOMETHING) : null),
  // A statement that fails outside TRY has already ended the replay of its batch.
  "@@error": () => 0,
};
