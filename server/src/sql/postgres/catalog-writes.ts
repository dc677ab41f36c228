// Before ALTER TYPE could rename a label, or ALTER COLUMN widen without a rewrite, migrations edited the catalog itself.
import { allTables } from "../../schema/catalog";
import type { Context } from "./source";

/** What the statement names in quotes becomes uncertain; so does every enum, since a label may be all that it names. */
export function doubtEditedObjects({ execution, source }: Context, catalogTable: string): void {
  const { catalog } = execution;
  if (catalogTable === "pg_enum")
    execution.update({
      types: catalog.types.map((type) => (type.kind === "enum" ? { ...type, uncertain: true } : type)),
    });
  else if (catalogTable === "pg_policy") execution.forgetPolicies();
  else if (catalogTable === "pg_attribute") {
    const named = new Set(source.sql.match(/\w+(?="?')/g));
    for (const table of allTables(catalog))
      if (named.has(table.name)) execution.doubt(table, "its columns are edited in pg_attribute");
  }
}
