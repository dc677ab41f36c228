import { displayName } from "../../schema/catalog";
import type { QualifiedName, Table } from "../../schema/table";
import { didYouMean, nearMiss } from "../../text/near-miss";
import type { Execution } from "../execution";
import type { RefusalCode } from "../refusal";
import type { NameAt } from "../tables";
import { quoteIdentifier } from "./names";

/** The server's conditions, by the names that an exception handler gives them. */
const CONDITIONS = {
  active_sql_transaction: ["25001", "invalid-definition"],
  cannot_coerce: ["42846", "invalid-definition"],
  datatype_mismatch: ["42804", "invalid-definition"],
  dependent_objects_still_exist: ["2BP01", "dependent-objects"],
  duplicate_column: ["42701", "already-exists"],
  duplicate_function: ["42723", "already-exists"],
  duplicate_object: ["42710", "already-exists"],
  duplicate_schema: ["42P06", "already-exists"],
  duplicate_table: ["42P07", "already-exists"],
  feature_not_supported: ["0A000", "invalid-definition"],
  generated_always: ["428C9", "invalid-definition"],
  invalid_column_definition: ["42611", "invalid-definition"],
  invalid_column_reference: ["42P10", "invalid-definition"],
  invalid_foreign_key: ["42830", "invalid-definition"],
  invalid_function_definition: ["42P13", "invalid-definition"],
  invalid_name: ["42602", "invalid-definition"],
  invalid_object_definition: ["42P17", "invalid-definition"],
  invalid_parameter_value: ["22023", "invalid-definition"],
  invalid_savepoint_specification: ["3B001", "unknown-object"],
  invalid_schema_name: ["3F000", "unknown-object"],
  invalid_table_definition: ["42P16", "invalid-definition"],
  invalid_text_representation: ["22P02", "invalid-definition"],
  object_not_in_prerequisite_state: ["55000", "invalid-definition"],
  syntax_error: ["42601", "invalid-definition"],
  too_many_columns: ["54011", "invalid-definition"],
  undefined_column: ["42703", "unknown-column"],
  undefined_function: ["42883", "unknown-object"],
  undefined_object: ["42704", "unknown-object"],
  undefined_table: ["42P01", "unknown-object"],
  unique_violation: ["23505", "already-exists"],
  wrong_object_type: ["42809", "invalid-definition"],
} as const satisfies Record<string, readonly [string, RefusalCode]>;

export type Condition = keyof typeof CONDITIONS;

export function refuse(
  execution: Execution,
  condition: Condition,
  message: string,
  table?: Table,
  column?: string,
): never {
  const [sqlState, code] = CONDITIONS[condition];
  return execution.refuse({ code, sqlState, message, table, column });
}

/** Refuses a name that is not among `candidates`, and suggests the nearest. */
export function refuseMissing(
  execution: Execution,
  condition: Condition,
  message: string,
  missing: NameAt,
  candidates: Iterable<string>,
  table?: Table,
): never {
  const [sqlState, code] = CONDITIONS[condition];
  const near = nearMiss(missing.name, candidates);
  const suggestion =
    near === undefined ? undefined : { place: execution.locate(missing.span), replacement: quoteIdentifier(near) };
  return execution.refuse({ code, sqlState, message: message + didYouMean(near), table, suggestion });
}

export function shown(name: QualifiedName): string {
  return displayName("postgres", name);
}

export function sqlStateOfCondition(name: string): string | undefined {
  return Object.hasOwn(CONDITIONS, name) ? CONDITIONS[name as Condition][0] : undefined;
}
