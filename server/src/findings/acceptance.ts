import type { Files } from "../text/files";
import type { Place } from "../text/place";
import { followedBy } from "../text/sentences";
import type { Finding } from "./finding";

/** A finding that someone has decided to live with. Each key that is given must match. */
export interface Acceptance {
  readonly code: string;
  readonly reason: string;
  readonly file?: string;
  readonly table?: string;
  readonly column?: string;
  readonly pipeline?: string;
  readonly connection?: string;
}

interface AcceptingComment {
  readonly codes: readonly string[];
  readonly reason: string;
}

const DIRECTIVE = /(?:--|#|\/\*)[ \t]{0,40}schema[- ]?drift[ \t]*:[ \t]*accept\b[ \t:]*([^\r\n]*)/gi;
const CODES = /^[a-z]+(?:-[a-z]+)*(?:[ \t]*,[ \t]*[a-z]+(?:-[a-z]+)+)*/i;
const COMMENT_LINE = /^\s*(?:$|--|#|\/\*.*\*\/\s*$)/;
const TRAILING_COMMENT = /[ \t;]*(?:--|#|\/\*)[^\r\n]*/y;

export function acceptingComment(code: string, reason: string): string {
  return `-- schema-drift: accept ${code} because ${reason}`;
}

/** Turns each accepted alarm into an info that gives the reason. */
export function applyAcceptances(
  findings: readonly Finding[],
  files: Files,
  accepted: readonly Acceptance[],
): Finding[] {
  // A statement with many findings is read once.
  const read = new Map<string, readonly AcceptingComment[]>();
  const commentsOn = (statement: Place): readonly AcceptingComment[] => {
    const key = `${statement.start} ${statement.file}`;
    const comments = read.get(key) ?? commentsAround(files.read(statement.file) ?? "", statement);
    read.set(key, comments);
    return comments;
  };
  return findings.map((finding) => {
    if (finding.severity === "info") return finding;
    const comments = finding.statement
      ? commentsOn(finding.statement).filter(({ codes }) => codes.includes(finding.code))
      : [];
    const reason = [...comments, ...accepted.filter((entry) => covers(entry, finding))]
      .map((acceptance) => acceptance.reason.trim())
      .find((text) => text !== "");
    if (reason !== undefined) {
      const message = followedBy(finding.message, `Accepted: ${reason}`);
      return { ...finding, severity: "info", message, steps: undefined, fixes: undefined };
    }
    if (comments.length === 0) return finding;
    const hint = `Its comment accepts nothing without a reason: write "accept ${finding.code} because …".`;
    return { ...finding, message: followedBy(finding.message, hint) };
  });
}

function covers(entry: Acceptance, finding: Finding): boolean {
  const fits = (wanted: string | undefined, actual: string | undefined): boolean =>
    wanted === undefined || wanted === actual;
  const { file } = finding.place;
  return (
    entry.code === finding.code &&
    (entry.file === undefined || `/${file}`.endsWith(`/${entry.file}`)) &&
    fits(entry.table, finding.table) &&
    fits(entry.column, finding.column) &&
    fits(entry.pipeline, finding.pipeline) &&
    fits(entry.connection, finding.connection)
  );
}

/** Those on the comment lines above the statement, inside it, and at the end of its last line. */
function commentsAround(text: string, { start, end }: Place): AcceptingComment[] {
  TRAILING_COMMENT.lastIndex = end;
  const around = text.slice(
    startOfComments(text, start),
    TRAILING_COMMENT.test(text) ? TRAILING_COMMENT.lastIndex : end,
  );
  return [...around.matchAll(DIRECTIVE)].map(([, rest = ""]) => {
    const codes = CODES.exec(rest)?.[0] ?? "";
    const reason = (rest.slice(codes.length).split("*/")[0] ?? "").replace(
      /^[\s:,(\u2014\u2013-]*(?:because\b)?[\s:]*/i,
      "",
    );
    return { codes: codes.toLowerCase().split(/[\s,]+/), reason: /[\p{L}\p{N}]/u.test(reason) ? reason : "" };
  });
}

/** Where the comment lines that lead up to `offset` begin. */
function startOfComments(text: string, offset: number): number {
  let start = offset;
  for (let end = offset; end >= 0; end = start - 1) {
    const lineStart = end === 0 ? 0 : text.lastIndexOf("\n", end - 1) + 1;
    if (!COMMENT_LINE.test(text.slice(lineStart, end))) break;
    start = lineStart;
  }
  return start;
}
