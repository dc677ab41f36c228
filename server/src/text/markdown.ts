/** Keeps a user's name text: no markup, link, mention or new line comes of it. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]()<>|~#!&$]|:(?=\/\/)|(?<=www)\.|^[-+]|(?<=^\d+)\./gi, "\\$&")
    .replaceAll("@", "@\u2060");
}
