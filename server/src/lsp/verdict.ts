import type { Finding } from "../findings/finding";
import type { Prediction } from "../pipelines/tool";
import { counted } from "../text/words";
import type { PipelineSnapshot } from "./snapshot";

/** Whether this one migration stops the pipeline. */
export function runAfter({ prediction }: PipelineSnapshot, file: string): Prediction["run"] | "unknown" {
  if (!prediction) return "unknown";
  if (prediction.run === "continues") return "continues";
  const stopping = prediction.consequences.filter(({ stops }) => stops !== undefined);
  // A stop that lies in no migration, as in a job file, holds whichever of them runs.
  const stops = stopping.filter(({ cause }) => (cause?.place.file ?? file) === file).map(({ stops }) => stops);
  return stops.includes(prediction.run) ? prediction.run : (stops[0] ?? "continues");
}

/** "1 error, 2 warnings"; empty if there are neither. */
export function alarmCount(findings: readonly Finding[]): string {
  return (["error", "warning"] as const)
    .flatMap((level) => {
      const count = findings.filter(({ severity }) => severity === level).length;
      return count > 0 ? counted(count, level) : [];
    })
    .join(", ");
}
