import { CreateFile, TextDocumentEdit, TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import type { FileEdit } from "../text/edit";
import type { Root } from "./root";

/** Open files carry their version, so the client refuses the edit if they have changed. No file is overwritten. */
export function workspaceEditOf({ documents, workspace }: Root, edits: readonly FileEdit[]): WorkspaceEdit {
  // Throws if a link would take an edit outside the workspace.
  for (const { file } of edits) workspace.files.resolve(file);
  const creations = edits
    .filter(({ kind }) => kind === "create")
    .map(({ file }) => CreateFile.create(documents.uriOf(file)));
  const changes = edits.map((edit) => {
    const { file } = edit;
    const target = { uri: documents.uriOf(file), version: documents.open.get(file)?.version ?? null };
    const spans = edit.kind === "create" ? [{ start: 0, end: 0, text: edit.text }] : edit.edits;
    return TextDocumentEdit.create(
      target,
      spans.map(({ start, end, text }) => ({ range: documents.rangeOf({ file, start, end }), newText: text })),
    );
  });
  // VS Code undoes the whole in one step only if the files are all created first.
  return { documentChanges: [...creations, ...changes] };
}

/** The older form, which every client reads. It cannot create a file, so an edit that does stays as it is. */
export function withoutVersions(edit: WorkspaceEdit): WorkspaceEdit {
  const { documentChanges = [] } = edit;
  if (!documentChanges.every((change) => TextDocumentEdit.is(change))) return edit;
  const changes: Record<string, TextEdit[]> = {};
  for (const { textDocument, edits } of documentChanges)
    (changes[textDocument.uri] ??= []).push(...edits.filter((each) => TextEdit.is(each)));
  return { changes };
}
