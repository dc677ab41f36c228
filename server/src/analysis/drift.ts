import type { Finding } from "../findings/finding";
import type { AnalysisInputs } from "./inputs";
import type { PipelineAnalysis, Reality } from "./pipeline";
import type { Settings } from "./settings";
import type { SourceAnalysis } from "./source";

/** What was last read from each connection and destination. It outlives any one analysis. */
export class Observations {
  /** Goes up with every change, so that findings are worked out again. */
  revision = 0;
}

export class DriftAnalysis {
  constructor(
    readonly inputs: AnalysisInputs,
    readonly settings: Settings,
    readonly sources: readonly SourceAnalysis[],
    readonly pipelines: readonly PipelineAnalysis[],
  ) {}

  realityOf(_pipeline: PipelineAnalysis): Reality {
    return {};
  }

  findings(): Finding[] {
    return [];
  }
}
