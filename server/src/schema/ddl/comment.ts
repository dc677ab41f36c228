const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

/** The text with its line breaks written `\n`, for a name inside a sentence. */
export function oneLine(text: string): string {
  return text.replace(LINE_BREAK, "\\n");
}

/** An SQL comment that no line of the text can get out of. */
export function comment(text: string): string {
  // Spark continues a comment whose line ends in a backslash.
  return text
    .split(LINE_BREAK)
    .map((line) => `-- ${line}`.trimEnd().replace(/\\$/, "\\ "))
    .join("\n");
}
