import assert from "node:assert/strict";
import type { Catalog } from "../../server/src/schema/catalog";
import { openJudge, type JudgeOptions } from "../differential/harness";

const PUBLISHED = `SELECT concat_ws(' ', pubname, puballtables::text, pubupdate::text, relname,
    (SELECT string_agg(attname, ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = prrelid AND attnum = ANY (prattrs))) AS fact
  FROM pg_publication p LEFT JOIN pg_publication_rel ON prpubid = p.oid LEFT JOIN pg_class c ON c.oid = prrelid`;

function published({ tables, publications }: Catalog): string[] {
  return [...publications.values()].flatMap(({ name, allTables, publish, tables: entries }) => {
    const start = `${name} ${allTables} ${publish.includes("update")}`;
    if (entries.length === 0) return start;
    return entries.map(({ tableId, columnIds }) => {
      const table = tables.get(tableId);
      const listed = table.columns.filter(({ id }) => columnIds?.includes(id)).map((column) => column.name);
      return `${start} ${table.name} ${listed}`.trim();
    });
  });
}

/** What only PostgreSQL has. */
export const POSTGRES_FACTS: JudgeOptions = {
  moreFacts: ({ types }) =>
    [...types.values()].flatMap(({ schema, name, labels }) => (labels ? `enum ${schema}.${name} ${labels}` : [])),
  unread: { query: PUBLISHED, facts: published },
};

/**
 * Each case is a script with a semicolon and a line end after each statement. A statement that the server must
 * refuse starts with its SQLSTATE in a comment. The replay must then agree with the server on all of it.
 */
export function judgedCases(title: string, cases: Record<string, string>) {
  describe(title, () => {
    let judge;
    before(async () => (judge = await openJudge("postgres", POSTGRES_FACTS)));
    after(() => judge.close());
    for (const [name, script] of Object.entries(cases))
      it(name, async () => {
        const statements = script.split(/;\n/).map((sql) => sql.trim().replace(/;$/, ""));
        const { codes, disagreements, catalog } = await judge.compare(statements);
        assert.deepEqual(disagreements, []);
        assert.deepEqual(
          codes.map((code, at) => `${code} ${statements[at]}`),
          statements.map((sql) => `${/^\/\* (\w{5}) \*\//.exec(sql)?.[1]} ${sql}`),
        );
        assert.ok(!catalog.tables.some(({ kind, uncertain }) => kind === "table" && uncertain));
      });
  });
}
