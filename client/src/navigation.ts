import { commands, Range, Uri, ViewColumn, window, type TextEditor } from "vscode";
import type { Location } from "vscode-languageclient";

/** Shows a place in the editor that has its file already, or else in `column`. */
export async function openLocation({ uri, range }: Location, column?: ViewColumn): Promise<TextEditor> {
  const file = Uri.parse(uri);
  const showing = window.visibleTextEditors.find(({ document }) => document.uri.toString() === file.toString());
  const selection = new Range(range.start.line, range.start.character, range.end.line, range.end.character);
  return window.showTextDocument(file, { selection, viewColumn: showing?.viewColumn ?? column, preview: true });
}

export function navigationCommands(extension: Uri): Record<string, (...parameters: never[]) => unknown> {
  return {
    open: (location: Location) => openLocation(location, window.activeTextEditor?.viewColumn ?? ViewColumn.One),
    showFile: (uri: string) =>
      window.showTextDocument(Uri.parse(uri), { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false }),
    explain: (code: string) =>
      commands.executeCommand(
        "markdown.showPreviewToSide",
        Uri.joinPath(extension, "docs/findings.md").with({ fragment: code }),
      ),
  };
}
