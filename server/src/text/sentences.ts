/** The message, ended with a full stop if it lacks one, and then the sentence. */
export function followedBy(message: string, sentence: string): string {
  return `${message}${/[.?!]$/.test(message) ? "" : "."} ${sentence}`;
}
