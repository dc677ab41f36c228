import { join, relative } from "node:path";
import type { Finding } from "../../findings/finding";
import { maskPasswords } from "../../text/passwords";
import type { Location } from "../locator";
import { printable, styled } from "../terminal";
import { totals, type Report } from "./report";

const COLOURS = { error: "red", warning: "yellow", info: "blue" } as const;
const EXCERPT_WIDTH = 160;
const CONTEXT_BEFORE = 40;

export function textReport(report: Report): string[] {
  const { findings, scope } = report;
  return [
    ...findings.flatMap((finding) => [...entry(finding, report), ""]),
    ...scope.map(printable),
    styled("bold", totals(findings)),
  ];
}

function entry(
  { severity, code, message, place, pipeline, connection, fixes }: Finding,
  { locator, root }: Report,
): string[] {
  const at = locator.locate(place);
  const fromHere = relative(process.cwd(), join(root, at.file));
  const origin = [pipeline && `pipeline ${pipeline}`, connection && `connection ${connection}`]
    .filter(Boolean)
    .join(", ");
  const preferred = severity === "info" ? undefined : fixes?.().find((fix) => fix.preferred);
  const [source, underline] = excerpt(locator.linesOf(at.file).textOf(at.line - 1), at);
  const gutter = " ".repeat(String(at.line).length);
  return [
    `${styled(["bold", COLOURS[severity]], `${severity}[${code}]`)}: ${printable(message)}`,
    `${gutter}--> ${printable(`${fromHere.startsWith("..") ? at.file : fromHere}:${at.line}:${at.column}${origin && ` (${origin})`}`)}`,
    `${at.line} | ${source}`,
    `${gutter} | ${styled(COLOURS[severity], underline)}`,
    ...(preferred ? [`${gutter} = fix: ${printable(preferred.title)}`] : []),
  ];
}

/** The part of the line around the clause, and the marks that go under it. */
function excerpt(line: string, { line: first, endLine, column, endColumn }: Location): [string, string] {
  const from = line.length > EXCERPT_WIDTH ? Math.max(0, column - 1 - CONTEXT_BEFORE) : 0;
  const masked = maskPasswords(line);
  const shown = (start: number, end: number): string =>
    printable(masked.slice(start, Math.min(end, from + EXCERPT_WIDTH))).replaceAll("\t", "    ");
  const width = (text: string): number => Array.from(text).length;
  const clause = shown(column - 1, endLine === first ? endColumn - 1 : line.length);
  return [
    shown(from, line.length),
    " ".repeat(width(shown(from, column - 1))) + "^".repeat(Math.max(1, width(clause))),
  ];
}
