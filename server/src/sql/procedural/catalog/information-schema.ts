// The standard views. Each dialect adds its own columns to COLUMNS.
import { findTable } from "../../../schema/catalog";
import type { Column, Constraint, Table } from "../../../schema/table";
import { shapeOf } from "../../../schema/type-shape";
import type { Frame } from "../frame";
import { SOMETHING, UNKNOWN, type Fields, type Value } from "../value";
import { allRoutines, databaseName, indexesOf } from "./objects";
import { listing, openListing, perTable, rowFor, type TableKeys, type View } from "./view";

const BY_TABLE: TableKeys = { table: ["table_name"], schema: "table_schema" };
const BY_CONSTRAINT: TableKeys = { ...BY_TABLE, member: ["constraint_name"] };
const TABLE_TYPES = { table: "BASE TABLE", view: "VIEW", "foreign table": "FOREIGN", "materialized view": undefined };

const yesOrNo = (truth: boolean): string => (truth ? "YES" : "NO");

/** MySQL's schemas are its databases. */
function schemaName(frame: Frame, schema: string | null): string {
  return schema ?? databaseName(frame);
}

/** MySQL's. Where the files state none, the server's default is unknown. */
export function collationOf({ characterSet, collation }: Pick<Table, "characterSet" | "collation">): Value {
  return collation ?? (characterSet === undefined ? SOMETHING : `${characterSet}_${UNKNOWN}`);
}

export function tableFields(frame: Frame, table: Table): Fields {
  const catalog = frame.isMysql ? "def" : databaseName(frame);
  return { table_catalog: catalog, table_schema: schemaName(frame, table.schema), table_name: table.name };
}

function constraintFields(frame: Frame, table: Table, { name, nameUnknown }: Constraint): Fields {
  const fields = tableFields(frame, table);
  const spelled = nameUnknown && frame.dialect !== "sqlserver" ? SOMETHING : name;
  return {
    ...fields,
    constraint_catalog: fields.table_catalog ?? null,
    constraint_schema: schemaName(frame, table.schema),
    constraint_name: spelled,
  };
}

function constraintsOf(frame: Frame, table: Table): Constraint[] {
  const listed = table.constraints.filter(
    ({ kind }) => kind !== "default" && kind !== "not null" && kind !== "exclusion",
  );
  if (!frame.isMysql) return listed;
  const unique = table.indexes.filter((index) => index.unique);
  return [
    ...listed,
    ...unique.map(({ name, parts }): Constraint => ({
      name,
      kind: "unique",
      columns: parts.flatMap(({ column }) => column ?? []),
    })),
  ];
}

function perConstraint(
  keys: TableKeys,
  rowsOf: (constraint: Constraint, table: Table, frame: Frame) => Fields[],
): View {
  return perTable(keys, (table, frame) =>
    constraintsOf(frame, table).flatMap((constraint) =>
      rowsOf(constraint, table, frame).map((fields) => ({ ...constraintFields(frame, table, constraint), ...fields })),
    ),
  );
}

export function columnsView(ownFields: (column: Column, table: Table, frame: Frame) => Fields): View {
  return perTable(BY_TABLE, (table, frame) => {
    const shared = tableFields(frame, table);
    return (table.kind === "materialized view" ? [] : table.columns).map((column, at) => {
      const { kind, length, precision, scale, bits } = shapeOf(frame.execution.catalog, column.type);
      const names = {
        ...shared,
        column_name: column.name,
        ordinal_position: frame.dialect === "postgres" ? column.id : at + 1,
      };
      // A view's types and nullability are only partly worked out.
      if (table.view && (frame.dialect !== "postgres" || column.type === "unknown")) return names;
      const isSized = kind === "bits" || kind === "binary" || kind === "other";
      return {
        ...names,
        is_nullable: yesOrNo(column.nullable),
        character_maximum_length: kind === "text" ? (length ?? null) : isSized ? UNKNOWN : null,
        numeric_precision:
          kind === "decimal"
            ? (precision ?? null)
            : kind === "integer" && frame.dialect === "postgres"
              ? (bits ?? UNKNOWN)
              : UNKNOWN,
        numeric_scale: kind === "decimal" ? (scale ?? null) : UNKNOWN,
        ...ownFields(column, table, frame),
      };
    });
  });
}

function referencedKey(frame: Frame, { references }: Constraint): Value {
  const target = references && findTable(frame.execution.catalog, references.table);
  const columns = references?.columns.join();
  return (
    (target &&
      indexesOf(target).find(({ unique, parts }) => unique && parts.map(({ column }) => column).join() === columns)
        ?.name) ??
    UNKNOWN
  );
}

export const STANDARD_VIEWS: Readonly<Record<string, View>> = {
  tables: perTable(BY_TABLE, (table, frame) => {
    const type = table.temporary ? "LOCAL TEMPORARY" : TABLE_TYPES[table.kind];
    const options = { engine: table.view ? null : (table.engine ?? "InnoDB"), table_collation: collationOf(table) };
    return type === undefined ? [] : [{ ...tableFields(frame, table), table_type: type, ...options }];
  }),
  views: perTable(BY_TABLE, (table, frame) => (table.kind === "view" ? [tableFields(frame, table)] : [])),
  table_constraints: perTable(BY_CONSTRAINT, (table, frame) => {
    // PostgreSQL lists each NOT NULL as a check, under a name made of numbers; the first is public's.
    const required =
      frame.dialect === "postgres" && table.kind === "table" ? table.columns.filter(({ nullable }) => !nullable) : [];
    const notNull = required.map(({ id }): Constraint => ({
      name: `2200_${UNKNOWN}_${id}_not_null`,
      kind: "check",
      columns: [],
    }));
    return [...constraintsOf(frame, table), ...notNull].map((constraint) => ({
      ...constraintFields(frame, table, constraint),
      constraint_type: constraint.kind.toUpperCase(),
      is_deferrable: yesOrNo(constraint.deferrable === true),
    }));
  }),
  key_column_usage: perConstraint(
    { ...BY_CONSTRAINT, target: ["referenced_table_name"] },
    ({ kind, columns, references }, _, frame) =>
      (kind === "check" ? [] : columns).map((column, at) => ({
        column_name: column,
        ordinal_position: at + 1,
        position_in_unique_constraint: references ? UNKNOWN : null,
        referenced_table_schema: references ? schemaName(frame, references.table.schema) : null,
        referenced_table_name: references?.table.name ?? null,
        referenced_column_name: references ? (references.columns[at] ?? UNKNOWN) : null,
      })),
  ),
  constraint_column_usage: perConstraint(
    { table: [], member: ["constraint_name"], target: ["table_name"] },
    ({ columns, references }, table, frame) => {
      // For a foreign key, PostgreSQL lists the columns that it refers to.
      const used = references && frame.dialect === "postgres" ? references : { table, columns };
      return used.columns.map((column) => ({
        table_schema: used.table.schema,
        table_name: used.table.name,
        column_name: column,
      }));
    },
  ),
  referential_constraints: perConstraint({ ...BY_CONSTRAINT, schema: "constraint_schema" }, (constraint, _, frame) => {
    const { references } = constraint;
    if (!references) return [];
    // MariaDB says RESTRICT where no action is stated, and the snapshot does not keep whether one was.
    const rule = (action: string): string =>
      frame.dialect === "mariadb" && action === "no action" ? SOMETHING : action.toUpperCase();
    const target = {
      unique_constraint_schema: schemaName(frame, references.table.schema),
      unique_constraint_name: referencedKey(frame, constraint),
    };
    return [
      {
        ...target,
        referenced_table_name: references.table.name,
        delete_rule: rule(references.onDelete),
        update_rule: rule(references.onUpdate),
      },
    ];
  }),
  check_constraints: perConstraint({ ...BY_CONSTRAINT, schema: "constraint_schema" }, ({ kind }) =>
    kind === "check" ? [{}] : [],
  ),
  triggers: perTable({ table: ["event_object_table"], schema: "event_object_schema" }, (table, frame) =>
    table.triggers.flatMap(({ name, events }) =>
      events
        .filter((event) => event !== "truncate")
        .map((event) => ({
          trigger_schema: schemaName(frame, table.schema),
          trigger_name: name,
          event_manipulation: event.toUpperCase(),
          event_object_schema: schemaName(frame, table.schema),
          event_object_table: table.name,
        })),
    ),
  ),
  routines: listing((frame) =>
    allRoutines(frame).map((routine) =>
      rowFor(routine, {
        routine_schema: schemaName(frame, routine.schema),
        specific_schema: schemaName(frame, routine.schema),
        routine_name: routine.name,
        routine_type: routine.kind.toUpperCase(),
      }),
    ),
  ),
  sequences: listing(({ execution }) =>
    [...execution.catalog.sequences.values()].map((sequence) =>
      rowFor(sequence, { sequence_schema: sequence.schema, sequence_name: sequence.name }),
    ),
  ),
  schemata: openListing("schema_name", (frame) =>
    (frame.isMysql ? [databaseName(frame)] : [...frame.execution.catalog.schemas]).map((name) => ({
      schema_name: name,
    })),
  ),
};
