import type { Stem } from "../../formats/neosync/transformers";
import { hasDefault, type Column } from "../../schema/table";
import { isAtLeast, SINCE, type Rules } from "./releases";

type Generators = Partial<Readonly<Record<Stem, readonly string[]>>>;

/** By the server's spelling of the type, cut at its first parenthesis as Neosync cuts it. */
export const GENERATORS: Readonly<Record<"postgres" | "mysql", Generators>> = {
  postgres: {
    generateInt64: ["smallint", "integer", "bigint"],
    generateFloat64: ["numeric", "real", "double precision", "money"],
    generateString: ["text", "bpchar", "character", "character varying"],
    generateBool: ["boolean"],
    generateUuid: ["uuid"],
    generateJavascript: [
      "date",
      "interval",
      "time without time zone",
      "time with time zone",
      "timestamp without time zone",
      "timestamp with time zone",
    ],
  },
  mysql: {
    generateInt64: ["tinyint", "smallint", "mediumint", "int", "bigint"],
    generateFloat64: ["float", "double", "decimal"],
    generateString: ["char", "varchar", "tinytext", "text", "mediumtext", "longtext"],
    generateCategorical: ["enum", "set"],
    generateJavascript: ["date", "datetime", "timestamp", "time", "year"],
  },
};

/** Without `stem` the run halts; `laterRelease` is then one that would not. */
interface AutoMapping {
  readonly stem?: Stem;
  readonly laterRelease?: string;
}

export function autoMap(column: Column, { driver, version }: Rules, isMariaDb: boolean): AutoMapping {
  // MySQL reports an empty default as an empty string, which Neosync takes for none. MariaDB quotes it.
  const seemsAbsent = driver === "mysql" && !isMariaDb && column.default?.constant === "";
  if ((hasDefault(column) && !seemsAbsent) || column.generated) return { stem: "generateDefault" };
  if (column.nullable) return { stem: "null" };
  // MariaDB still reports `int(10) unsigned`, so the cut takes `unsigned` away.
  const [type = ""] = (isMariaDb ? column.type.replace(/ unsigned.*/, "") : column.type).split("(");
  const generators = Object.entries(GENERATORS[driver === "postgres" ? driver : "mysql"]);
  const stem = generators.find(([, types]) => types.includes(type))?.[0] as Stem | undefined;
  const isTooNew =
    driver === "postgres" && stem === "generateJavascript" && !isAtLeast(version, SINCE.postgresTimeAutoMap);
  return isTooNew ? { laterRelease: SINCE.postgresTimeAutoMap } : { stem };
}
