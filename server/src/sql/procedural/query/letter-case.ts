import type { Expression } from "../../syntax/ast";
import type { Frame } from "../frame";
import type { Value } from "../value";

/** The columns of MySQL 8's information_schema that have a binary collation. MariaDB's have none. */
const BINARY_COLUMN =
  /^(?:(?:referenced_)?table_(?:name|type)|event_object_table|column_(?:type|key|default)|(?:data|constraint|index|routine)_type|(?:update|delete)_rule)$/i;
const PRIVATE_LETTERS = 0xe100;

/** Whether a comparison with this operand tells `a` from `A`, on a server that otherwise does not. */
export function mindsCase(frame: Frame, operand: Expression): boolean {
  if (operand.kind === "operator") return operand.operator === "BINARY";
  if (operand.kind !== "name" || frame.dialect !== "mysql") return false;
  return BINARY_COLUMN.test(operand.parts.at(-1) ?? "") && !frame.variable(operand.parts.join("."));
}

/** Swaps the capitals for characters that have no lower case. */
export function withCaseKept(value: Value): Value {
  return typeof value === "string"
    ? value.replace(/[A-Z]/g, (capital) => String.fromCharCode(PRIVATE_LETTERS + capital.charCodeAt(0)))
    : value;
}
