import { CreateFile, Range, TextDocumentEdit, type WorkspaceEdit } from "vscode-languageserver";
import type { FileEdit } from "../text/edit";
import type { Root } from "./root";

/** Open files carry their version, so the client refuses the edit if they have changed. No file is overwritten. */
export function workspaceEditOf({ documents, workspace }: Root, edits: readonly FileEdit[]): WorkspaceEdit {
  const documentChanges = edits.flatMap((edit) => {
    const { file } = edit;
    // Throws if a link would take the edit outside the workspace.
    workspace.files.resolve(file);
    const target = { uri: documents.uriOf(file), version: documents.open.get(file)?.version ?? null };
    if (edit.kind === "create")
      return [
        CreateFile.create(target.uri),
        TextDocumentEdit.create(target, [{ range: Range.create(0, 0, 0, 0), newText: edit.text }]),
      ];
    const changes = edit.edits.map((span) => ({ range: documents.rangeOf({ ...span, file }), newText: span.text }));
    return TextDocumentEdit.create(target, changes);
  });
  return { documentChanges };
}
