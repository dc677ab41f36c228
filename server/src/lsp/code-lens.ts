import { Range, type CodeLens, type CodeLensParams } from "vscode-languageserver";
import { COMMANDS } from "../../../shared/protocol";
import { counted } from "../text/words";
import type { Session } from "./session";
import { migrationIn } from "./snapshot";
import { alarmCount, runAfter } from "./verdict";

/** The verdict on a pending migration. */
export async function codeLenses(session: Session, { textDocument: { uri } }: CodeLensParams): Promise<CodeLens[]> {
  const context = await session.fileAt(uri, "settled");
  const migration = context && migrationIn(context.snapshot, context.file);
  if (!migration?.pending) return [];
  const { source, step } = migration;
  const troubled = source.pipelines.flatMap((pipeline) => {
    const { name } = pipeline.analysis;
    const run = runAfter(pipeline, step.migration.file);
    if (run !== "continues") return `${name} ${run === "unknown" ? "cannot be predicted" : run}`;
    const alarms = alarmCount(pipeline.findings.filter(({ place }) => place.file === step.migration.file));
    return alarms === "" ? [] : `${name} has ${alarms}`;
  });
  const untroubled = source.pipelines.length - troubled.length;
  const title = [
    "Pending",
    ...(step.refused.length > 0 ? ["will not run"] : []),
    ...troubled,
    ...(untroubled > 0 && step.refused.length === 0
      ? [`${counted(untroubled, troubled.length > 0 ? "other" : "pipeline")} safe`]
      : []),
    ...(source.pipelines.length === 0 ? [counted(step.changes.length, "change")] : []),
  ].join(" · ");
  const command = { title, command: session.options.extension ? COMMANDS.preview : "", arguments: [uri] };
  return [{ range: Range.create(0, 0, 0, 0), command }];
}
