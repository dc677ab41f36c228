import type { Finding } from "../findings/finding";
import type { Consequence } from "../pipelines/consequence";
import type { AnalysisInputs } from "./inputs";
import type { PipelineAnalysis, Reality } from "./pipeline";
import type { Settings } from "./settings";
import type { SourceAnalysis } from "./source";

/** Gives findings their fixes, and weighs them against what people have already decided or done. */
export class Review {
  constructor(
    readonly inputs: AnalysisInputs,
    private readonly settings: Settings,
    readonly sources: readonly SourceAnalysis[],
  ) {}

  ofConsequence(pipeline: PipelineAnalysis, consequence: Consequence, _reality: Reality): Finding {
    return pipeline.findingOf(consequence);
  }

  apply(findings: readonly Finding[]): Finding[] {
    return findings.map((finding) => ({
      ...finding,
      severity: this.settings.severity[finding.code] ?? finding.severity,
    }));
  }
}
