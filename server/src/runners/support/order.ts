import { startOfFile } from "../../text/place";
import type { FolderProblem, Listing, Migration } from "../runner";

type Order = (a: Migration, b: Migration) => number;

export function compareBytes(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function withoutLeadingZeros(digits: string): string {
  return digits.startsWith("0") ? digits.replace(/^0+(?=\d)/, "") : digits;
}

/** Runs of digits, of any length. */
export function compareNumbers(a: string, b: string): number {
  const [left, right] = [withoutLeadingZeros(a), withoutLeadingZeros(b)];
  return left.length - right.length || compareBytes(left, right);
}

/** Numbers joined by dots, part by part; a missing part is 0. */
export function compareDotted(a: string, b: string): number {
  const [left, right] = [a.split("."), b.split(".")];
  for (let part = 0; part < Math.max(left.length, right.length); part++) {
    const order = compareNumbers(left[part] ?? "0", right[part] ?? "0");
    if (order !== 0) return order;
  }
  return 0;
}

let localeCollator: Intl.Collator | undefined;
let naturalCollator: Intl.Collator | undefined;

/** Starting a collator takes milliseconds, and names that first differ in a digit need none. */
export function compareLocale(a: string, b: string): number {
  let at = 0;
  while (isDigit(a, at) && a[at] === b[at]) at++;
  if (isDigit(a, at) && isDigit(b, at)) return compareBytes(a, b);
  localeCollator ??= new Intl.Collator("en");
  return localeCollator.compare(a, b);
}

export function compareNatural(a: string, b: string): number {
  naturalCollator ??= new Intl.Collator("en", { numeric: true });
  return naturalCollator.compare(a, b);
}

function isDigit(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code >= 48 && code <= 57;
}

export const byName: Order = (a, b) => compareBytes(a.id, b.id);
export const byNumber: Order = (a, b) => compareNumbers(a.version, b.version) || byName(a, b);
export const byDottedNumber: Order = (a, b) => compareDotted(a.version, b.version) || byName(a, b);
export const byLocale: Order = (a, b) => compareLocale(a.version, b.version);

/** For a runner whose bookkeeping cannot tell two files of one version apart. `key` spells equal versions alike. */
export function withUniqueVersions(
  title: string,
  migrations: readonly Migration[],
  key: (version: string) => string = withoutLeadingZeros,
): Listing {
  const firstOf = new Map<string, Migration>();
  const problems: FolderProblem[] = [];
  for (const migration of migrations) {
    const first = firstOf.get(key(migration.version));
    if (!first) {
      firstOf.set(key(migration.version), migration);
      continue;
    }
    const message = `${migration.id} and ${first.id} both have version ${migration.version}, so ${title} will not run both. Give the newer one another version.`;
    problems.push({ code: "duplicate-version", message, place: startOfFile(migration.file), rival: first.file });
  }
  return { migrations, problems };
}

/** For a runner that numbers its files 1, 2, 3 and refuses anything else. */
export function withoutGaps(title: string, migrations: readonly Migration[]): Listing {
  const gaps = migrations.flatMap(({ id, file, version }, position): FolderProblem[] => {
    const expected = BigInt(migrations[position - 1]?.version ?? 0) + 1n;
    if (BigInt(version) <= expected) return [];
    const message = `${title} refuses a gap in the numbers: ${id} must be number ${String(expected)}.`;
    return [{ code: "invalid-migration", message, place: startOfFile(file) }];
  });
  return { migrations, problems: [...withUniqueVersions(title, migrations).problems, ...gaps] };
}
