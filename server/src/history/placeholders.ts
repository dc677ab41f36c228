import { escapeForRegExp } from "../sql/wildcards";
import { fill } from "../text/fill";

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
  const pattern = new RegExp(longestFirst.map(escapeForRegExp).join("|"), "g");
  return (original) => {
    const { text: sql, sourceOffset } = fill(original, pattern, (token) => values.get(token));
    return { sql, sourceOffset };
  };
}
