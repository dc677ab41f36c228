import type { DialectName } from "../schema/dialect-name";
import { Scanner } from "../sql/syntax/scanner";
import { InputError } from "../text/input-error";

/** What decoding leaves in place of a byte that is not UTF-8. */
const REPLACEMENT = "\uFFFD";
const UNMARKED_UTF16 = /^\0?(?:[^\0]\0){4}/;
const BEFORE_TABLE = new Set(["CREATE", "UNLOGGED", "ALTER", "RENAME"]);
const ROWS_FOLLOW = new Set([";", "GO", "INSERT", "COPY"]);

/** Throws where a file's encoding would garble the schema. In a comment or a string, a misread letter does no harm. */
export function requireReadableNames(file: string, text: string, dialect: DialectName): void {
  if (UNMARKED_UTF16.test(text))
    throw new InputError(`${file} is UTF-16 with no byte-order mark. Save it in the UTF-8 encoding.`, {
      file,
      start: 0,
      end: 1,
    });
  if (!text.includes(REPLACEMENT)) return;
  const scanner = new Scanner(dialect, text);
  let [previous, definesTable] = ["", false];
  for (let token = scanner.next(); token.kind !== "end"; token = scanner.next()) {
    const { kind, key, value, start, end } = token;
    if (key === "TABLE" && BEFORE_TABLE.has(previous)) definesTable = true;
    else if (ROWS_FOLLOW.has(key)) definesTable = false;
    else if (definesTable && (kind === "word" || kind === "quoted") && value.includes(REPLACEMENT))
      throw new InputError(
        `The name ${value} cannot be read: ${file} is in another encoding, such as Windows-1252. Save it as UTF-8.`,
        { file, start, end },
      );
    previous = key;
  }
}
