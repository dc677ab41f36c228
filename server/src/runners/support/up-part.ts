import type { DialectName } from "../../schema/dialect-name";
import { escapeForRegExp } from "../../sql/wildcards";

/** Spaces in place of all but the line ends. */
export function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (run) => " ".repeat(run.length));
}

/** What takes the place of a runner's own separator. On SQL Server it must end the batch, which only a whole line can. */
export function terminatorFor(separator: string, dialect?: DialectName): string {
  return (dialect === "sqlserver" && separator.length > 1 ? "GO" : ";").padEnd(separator.length);
}

export function upTo(text: string, marker: RegExp): string {
  const end = text.search(marker);
  return end < 0 ? text : text.slice(0, end) + blank(text.slice(end));
}

/**
 * Keeps the sections that open with an up marker. `markers` is global, and its first group is "up" or "down".
 * A file with no up marker runs from its start, so that one which is still being written is read too.
 */
export function upSections(text: string, markers: RegExp): string {
  const found = [...text.matchAll(markers)].map(({ index, 1: word }) => ({ index, up: word?.toLowerCase() === "up" }));
  const sections = [{ index: 0, up: !found.some(({ up }) => up) }, ...found];
  return sections
    .map(({ index, up }, position) => {
      const section = text.slice(index, sections[position + 1]?.index);
      return up ? section : blank(section);
    })
    .join("");
}

/** Puts a semicolon wherever a line ends with `delimiter`. */
export function replaceDelimiter(text: string, delimiter: string): string {
  if (delimiter === "" || delimiter === ";") return text;
  const literal = escapeForRegExp(delimiter);
  // A slash may also close a comment, and a word may end a longer one.
  const boundary = /^\w/.test(delimiter) ? String.raw`\b` : String.raw`(?<!\*)`;
  return text.replace(new RegExp(String.raw`${boundary}${literal}(?=[ \t]*\r?$)`, "gim"), (found) =>
    terminatorFor(found),
  );
}
