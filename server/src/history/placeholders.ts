export interface Script {
  readonly sql: string;
  /** The offset in the file of an offset in `sql`. */
  sourceOffset(offset: number): number;
}

/** A placeholder that nobody gave a value: Flyway's, Liquibase's and goose's, a Go template, DbUp's or sqlcmd's. */
export const UNFILLED_PLACEHOLDER = /\$\{[^}\n]+\}|\{\{[^}\n]+\}\}|\$\([A-Za-z_]\w*\)|\$[A-Za-z_]\w*\$(?=[.\]"`])/;

/** A plain name fills `${name}`; any other key is replaced as it is written. */
export function placeholderFiller(placeholders: Readonly<Record<string, string>>): (text: string) => Script {
  const values = new Map(
    Object.entries(placeholders).map(([key, value]) => [/^\w[\w.:-]*$/.test(key) ? `\${${key}}` : key, value]),
  );
  values.delete("");
  if (values.size === 0) return (sql) => ({ sql, sourceOffset: (offset) => offset });
  const longestFirst = [...values.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((token) => token.replace(/\W/g, "\\$&")).join("|"), "g");
  return (text) => {
    const shifts: { from: number; by: number }[] = [];
    let by = 0;
    const sql = text.replace(pattern, (token: string, at: number) => {
      const value = values.get(token) ?? token;
      const from = at - by + value.length;
      by += token.length - value.length;
      shifts.push({ from, by });
      return value;
    });
    return { sql, sourceOffset: (offset) => offset + (shifts[lastAtOrBefore(shifts, offset)]?.by ?? 0) };
  };
}

function lastAtOrBefore(shifts: readonly { from: number }[], offset: number): number {
  let [low, high] = [0, shifts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((shifts[middle]?.from ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
