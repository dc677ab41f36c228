import { foldMemberName } from "../schema/catalog";
import type { DialectName } from "../schema/dialect-name";
import { quoteIfNeeded } from "../schema/quote";
import { applyEdits } from "../text/edit";
import { Scanner, type Token } from "./syntax/scanner";

export function tokensOf(dialect: DialectName, sql: string): Token[] {
  const scanner = new Scanner(dialect, sql);
  const tokens: Token[] = [];
  for (let token = scanner.next(); token.kind !== "end"; token = scanner.next()) tokens.push(token);
  return tokens;
}

export function spellsName(dialect: DialectName, { kind, value }: Token, name: string): boolean {
  if (kind !== "word" && kind !== "quoted") return false;
  return foldMemberName(dialect, kind === "word" ? value.toLowerCase() : value) === foldMemberName(dialect, name);
}

/** The expression with a column's new name. Strings, functions, qualifiers and the types of casts stay. */
export function withNameReplaced(dialect: DialectName, sql: string, from: string, to: string): string {
  const tokens = tokensOf(dialect, sql);
  const uses = tokens.filter(
    (token, at) =>
      spellsName(dialect, token, from) &&
      !["(", "."].includes(tokens[at + 1]?.key ?? "") &&
      !["::", "AS"].includes(tokens[at - 1]?.key ?? ""),
  );
  const text = quoteIfNeeded(dialect, to);
  return applyEdits(
    sql,
    uses.map(({ start, end }) => ({ start, end, text })),
  );
}
