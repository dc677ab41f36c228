// Finds the statements that a half-typed one has swallowed. The parser decides: what parses is never cut.
import type { Span } from "../../text/place";
import { parseAndRemember } from "./parser";
import { tokensIn, type Token } from "./tokens";

const OBJECT =
  "TABLE|INDEX|VIEW|MATERIALIZED|TYPE|DOMAIN|SEQUENCE|SCHEMA|FUNCTION|PROCEDURE|TRIGGER|POLICY|PUBLICATION|EXTENSION|ROLE";
const DDL = String.raw`(?:CREATE|TRUNCATE|GRANT|REVOKE|COMMIT|ROLLBACK|COMMENT\s+ON|(?:ALTER|DROP)\s+(?:${OBJECT}))\b|DO\s+\$|BEGIN\s*;`;
const DML = String.raw`(?:INSERT\s+INTO|DELETE\s+FROM|MERGE\s+INTO|UPDATE\s+(?:[\w."]+\s+){1,3}SET)\b`;
/** These start statements, and just as well go on with one. */
const AMBIGUOUS = String.raw`(?:SELECT|WITH|SET|CALL|ANALYZE|VACUUM|REINDEX|REFRESH|LOCK|COPY)\b`;

const DDL_LINE = lineStartingWith(DDL);
const STATEMENT_LINE = lineStartingWith(`${DDL}|${DML}`);
const POSSIBLE_LINE = lineStartingWith(`${DDL}|${DML}|${AMBIGUOUS}`);
const HOLDS_DML = /^(?:WITH|EXPLAIN|PREPARE|CREATE\s+(?:OR\s+REPLACE\s+)?(?:RULE|FUNCTION|PROCEDURE))\b/i;

interface Recovery {
  /** An empty span stands for a missing semicolon. */
  readonly spans: readonly Span[];
  readonly resume: number;
}

function lineStartingWith(words: string): RegExp {
  return new RegExp(String.raw`\n[ \t]*(?=${words})`, "gi");
}

/** Where the next line that surely starts a statement does so, or the end of the text. */
export function nextStatementLine(sql: string, from: number): number {
  return firstMatchEnd(STATEMENT_LINE, sql, from) ?? sql.length;
}

export function recover(sql: string): Recovery | undefined {
  if (firstMatchEnd(POSSIBLE_LINE, sql, 0) === undefined) return undefined;
  const { failure } = parseAndRemember(sql);
  if (!failure) return undefined;
  const insideQuote = cutInsideRunawayQuote(sql);
  const resume = insideQuote ?? cutBetweenTokens(sql, failure.span.start);
  if (resume === undefined) return undefined;
  let end = 0;
  for (const token of tokensIn(sql, { start: 0, end: resume })) end = token.end;
  const broken = sql.slice(0, Math.min(end, resume)).trimEnd();
  const span = { start: 0, end: broken.length };
  if (parseAndRemember(broken).failure) return { spans: [span], resume };
  return { spans: [span, { start: span.end, end: span.end }], resume };
}

/** An unclosed quote pairs with the next statement's opening one, and turns all that follows inside out. */
function cutInsideRunawayQuote(sql: string): number | undefined {
  let cut: number | undefined;
  for (const token of tokensIn(sql, { start: 0, end: sql.length })) {
    if (token.end - token.start < 2 || !`'"$/`.includes(sql.charAt(token.start))) continue;
    const isBody = sql[token.start] === "$";
    const runaway = token.unclosed === true || closesWithAnOpening(sql, token);
    if (cut === undefined && (runaway || !isBody)) cut = cutInside(sql, token, isBody);
    if (runaway && cut !== undefined) return cut;
  }
  return undefined;
}

function cutInside(sql: string, { start, end }: Token, isBody: boolean): number | undefined {
  const text = sql.slice(start, end);
  // A body's own statements are indented, as a rule.
  const pattern = isBody ? DDL_LINE : STATEMENT_LINE;
  for (let at = firstMatchEnd(pattern, text, 0); at !== undefined; at = firstMatchEnd(pattern, text, at))
    if (!isBody || text[at - 1] === "\n") return start + at;
  return undefined;
}

function closesWithAnOpening(sql: string, { start, end }: Token): boolean {
  if (sql[start] !== "$") return /[^\s,;:|.()\]]/.test(sql.charAt(end));
  return /\b(?:AS|DO)\s*\$\w*\$$/i.test(sql.slice(Math.max(start, end - 80), end));
}

/** The line on which the parser gave up, if a statement starts it; else the next that surely starts one. */
function cutBetweenTokens(sql: string, errorAt: number): number | undefined {
  const errorLine = Math.max(0, sql.lastIndexOf("\n", errorAt));
  const sure = HOLDS_DML.test(sql) ? DDL_LINE : STATEMENT_LINE;
  const stuckAtItsStart = firstMatchEnd(POSSIBLE_LINE, sql, errorLine) === errorAt;
  if (stuckAtItsStart && !parseAndRemember(sql.slice(errorAt)).failure) return errorAt;
  if (stuckAtItsStart && !parseAndRemember(sql.slice(0, errorAt)).failure) return errorAt;
  let line = firstMatchEnd(sure, sql, errorLine);
  for (const token of tokensIn(sql, { start: 0, end: sql.length })) {
    while (line !== undefined && line < token.start) line = firstMatchEnd(sure, sql, line);
    if (line === undefined || line === token.start) return line;
  }
  return undefined;
}

function firstMatchEnd(pattern: RegExp, sql: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(sql) ? pattern.lastIndex : undefined;
}
