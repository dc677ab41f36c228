import { CompletionItemKind, type CompletionItem, type TextDocumentPositionParams } from "vscode-languageserver";
import { completeAt } from "../analysis/browse/complete";
import { completeSetting } from "../analysis/browse/configuration-help";
import { CONFIGURATION_FILE } from "../analysis/settings";
import type { Session } from "./session";
import { migrationIn } from "./snapshot";

const KINDS = {
  table: CompletionItemKind.Struct,
  column: CompletionItemKind.Field,
  type: CompletionItemKind.Enum,
  key: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
};

export async function completion(
  session: Session,
  { textDocument, position }: TextDocumentPositionParams,
): Promise<CompletionItem[]> {
  const context = await session.fileAt(textDocument.uri, "latest");
  if (!context) return [];
  const { file, snapshot, root } = context;
  const [text, offset] = [root.documents.read(file), root.documents.offsetOf(file, position)];
  if (file === CONFIGURATION_FILE) {
    const { span, candidates } = completeSetting(text, offset);
    const range = root.documents.rangeOf({ ...span, file });
    return candidates.map(({ kind, name, description }) => ({
      label: name,
      kind: KINDS[kind],
      documentation: description,
      textEdit: { range, newText: kind === "key" && text[span.end] !== ":" ? `${name}: ` : name },
    }));
  }
  const migration = migrationIn(snapshot, file);
  const found = migration && completeAt(migration.step, text, offset);
  if (!found) return [];
  const range = root.documents.rangeOf({ ...found.span, file });
  const isQuoted = /^["`[]/.test(text.slice(found.span.start, offset));
  return found.candidates.map(({ kind, name, sql, detail }) => ({
    label: name,
    kind: KINDS[kind],
    detail,
    filterText: isQuoted ? sql : name,
    sortText: `${kind === "column" ? 0 : 1}${name}`,
    textEdit: { range, newText: sql },
  }));
}
