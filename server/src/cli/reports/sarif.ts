import { version } from "../../../../package.json";
import { FINDING_CODES } from "../../findings/codes";
import type { Place } from "../../text/place";
import { repositoryPrefix, type Report } from "./report";

const LEVELS = { error: "error", warning: "warning", info: "note" };

/** In a SARIF message, brackets make a link and braces a placeholder. */
const plainMessage = (text: string): { text: string } => ({
  text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

/** GitHub's code scanning asks for all three texts. */
function ruleOf(id: string): object {
  const description = { text: `${FINDING_CODES[id] ?? id}.` };
  const help = { text: `${description.text} See ${id} in the package's docs/findings.md.` };
  return { id, shortDescription: description, fullDescription: description, help };
}

export function sarifReport({ findings, locator, root }: Report): string[] {
  const prefix = repositoryPrefix(root);
  const physicalLocation = (place: Place): object => {
    const { file, line, column, endLine, endColumn } = locator.locate(place);
    const uri = (prefix + file).split("/").map(encodeURIComponent).join("/");
    return {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    };
  };
  const codes = [...new Set(findings.map(({ code }) => code))];
  const rules = codes.map(ruleOf);
  const results = findings.map(({ code, severity, message, place, related = [] }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: LEVELS[severity],
    message: plainMessage(message),
    locations: [{ physicalLocation: physicalLocation(place) }],
    relatedLocations: related.map((other, id) => ({
      id,
      physicalLocation: physicalLocation(other.place),
      message: plainMessage(other.message),
    })),
  }));
  const run = {
    tool: { driver: { name: "Schema Drift", semanticVersion: version, rules } },
    columnKind: "utf16CodeUnits",
    results,
  };
  return [
    JSON.stringify(
      { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
      undefined,
      2,
    ),
  ];
}
