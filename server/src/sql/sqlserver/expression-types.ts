// The type of a computed column, or of a query's, where the server's rules for it are simple.
import type { Table } from "../../schema/table";
import { findMember } from "../ddl/lookup";
import type { ExpressionTyping } from "../ddl/query-shape";
import { baseOf, lengthOf } from "../ddl/type-text";
import type { Expression } from "../syntax/ast";
import { Cursor } from "../syntax/cursor";
import { parseExpression } from "../syntax/expression";
import { parseType, spellSystemType } from "./types";

const CAST_LENGTH = "30";
const INTEGERS = ["tinyint", "smallint", "int", "bigint"];
const RETURN_TYPES = new Map(
  Object.entries({
    int: ["count", "year", "month", "day", "datepart", "datediff", "checksum"],
    bigint: ["count_big", "datediff_big", "row_number"],
    datetime: ["getdate", "getutcdate"],
    "datetime2(7)": ["sysdatetime", "sysutcdatetime"],
    uniqueidentifier: ["newid"],
    "nvarchar(4000)": ["json_value"],
  }).flatMap(([type, functions]) => functions.map((name) => [name, type] as const)),
);

export function computedType(table: Table, sql: string): string | undefined {
  const cursor = new Cursor("sqlserver", sql);
  const expression = cursor.attempt(() => parseExpression(cursor));
  return expression && cursor.atEnd() ? typeOf(expression, table.columns) : undefined;
}

export const queryTyping: ExpressionTyping = (expression) => {
  const type = typeOf(expression, []);
  return type === undefined ? undefined : { type, nullable: expression.kind !== "literal" };
};

function typeOf(expression: Expression, columns: Table["columns"]): string | undefined {
  switch (expression.kind) {
    case "name":
      return findMember(columns, expression.parts.at(-1) ?? "")?.type;
    case "literal":
      return typeof expression.value === "number" && /^\d{1,9}$/.test(String(expression.value)) ? "int" : undefined;
    case "cast": {
      const cursor = new Cursor("sqlserver", expression.type);
      const written = cursor.attempt(() => parseType(cursor));
      return written && spellSystemType(written, CAST_LENGTH);
    }
    case "call": {
      const [name, [first]] = [expression.name.toLowerCase(), expression.args];
      const keepsType = /^(?:isnull|nullif)$/.test(name);
      return keepsType && first ? typeOf(first, columns) : RETURN_TYPES.get(name);
    }
    case "case": {
      const types = new Set(
        [...expression.branches.map(({ result }) => result), expression.otherwise].map((result) =>
          typeOf(result, columns),
        ),
      );
      return types.size === 1 ? [...types][0] : undefined;
    }
    case "operator":
      return operationType(expression, columns);
    default:
      return undefined;
  }
}

function operationType(expression: Expression & { kind: "operator" }, columns: Table["columns"]): string | undefined {
  // A long sum nests to the left, deeper than the stack allows.
  const operands: Expression[] = [];
  let rest: Expression | undefined = expression;
  for (; rest?.kind === "operator"; rest = rest.operands[0]) {
    if (!"+-*/%".includes(rest.operator)) return undefined;
    operands.push(...rest.operands.slice(1));
  }
  const types = [...operands, ...(rest ? [rest] : [])].map((operand) =>
    operand.kind === "literal" && typeof operand.value === "string"
      ? `varchar(${operand.value.length})`
      : (typeOf(operand, columns) ?? ""),
  );
  if (types.every((type) => INTEGERS.includes(type))) return INTEGERS.findLast((type) => types.includes(type));
  if (!types.every((type) => /^n?(?:var)?char$/.test(baseOf(type)))) return undefined;
  const [base, most] = types.some((type) => type.startsWith("n"))
    ? (["nvarchar", 4000] as const)
    : (["varchar", 8000] as const);
  const length = types.reduce((sum, type) => sum + (lengthOf(type) ?? Infinity), 0);
  return `${base}(${length === Infinity ? "max" : Math.min(length, most)})`;
}
