import { printable } from "../terminal";
import { repositoryPrefix, totals, type Report } from "./report";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

const escapeData = (text: string): string => printable(text.replace(/[%\r\n]/g, encodeURIComponent));
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** GitHub Actions' workflow commands, which become annotations on a pull request. */
export function githubReport({ findings, scope, locator, root }: Report): string[] {
  const prefix = repositoryPrefix(root);
  const annotations = findings.map(({ severity, code, message, place }) => {
    const { file, line, endLine, column, endColumn } = locator.locate(place);
    // GitHub takes columns only on a single line.
    const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
    return `::${COMMANDS[severity]} file=${escapeProperty(prefix + file)},line=${line},endLine=${endLine}${columns},title=${code}::${escapeData(message)}`;
  });
  return [...annotations, ...scope.map((line) => `Checked ${printable(line)}`), totals(findings)];
}
