import assert from "node:assert/strict";
import { replayTexts } from "../support/replay";
import { judgedCases } from "./judged";

const NOTES = `CREATE TABLE notes (id int, author text, team int, body text);
  CREATE TABLE members (team int, login text);
  CREATE POLICY mine ON notes USING (author = current_user) WITH CHECK (team > 0);`;

judgedCases("PostgreSQL policies", {
  "hold the columns that they use": `${NOTES}
    /* 2BP01 */ ALTER TABLE notes DROP author;
    /* 2BP01 */ ALTER TABLE notes DROP team;
    /* 0A000 */ ALTER TABLE notes ALTER author TYPE text;
    ALTER TABLE notes ALTER author SET NOT NULL, ALTER id TYPE bigint, DROP body;
    CREATE TABLE drafts (LIKE notes INCLUDING ALL);
    ALTER TABLE drafts DROP author;
    DROP POLICY mine ON public.notes;
    DROP POLICY IF EXISTS mine ON nothing;
    ALTER TABLE notes DROP author, ALTER team TYPE bigint;`,
  "follow renames": `${NOTES}
    ALTER TABLE notes RENAME author TO writer;
    ALTER TABLE notes RENAME body TO author;
    ALTER TABLE notes RENAME TO memos;
    ALTER POLICY mine ON memos RENAME TO own;
    DROP POLICY IF EXISTS mine ON memos;
    ALTER TABLE memos DROP author;
    /* 2BP01 */ ALTER TABLE memos DROP writer;
    DROP POLICY own ON memos;
    ALTER TABLE memos DROP writer;`,
  "are altered one expression at a time": `${NOTES}
    /* 42703 */ ALTER POLICY mine ON notes USING (writer = '');
    ALTER POLICY mine ON notes USING (id > 0);
    ALTER POLICY mine ON notes TO PUBLIC;
    ALTER TABLE notes DROP author;
    /* 2BP01 */ ALTER TABLE notes DROP id;
    /* 2BP01 */ ALTER TABLE notes DROP team;`,
  "tell their own columns from a subquery's": `${NOTES}
    ALTER POLICY mine ON notes USING (EXISTS (SELECT FROM members WHERE team = id)) WITH CHECK (notes IS NOT NULL);
    ALTER TABLE notes DROP team, DROP author;
    /* 2BP01 */ ALTER TABLE notes DROP id;`,
  "go with a CASCADE or with their table": `${NOTES}
    ALTER TABLE notes DROP author CASCADE, ALTER team TYPE bigint;
    CREATE FUNCTION allowed(int) RETURNS boolean LANGUAGE sql AS 'SELECT true';
    CREATE POLICY checked ON notes USING (allowed(id));
    DROP FUNCTION allowed CASCADE;
    ALTER TABLE notes DROP id;
    CREATE POLICY filled ON notes USING (body <> '');
    DROP TABLE notes;
    CREATE TABLE notes (id int, author text, team int, body text);
    ALTER TABLE notes DROP body;`,
  "belong to one table of a family": `${NOTES}
    CREATE TABLE old_notes () INHERITS (notes);
    CREATE POLICY filled ON old_notes USING (body <> '');
    /* 2BP01 */ ALTER TABLE notes DROP body;
    /* 0A000 */ ALTER TABLE notes ALTER body TYPE varchar;
    ALTER TABLE ONLY notes DROP body;`,
});

describe("a policy that may be gone", () => {
  const block = (body) => `DO $$ DECLARE r record; BEGIN ${body} END $$;`;
  const refusedAfter = async (script, applied) => {
    const history = await replayTexts("postgres", [NOTES, script, "ALTER TABLE notes DROP author;"], { applied });
    return history.pending.at(-1).refused.map(({ refusal }) => refusal.message);
  };

  for (const script of [
    block("IF EXISTS (SELECT FROM pg_policies WHERE policyname = 'mine') THEN DROP POLICY mine ON notes; END IF;"),
    block("IF EXISTS (SELECT FROM members) THEN NULL; ELSE ALTER POLICY mine ON notes USING (true); END IF;"),
    block("FOR r IN SELECT * FROM pg_policies LOOP EXECUTE format('DROP POLICY %I ON notes', r.policyname); END LOOP;"),
    block("FOR r IN SELECT * FROM pg_policy LOOP EXECUTE 'DROP POLICY ' || r.polname || ' ON notes'; END LOOP;"),
    block("FOR r IN SELECT * FROM members LOOP EXECUTE r.login; END LOOP;"),
    block("FOR r IN SELECT * FROM members LOOP EXECUTE 'DROP FUNCTION ' || r.login; END LOOP;"),
    block("DROP POLICY mine ON notes; EXCEPTION WHEN undefined_object THEN NULL;"),
    `DO $$ plpy.execute("DROP POLICY mine ON notes") $$ LANGUAGE plpython3u;`,
    "SELECT format('DROP POLICY %I ON notes', policyname) FROM pg_policies \\gexec\n",
    "\\if :fresh\nDROP POLICY mine ON notes;\n\\endif\n",
    "DROP POLICY :name ON notes;",
    "CREATE FUNCTION open_up() RETURNS void LANGUAGE sql AS 'DROP POLICY mine ON notes'; SELECT open_up();",
    "CREATE FUNCTION open_up() RETURNS int LANGUAGE sql AS 'DROP POLICY mine ON notes; SELECT 1'; UPDATE members SET team = open_up();",
    "DELETE FROM pg_policy;",
    "DROP FUNCTION auth.uid CASCADE;",
    "ALTER TABLE auth.users DROP email CASCADE;",
    "DROP OWNED BY visitor;",
  ])
    it(`is no ground for an error after ${script}`, async () => assert.deepEqual(await refusedAfter(script, 1), []));

  it("is no ground for an error after an applied CASCADE that cannot be replayed", async () =>
    assert.deepEqual(await refusedAfter("DROP TABLE strangers CASCADE;", 2), []));

  it("outlasts a branch that leaves it alone", async () => {
    const script = block("IF EXISTS (SELECT FROM members) THEN DROP POLICY IF EXISTS other ON notes; END IF;");
    assert.deepEqual(await refusedAfter(script, 1), ["Cannot drop notes.author: the policy mine depends on it."]);
  });
});
