// Schemas, types and synonyms.
import { keyOf } from "../../schema/catalog";
import { nameToCreate, qualify, sameLetters } from "../ddl/lookup";
import { dottedName, identifier } from "../ddl/names";
import type { Statement } from "../dialect";
import type { Cursor } from "../syntax/cursor";
import { refuse } from "./errors";
import { parseType, resolveType } from "./types";

/** What follows CREATE SCHEMA. */
export function parseCreateSchema(cursor: Cursor): Statement {
  cursor.accept("AUTHORIZATION");
  const { name } = identifier(cursor, "the name of the schema");
  return (execution) => void nameToCreate(execution, { qualifiers: [name], name });
}

/** What follows DROP SCHEMA. */
export function parseDropSchema(cursor: Cursor): Statement {
  cursor.accept("IF", "EXISTS");
  const { name } = identifier(cursor, "the name of the schema");
  return (execution) => {
    const { tables, schemas } = execution.catalog;
    const table = tables.find(({ schema }) => sameLetters(schema ?? "", name));
    if (table)
      refuse(execution, "schemaNotEmpty", `The schema ${name} cannot be dropped while it holds ${table.name}.`, {
        table,
      });
    execution.update({ schemas: schemas.filter((schema) => !sameLetters(schema, name)) });
  };
}

/** What follows CREATE TYPE: an alias, a table type or a CLR type. */
export function parseCreateType(cursor: Cursor): Statement {
  const written = dottedName(cursor, "the name of the type");
  const form = cursor.expectAny("FROM", "AS", "EXTERNAL");
  const base = form === "FROM" ? parseType(cursor) : undefined;
  const notNull = cursor.accept("NOT", "NULL");
  return (execution) => {
    const name = nameToCreate(execution, written);
    if (!name) return;
    const [{ types }, key] = [execution.catalog, keyOf("sqlserver", name)];
    const old = types.get(key);
    if (old && !old.uncertain) refuse(execution, "typeExists", `The type ${name.name} already exists.`);
    const kind = base ? "domain" : form === "AS" ? "composite" : "other";
    execution.update({
      types: types.set(key, { ...name, kind, notNull, baseType: base && resolveType(execution, base).type }),
    });
  };
}

/** What follows DROP TYPE. */
export function parseDropType(cursor: Cursor): Statement {
  cursor.accept("IF", "EXISTS");
  const name = dottedName(cursor, "the name of the type");
  return (execution) =>
    execution.update({ types: execution.catalog.types.remove(keyOf("sqlserver", qualify(execution, name))) });
}

/** What follows CREATE SYNONYM or CREATE EXTERNAL TABLE: statements may use the name as a table's. */
export function parseStandIn(cursor: Cursor): Statement {
  const { name } = dottedName(cursor, "a name");
  return (execution) => execution.update({ possibleTables: execution.catalog.possibleTables.add(name) });
}
