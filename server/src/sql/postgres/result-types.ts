// The type of an expression, where it can be told for certain.
import type { A_Const, A_Expr, FuncCall, Node, SQLValueFunction, SubLink } from "libpg-query";
import type { Execution } from "../execution";
import { baseOf, MOMENTS_BY_WIDTH, NUMBERS_BY_WIDTH, STRINGS } from "./casts";
import { builtInResult } from "./functions";
import { dottedName, nodesOf, strings } from "./nodes";
import { resolveRoutines } from "./search-path";
import { elementOf, fieldsOf, spellType, withoutModifiers } from "./type-names";

/** The type of a quoted literal or of NULL, which their surroundings settle. */
export const LITERAL = "literal";

export type MaybeType = string | undefined;

interface TypeScope {
  readonly execution: Execution;
  columnType(fields: readonly string[]): MaybeType;
  subqueryType(query: Node | undefined): MaybeType;
}

export function typeOf(scope: TypeScope, node: Node | undefined): MaybeType {
  if (!node) return LITERAL;
  const typesOf = (nodes: readonly (Node | undefined)[] = []): MaybeType[] => nodes.map((item) => typeOf(scope, item));
  if ("A_Const" in node) return constantType(node.A_Const);
  if ("ColumnRef" in node) return scope.columnType(strings(node.ColumnRef.fields));
  if ("TypeCast" in node) return spellType(scope.execution, node.TypeCast.typeName);
  if ("FuncCall" in node) return callType(scope, node.FuncCall);
  if ("A_Expr" in node) return operatorType(scope, node.A_Expr);
  if ("BoolExpr" in node || "NullTest" in node || "BooleanTest" in node) return "boolean";
  if ("SQLValueFunction" in node) return valueFunctionType(node.SQLValueFunction);
  if ("CoalesceExpr" in node) return commonType(typesOf(node.CoalesceExpr.args));
  if ("MinMaxExpr" in node) return commonType(typesOf(node.MinMaxExpr.args));
  if ("CollateClause" in node) return typeOf(scope, node.CollateClause.arg);
  if ("SubLink" in node) return subLinkType(scope, node.SubLink);
  if ("A_ArrayExpr" in node)
    return node.A_ArrayExpr.elements && arrayOf(commonType(typesOf(node.A_ArrayExpr.elements)));
  if ("CaseExpr" in node) {
    const results = nodesOf(node.CaseExpr.args, "CaseWhen").map(({ result }) => result);
    return commonType(typesOf([node.CaseExpr.defresult, ...results]));
  }
  if (!("A_Indirection" in node)) return undefined;
  return indirectionType(scope, typeOf(scope, node.A_Indirection.arg), node.A_Indirection.indirection ?? []);
}

/** What a literal becomes when nothing else settles it. */
export function settled(type: MaybeType): MaybeType {
  return type === LITERAL ? "text" : type;
}

/** The type of the branches of a CASE or a UNION. Modifiers survive only when all have the same. */
export function commonType(types: readonly MaybeType[]): MaybeType {
  if (types.every((type) => type === types[0])) return settled(types[0]);
  if (types.includes(undefined)) return undefined;
  const distinct = [
    ...new Set(types.flatMap((type) => (type === undefined || type === LITERAL ? [] : withoutModifiers(type)))),
  ];
  if (distinct.length === 1 || distinct.every((type) => STRINGS.includes(type))) return distinct[0];
  return widest(NUMBERS_BY_WIDTH, distinct) ?? widest(MOMENTS_BY_WIDTH, distinct);
}

function widest(byWidth: readonly string[], types: readonly string[]): MaybeType {
  return types.every((type) => byWidth.includes(type)) ? byWidth.findLast((type) => types.includes(type)) : undefined;
}

function arrayOf(type: MaybeType): MaybeType {
  return type === undefined || type.endsWith("[]") ? type : `${type}[]`;
}

function constantType({ ival, fval, boolval, bsval }: A_Const): MaybeType {
  if (ival) return "integer";
  if (boolval) return "boolean";
  if (!fval) return bsval ? undefined : LITERAL;
  if (!/^-?\d+$/.test(fval.fval ?? "")) return /^-?[\d.]+(?:e|$)/i.test(fval.fval ?? "") ? "numeric" : undefined;
  const value = BigInt(fval.fval ?? 0);
  return BigInt.asIntN(32, value) === value ? "integer" : BigInt.asIntN(64, value) === value ? "bigint" : "numeric";
}

function valueFunctionType({ op = "SVFOP_USER", typmod = 0 }: SQLValueFunction): string {
  if (op === "SVFOP_CURRENT_DATE") return "date";
  if (!op.includes("TIME")) return "name";
  const precision = op.endsWith("_N") ? `(${Math.min(6, typmod)})` : "";
  return `${op.includes("STAMP") ? "timestamp" : "time"}${precision} ${op.includes("LOCAL") ? "without" : "with"} time zone`;
}

function subLinkType(scope: TypeScope, { subLinkType: kind, subselect }: SubLink): MaybeType {
  if (kind === "EXPR_SUBLINK") return scope.subqueryType(subselect);
  return kind === "ARRAY_SUBLINK" ? arrayOf(scope.subqueryType(subselect)) : "boolean";
}

function indirectionType(scope: TypeScope, outer: MaybeType, steps: readonly Node[]): MaybeType {
  const [[field], subscripts] = [strings(steps), nodesOf(steps, "A_Indices")];
  if (outer === undefined) return undefined;
  if (subscripts.length === steps.length)
    return outer === "jsonb" || subscripts.some(({ is_slice }) => is_slice) ? outer : elementOf(outer);
  if (steps.length > 1) return undefined;
  return fieldsOf(scope.execution.catalog, outer)?.find(({ name }) => name === field)?.type;
}

function operandType(scope: TypeScope, node: Node | undefined): MaybeType {
  const type = typeOf(scope, node);
  return type && baseOf(scope.execution.catalog, type);
}

function callType(scope: TypeScope, { funcname, args = [] }: FuncCall): MaybeType {
  const name = dottedName(strings(funcname));
  const builtIn = builtInResult(
    name.name,
    args.map((argument) => operandType(scope, argument)),
  );
  const results = resolveRoutines(scope.execution, name).map(({ returns }) => returns?.replace(/^SETOF /, ""));
  if (results.length === 0) return builtIn;
  const [result] = results;
  const agreed = results.every((other) => other === result) && (builtIn ?? result) === result;
  return agreed && !/^(?:any|record$|TABLE)/.test(result ?? "") ? result : undefined;
}

function operatorType(scope: TypeScope, { kind, name, lexpr, rexpr }: A_Expr): MaybeType {
  if (kind === "AEXPR_NULLIF") {
    const [first, second] = [typeOf(scope, lexpr), typeOf(scope, rexpr)];
    if (first?.startsWith("character varying")) return "text";
    return second === LITERAL || first === second ? settled(first) : undefined;
  }
  const operator = strings(name).at(-1) ?? "";
  if (kind !== "AEXPR_OP" || /^(?:[<>]=?|=|<>|!?~~?\*?|@>|<@|\?[|&]?|@@)$/.test(operator))
    return lexpr ? "boolean" : undefined;
  if (scope.execution.catalog.customTyping) return undefined;
  if (operator === "->>" || operator === "#>>") return "text";
  const right = operandType(scope, rexpr);
  if (!lexpr) return NUMBERS_BY_WIDTH.includes(right ?? "") && "+-".includes(operator) ? right : undefined;
  const left = operandType(scope, lexpr);
  if (left === undefined || right === undefined) return undefined;
  if (left === "jsonb" || left === "json")
    return /^(?:->|#>|#?-)$/.test(operator) || (operator === "||" && (right === left || right === LITERAL))
      ? left
      : undefined;
  if (operator === "||") return concatenationType(left, right);
  return /^[-+*/%]$/.test(operator) ? arithmeticType(operator, left, right) : undefined;
}

function concatenationType(left: string, right: string): MaybeType {
  const array = [left, right].find((type) => type.endsWith("[]"));
  if (array !== undefined)
    return [left, right].every((type) => type === LITERAL || arrayOf(type) === array) ? array : undefined;
  if (STRINGS.includes(left) || STRINGS.includes(right)) return "text";
  const other = left === LITERAL ? right : left;
  if (other === "bytea" || other === "tsvector" || other === "jsonb") return other;
  return [LITERAL, "uuid", ...NUMBERS_BY_WIDTH, ...MOMENTS_BY_WIDTH].includes(other) ? "text" : undefined;
}

function arithmeticType(operator: string, left: string, right: string): MaybeType {
  const number = widest(NUMBERS_BY_WIDTH, [left, right]);
  if (number !== undefined) return number === "real" && left !== right ? "double precision" : number;
  const [moment, other] = MOMENTS_BY_WIDTH.includes(left) ? [left, right] : [right, left];
  if (MOMENTS_BY_WIDTH.includes(moment)) {
    if (other === "interval") return moment === "date" ? "timestamp without time zone" : moment;
    if (other === "integer" || other === "smallint") return "date";
    if (operator !== "-" || !MOMENTS_BY_WIDTH.includes(other)) return undefined;
    return left === "date" && right === "date" ? "integer" : "interval";
  }
  return [left, right].every((type) => type === "interval" || NUMBERS_BY_WIDTH.includes(type)) ? "interval" : undefined;
}
