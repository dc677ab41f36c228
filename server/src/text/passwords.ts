const IN_URL = /(:\/\/[^:/@\s]{0,256}:)(\S{1,1024})(?=@)/g;
const AS_OPTION = /(\b(?:ssl)?(?:password|passwd|pwd)["']?\s{0,9}[=:]\s{0,9})("[^"]*"|N?'[^']*'|[^\s&;,]+)/gi;
const IN_SQL = /(\b(?:password|identified\s+(?:with\s+\w+\s+)?by)\s+)('(?:[^']|'')*'?)/gi;

/** Hides passwords in a line of a user's file that is about to be shown. Every offset stays. */
export function maskPasswords(line: string): string {
  const mask = (_: string, lead: string, secret: string): string => lead + "*".repeat(secret.length);
  return line.replace(IN_URL, mask).replace(AS_OPTION, mask).replace(IN_SQL, mask);
}
