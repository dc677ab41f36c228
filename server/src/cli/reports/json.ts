import type { Report } from "./report";

export function jsonReport({ findings, scope, locator }: Report): string[] {
  const entries = findings.map((finding) => {
    const { file, line, column, endLine, endColumn } = locator.locate(finding.place);
    return {
      code: finding.code,
      severity: finding.severity,
      message: finding.message,
      file,
      line,
      range: { line, column, endLine, endColumn },
      pipeline: finding.pipeline ?? null,
      connection: finding.connection ?? null,
      table: finding.table ?? null,
      column: finding.column ?? null,
      fixes: (finding.fixes?.() ?? []).map(({ title, preferred }) => ({ title, preferred })),
      steps: finding.steps ?? [],
      related: (finding.related ?? []).map(({ place, message }) => ({
        file: place.file,
        line: locator.locate(place).line,
        message,
      })),
    };
  });
  return [JSON.stringify({ findings: entries, scope }, undefined, 2)];
}
