import { parseDocument } from "yaml";
import { editBetween, lineEndOf, type FileEdit } from "../../text/edit";
import type { Files } from "../../text/files";
import { InputError } from "../../text/input-error";
import { CONFIGURATION_FILE } from "../settings";

export type Keys = Readonly<Record<string, string | undefined>>;
type Entries = Readonly<Record<string, Keys>>;

/** Adds sources and pipelines, or keys to those that are there, and creates the file if need be. Comments stay. */
export function addToConfiguration(
  files: Files,
  additions: { readonly sources?: Entries; readonly pipelines?: Entries },
): FileEdit {
  const text = files.read(CONFIGURATION_FILE);
  const document = parseDocument(text ?? "");
  if (document.errors.length > 0) throw new InputError(`${CONFIGURATION_FILE} is not valid YAML. Mend it first.`);
  for (const [section, entries] of Object.entries(additions))
    for (const [name, settings] of Object.entries(entries))
      for (const [key, value] of Object.entries(settings)) {
        if (value === undefined || document.hasIn([section, name, key])) continue;
        for (const path of [[section], [section, name]])
          if (document.hasIn(path) && (document.getIn(path) ?? null) === null)
            document.setIn(path, document.createNode({}));
        document.setIn([section, name, key], value);
      }
  const indent = /^ +/m.exec(text ?? "")?.[0].length ?? 2;
  const edited = document.toString({ lineWidth: 0, indent }).replaceAll("\n", lineEndOf(text ?? ""));
  return editBetween(CONFIGURATION_FILE, text, edited);
}
