import { sqlStateOfCondition } from "../../postgres/refusals";

/** Classes of errors, and errors that only a program raises. */
const OTHER_CONDITIONS = new Map([
  ["others", ""],
  ["data_exception", "22000"],
  ["integrity_constraint_violation", "23000"],
  ["invalid_transaction_state", "25000"],
  ["syntax_error_or_access_rule_violation", "42000"],
  ["plpgsql_error", "P0000"],
  ["raise_exception", "P0001"],
  ["no_data_found", "P0002"],
]);

/** A condition that no replayed statement can raise stands for itself, so that `RAISE` and `WHEN` still meet. */
export function sqlStateOf(condition: string): string {
  return OTHER_CONDITIONS.get(condition) ?? sqlStateOfCondition(condition) ?? condition;
}
