import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { fixAll } from "../../analysis/fix-all";
import { applyEdits, type FileEdit } from "../../text/edit";
import type { Files } from "../../text/files";
import { maskPasswords } from "../../text/passwords";
import { counted } from "../../text/words";
import { writeEdits } from "../../workspace/write";
import { openForJudging, type PendingOptions } from "../open";
import { print, printable } from "../terminal";
import { concerning } from "./check";

export async function fix(dir: string, options: PendingOptions & { readonly dryRun?: boolean }): Promise<void> {
  const { analysis, files } = await openForJudging(dir, options);
  const { edits, titles, remaining } = await fixAll(analysis, concerning(options.pipeline));
  if (options.dryRun) {
    print(edits.flatMap((edit) => diffOf(files, edit)));
    return;
  }
  writeEdits(files, edits);
  const left = remaining.filter(concerning(options.pipeline)).length;
  const lines = [
    ...(edits.length === 0 ? ["Nothing to fix."] : titles.map((title) => `Fixed: ${title}`)),
    ...edits.map(({ kind, file }) => `${kind === "create" ? "Created" : "Changed"} ${file}`),
    ...(left > 0 ? [`${counted(left, "finding")} left for a person to decide. Run: schema-drift check`] : []),
  ];
  print(lines.map(printable));
}

function diffOf(files: Files, edit: FileEdit): string[] {
  const before = files.read(edit.file) ?? "";
  const [oldName, after] =
    edit.kind === "create" ? ["/dev/null", edit.text] : [`a/${edit.file}`, applyEdits(before, edit.edits)];
  const patch = createTwoFilesPatch(oldName, `b/${edit.file}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return patch
    .replace(/\n$/, "")
    .split(/\r?\n/)
    .map((line) => printable(maskPasswords(line)));
}
