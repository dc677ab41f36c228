// Runs the same statements on the replay and on a real server, and lists where the two disagree.
import { randomBytes } from "node:crypto";
import { INTERNAL_FAULT, runStatement } from "../../server/src/history/statement";
import { readCatalog } from "../support/read-catalog";
import { allTables, emptyCatalog, type Catalog } from "../../server/src/schema/catalog";
import { hasDefault, type Table } from "../../server/src/schema/table";
import { loadDialect } from "../../server/src/sql/dialects";
import { stateOf } from "../../server/src/sql/execution";
import { connect, query, sharedServer, type ServerKind } from "../support/servers";

export interface Verdict {
  /** For each statement, the server's SQLSTATE (PostgreSQL) or error number, or undefined where it ran. */
  readonly codes: (string | number | undefined)[];
  readonly disagreements: string[];
  readonly catalog: Catalog;
}

export interface JudgeOptions {
  /** Whether two refusals must also have one code. A statement with two faults may be refused for either. */
  readonly sameCodes?: boolean;
  /** Further facts to compare, one a line. */
  readonly moreFacts?: (catalog: Catalog) => string[];
  /** Facts that the live reader does not read: a query that gives each as `fact`, and the replay's own. */
  readonly unread?: { readonly query: string; readonly facts: (catalog: Catalog) => string[] };
}

const EMPTY_POSTGRES = `DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT pubname FROM pg_publication LOOP EXECUTE format('DROP PUBLICATION %I', name); END LOOP;
  FOR name IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_|^information_schema$' LOOP
    EXECUTE format('DROP SCHEMA IF EXISTS %I CASCADE', name);
  END LOOP;
  CREATE SCHEMA public;
END $$`;

/** A database of one's own, emptied before each `compare`. Call `close` in an `after` hook. */
export async function openJudge(kind: ServerKind, defaults: JudgeOptions = {}) {
  const [admin, dialect] = [await sharedServer(kind), await loadDialect(kind)];
  const database = `judge_${randomBytes(4).toString("hex")}`;
  await query(admin, `CREATE DATABASE ${database}`);
  const url = Object.assign(new URL(admin), { pathname: database }).href;
  const empty =
    kind === "postgres" ? EMPTY_POSTGRES : `DROP DATABASE ${database}; CREATE DATABASE ${database}; USE ${database}`;
  const codeOf = (error) => (kind === "postgres" ? (error.sqlState ?? error.code) : (error.errorNumber ?? error.errno));

  /** Stops at the first statement on which they disagree, since all after it would too. */
  async function compare(statements: readonly string[], options: JudgeOptions = {}): Promise<Verdict> {
    const { sameCodes = true, moreFacts = () => [], unread } = { ...defaults, ...options };
    const codes = [];
    let state = stateOf(emptyCatalog(kind));
    const session = await connect(url);
    try {
      await session.query(empty);
      for (const sql of statements) {
        const failure = await session.query(sql).then(
          () => undefined,
          (error) => error,
        );
        const outcome = replay({ dialect, options: { database } }, sql, state);
        const [theirs, ours] = [failure && codeOf(failure), outcome.refusal && codeOf(outcome.refusal.details)];
        state = outcome.state;
        codes.push(theirs);
        if (!failure === !outcome.refusal && (!sameCodes || theirs === ours)) continue;
        const said = (error, code) => (error ? `${code} ${error.message}` : "runs");
        const disagreement = `${sql}\n  server: ${said(failure, theirs)}\n  replay: ${said(outcome.refusal, ours)}`;
        return { codes, disagreements: [disagreement], catalog: state.catalog };
      }
    } finally {
      await session.end();
    }
    const [real, replayed] = [await readCatalog(url), state.catalog].map((catalog) => [
      ...factsOf(catalog),
      ...moreFacts(catalog),
    ]);
    if (unread) {
      real.push(...(await query(url, unread.query)).map(({ fact }) => fact));
      replayed.push(...unread.facts(state.catalog));
    }
    const only = (side, facts, others) =>
      facts.filter((fact) => !others.includes(fact)).map((fact) => `only ${side}: ${fact}`);
    const disagreements = [...only("on the server", real, replayed), ...only("in the replay", replayed, real)];
    return { codes, disagreements, catalog: state.catalog };
  }

  return {
    compare,
    close: () => query(admin, `DROP DATABASE ${database}${kind === "postgres" ? " WITH (FORCE)" : ""}`),
  };
}

function replay(server, sql, state) {
  const locate = (span) => ({ file: "statement.sql", ...span });
  const statement = { sql, place: locate({ start: 0, end: sql.length }), locate };
  const outcome = runStatement(server, statement, server.dialect.compile(sql), state, false);
  const change = outcome.state.log?.last.change;
  if (change?.kind === "doubt" && change.reason.startsWith(INTERNAL_FAULT)) throw new Error(`${sql}: ${change.reason}`);
  return outcome;
}

const words = (...parts) => parts.filter(Boolean).join(" ");
const nameOf = ({ schema, name }) => (schema === null ? name : `${schema}.${name}`);

export function factsOf(catalog: Catalog): string[] {
  return allTables(catalog)
    .filter((table) => !table.temporary)
    .flatMap(tableFacts);
}

/** The text of expressions is left out: servers rewrite it. */
function tableFacts(table: Table): string[] {
  const name = nameOf(table);
  if (table.kind === "view" || table.kind === "materialized view") return [`${table.kind} ${name}`];
  const columns = table.columns.map((column, position) =>
    words(
      `column ${name}.${column.name} #${position + 1} ${column.type}`,
      !column.nullable && "not null",
      hasDefault(column) && "default",
      column.identity && `identity ${column.identity}`,
      column.generated && "generated",
    ),
  );
  const constraints = table.constraints
    .filter(({ kind }) => kind !== "not null" && kind !== "default")
    .map(({ kind, name: own, nameUnknown, columns, references: to }) =>
      words(
        `${kind} on ${name}`,
        !nameUnknown && own,
        kind !== "check" && kind !== "exclusion" && `(${columns})`,
        to && `to ${nameOf(to.table)} (${to.columns}) delete ${to.onDelete} update ${to.onUpdate}`,
      ),
    );
  const indexes = table.indexes.map((index) =>
    words(
      `index on ${name} ${index.name} (${index.parts.map((part) => words(part.column ?? "expression", part.prefixLength, part.descending && "desc"))})`,
      index.unique && "unique",
      index.method,
      index.where && "partial",
    ),
  );
  return [
    words(`${table.kind} ${name}`, table.partition && "partition", table.parents?.map(nameOf).join()),
    ...columns,
    ...constraints,
    ...indexes,
  ];
}
