import { alterTable } from "../../schema/ddl/column-changes";
import { currentTime } from "../../schema/ddl/definitions";
import { isMysqlFamily, type DialectName } from "../../schema/dialect-name";
import { quoteIfNeeded, quoteText } from "../../schema/quote";
import { hasDefault } from "../../schema/table";
import { shapeOf, type TypeShape } from "../../schema/type-shape";
import { insertion } from "../lines";
import { afterStatement, inFile, tokensAt, type Rewrite, type Site } from "./site";

const NEW_UUID: Readonly<Record<DialectName, string>> = {
  postgres: "gen_random_uuid()",
  mysql: "(uuid())",
  mariadb: "(uuid())",
  sqlserver: "NEWID()",
};

/** Gives a required column a default, so that an insert which leaves it out succeeds. */
export function addDefault(site: Site): Rewrite | undefined {
  const { dialect, cause } = site;
  const { change } = cause;
  if (!("column" in change) || change.kind === "dropColumn") return undefined;
  const { table, column } = change;
  // MariaDB keeps JSON as text, under a check.
  const isJson = site.steps[0]?.after.tables
    .get(table.id)
    ?.constraints.some(
      ({ columns, expression }) => columns.includes(column.name) && /json_valid/i.test(expression?.sql ?? ""),
    );
  const value = plainValue(dialect, shapeOf(cause.catalog, isJson ? "json" : column.type), column.type);
  if (value === undefined || hasDefault(column) || column.generated) return undefined;
  const title = `Give ${column.name} the default ${value}`;
  if (change.kind === "addColumn" || isMysqlFamily(dialect)) {
    const tokens = tokensAt(site, cause.place).filter(({ depth }) => depth === 0);
    const notNull = tokens.find(({ key }, at) => key === "NULL" && tokens[at - 1]?.key === "NOT");
    if (notNull) return { title, edits: () => inFile(site, insertion(notNull.end, ` DEFAULT ${value}`)) };
  }
  const name = quoteIfNeeded(dialect, column.name);
  const action =
    dialect === "sqlserver" ? `ADD DEFAULT ${value} FOR ${name}` : `ALTER COLUMN ${name} SET DEFAULT ${value}`;
  return { title, edits: () => inFile(site, afterStatement(site, alterTable(dialect, table, action))) };
}

/** The least surprising value of a type, where it has one. */
function plainValue(dialect: DialectName, shape: TypeShape, type: string): string | undefined {
  // MySQL takes a default for a large type only as an expression.
  const isLarge = isMysqlFamily(dialect) && /text|blob|json/.test(shape.name);
  const literal = (text: string): string => (isLarge ? `(${quoteText(dialect, text)})` : quoteText(dialect, text));
  switch (shape.kind) {
    case "boolean":
      return dialect === "postgres" ? "false" : "0";
    case "integer":
    case "decimal":
    case "float":
      return "0";
    case "text":
      // Tools that read MySQL's catalog take an empty default for none.
      return literal(isMysqlFamily(dialect) ? "-" : "");
    case "json":
    case "array":
      return literal("{}");
    case "enum":
      return shape.labels?.[0] === undefined ? undefined : literal(shape.labels[0]);
    case "uuid":
      return NEW_UUID[dialect];
    case "date":
      return dialect === "sqlserver" ? "CURRENT_TIMESTAMP" : isMysqlFamily(dialect) ? "(CURRENT_DATE)" : "CURRENT_DATE";
    case "timestamp":
      return currentTime(dialect, type);
    case "time":
    case "interval":
      return literal("00:00:00");
    default:
      return undefined;
  }
}
