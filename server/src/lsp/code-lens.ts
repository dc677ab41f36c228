import { Range, type CodeLens, type CodeLensParams } from "vscode-languageserver";
import { COMMANDS } from "../../../shared/protocol";
import { counted } from "../text/words";
import type { Session } from "./session";
import { isAlarm, migrationIn } from "./snapshot";
import { alarmCount, runAfter } from "./verdict";

/** The verdict on a pending migration. */
export async function codeLenses(session: Session, { textDocument: { uri } }: CodeLensParams): Promise<CodeLens[]> {
  const context = await session.fileAt(uri, "settled");
  const migration = context && migrationIn(context.snapshot, context.file);
  if (!migration?.pending) return [];
  const { source, step } = migration;
  const { file } = step.migration;
  const verdicts = source.pipelines.map((pipeline) => ({
    name: pipeline.analysis.name,
    run: runAfter(pipeline, file),
    alarms: pipeline.findings.filter((finding) => isAlarm(finding) && finding.place.file === file),
  }));
  const stopped = verdicts.filter(({ run }) => run !== "continues");
  const harmed = verdicts.filter(({ run, alarms }) => run === "continues" && alarms.length > 0);
  const harm = `${alarmCount(harmed.flatMap(({ alarms }) => alarms))} for ${harmed.map(({ name }) => name).join(", ")}`;
  // The worst comes first, since a narrow editor cuts the rest off.
  const troubles = [
    ...(step.refused.length > 0 ? ["will not run"] : []),
    ...stopped.map(({ name, run }) => `${name} ${run === "unknown" ? "cannot be predicted" : run}`),
    ...(harmed.length > 0 ? [harm] : []),
  ];
  const calm =
    verdicts.length > 0
      ? `no warnings for ${counted(verdicts.length, "pipeline")}`
      : counted(step.changes.length, "change");
  const title = ["Pending", ...(troubles.length > 0 ? troubles : [calm])].join(" · ");
  const command = { title, command: session.options.extension ? COMMANDS.preview : "", arguments: [uri] };
  return [{ range: Range.create(0, 0, 0, 0), command }];
}
