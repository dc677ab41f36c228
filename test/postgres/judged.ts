import assert from "node:assert/strict";
import type { Catalog } from "../../server/src/schema/catalog";
import { openJudge } from "../differential/harness";

/** What the harness leaves out, since only PostgreSQL has it. */
export function postgresFacts({ tables, types, publications }: Catalog): string[] {
  const published = ({ tableId, columnIds }) => {
    const { name, columns } = tables.get(tableId);
    return `${name} ${columns.filter(({ id }) => columnIds?.includes(id)).map((column) => column.name)}`;
  };
  return [
    ...[...types.values()].flatMap(({ schema, name, labels }) => (labels ? `enum ${schema}.${name} ${labels}` : [])),
    ...[...publications.values()].map(
      ({ name, allTables, schemas, tables, publish }) =>
        `publication ${name} ${allTables} ${schemas} ${publish} ${tables.map(published).sort()}`,
    ),
  ];
}

/**
 * Each case is a script with a semicolon and a line end after each statement. A statement that the server must
 * refuse starts with its SQLSTATE in a comment. The replay must then agree with the server on all of it.
 */
export function judgedCases(title: string, cases: Record<string, string>) {
  describe(title, () => {
    let judge;
    before(async () => (judge = await openJudge("postgres", { moreFacts: postgresFacts })));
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
