// Reads from a statement that changes rows only its tables and the columns that it sets or plainly reads.
import type { Span } from "../../text/place";
import { Cursor } from "../syntax/cursor";
import type { NameAt } from "../tables";
import { readExpression, skipValue, type WrittenName } from "./expression";
import type { DottedNameAt } from "./lookup";
import { readQuery, type WrittenQuery } from "./query-shape";

/** A table in a FROM clause. A subquery, function, variable or common table expression has no `table`. */
export interface RowSource {
  readonly table?: DottedNameAt;
  readonly alias: string;
}

/** The names that an UPDATE or a DELETE reads, and all the tables that they may be in. */
export interface Reading {
  readonly sources: readonly RowSource[];
  readonly names: readonly WrittenName[];
}

export type RowEdit = { readonly span: Span; readonly sources: readonly RowSource[]; readonly reading?: Reading } & (
  | { readonly kind: "insertRows"; readonly columns: readonly NameAt[]; readonly query?: WrittenQuery }
  | { readonly kind: "deleteRows" }
  | { readonly kind: "updateRows"; readonly columns: readonly DottedNameAt[]; readonly filtered: boolean }
);

const MODIFIERS = ["LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "QUICK"];
const CLAUSES = ["SET", "WHERE", "ORDER", "LIMIT", "RETURNING", "OPTION", "OUTPUT", "FROM", ";"];
const JOINS = [",", "JOIN", "STRAIGHT_JOIN", "APPLY"];
const NO_ALIAS = [
  ...CLAUSES,
  ...JOINS,
  ..."INNER LEFT RIGHT FULL CROSS OUTER NATURAL ON USING WITH USE FORCE IGNORE PARTITION FOR BEFORE".split(" "),
];
/** A longer query is a list of rows, and is not worth parsing. */
const LONGEST_QUERY = 20_000;
const ON_DUPLICATE_KEY = /\bON\s+DUPLICATE\s+KEY\s+UPDATE\b/gi;

export function parseRowEdits(cursor: Cursor): RowEdit[] {
  return new RowParser(cursor).statement();
}

/** Skips a WITH clause, and returns the names that it defines, in lower case. */
export function skipCommonTables(cursor: Cursor): string[] {
  if (!cursor.accept("WITH")) return [];
  cursor.accept("RECURSIVE");
  return cursor.list(() => {
    const { name } = cursor.name();
    if (cursor.at("(")) cursor.skip();
    if (cursor.accept("AS")) cursor.skip();
    return name.toLowerCase();
  });
}

class RowParser {
  private readonly commonTables: readonly string[];
  private readonly start: number;
  private limited = false;
  private readonly namesRead: WrittenName[] = [];

  constructor(private readonly cursor: Cursor) {
    this.commonTables = skipCommonTables(cursor);
    this.start = cursor.peek().start;
  }

  statement(): RowEdit[] {
    const { cursor } = this;
    const verb = cursor.acceptAny("INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE");
    if (verb === undefined) return [];
    if (cursor.dialect !== "sqlserver") while (cursor.acceptAny(...MODIFIERS));
    else if (cursor.accept("TOP")) {
      this.limited = true;
      cursor.skip();
      cursor.accept("PERCENT");
    }
    if (verb === "UPDATE") return this.update();
    if (verb === "DELETE") return this.delete();
    return verb === "MERGE" ? this.merge() : this.insert(verb === "REPLACE");
  }

  private insert(replaces: boolean): RowEdit[] {
    const { cursor } = this;
    cursor.accept("INTO");
    const sources = [this.target()];
    const span = cursor.spanFrom(this.start);
    if (cursor.at("PARTITION", "(") || cursor.at("WITH", "(")) this.skipKeywordAndGroup();
    const columns = cursor.attempt(() => cursor.parenthesized(() => cursor.list(() => cursor.qualifiedName()))) ?? [];
    if (cursor.at("(")) cursor.skip();
    else if (cursor.atEnd()) cursor.fail("the rows to insert");
    const isPlainQuery = cursor.at("SELECT") && this.commonTables.length === 0 && cursor.text.length < LONGEST_QUERY;
    const query = isPlainQuery ? cursor.attempt(() => readQuery(cursor)) : undefined;
    const edits: RowEdit[] = [{ kind: "insertRows", span, sources, columns, query }];
    if (replaces) edits.unshift({ kind: "deleteRows", span, sources });
    const updated = this.duplicateKeyColumns();
    return updated ? [...edits, { kind: "updateRows", span, sources, columns: updated, filtered: true }] : edits;
  }

  /** The rows may be megabytes long, so the clause after them is searched for, not parsed up to. */
  private duplicateKeyColumns(): DottedNameAt[] | undefined {
    const { dialect, text } = this.cursor;
    const last = dialect === "sqlserver" ? undefined : [...text.matchAll(ON_DUPLICATE_KEY)].at(-1);
    if (!last) return undefined;
    const tail = new Cursor(dialect, text, last.index + last[0].length);
    return tail.attempt(() => parseAssignments(tail, CLAUSES));
  }

  private update(): RowEdit[] {
    const { cursor } = this;
    const named = cursor.dialect === "sqlserver" ? [this.source()] : this.sources();
    cursor.skipTo("SET");
    cursor.expect("SET");
    const columns = parseAssignments(cursor, CLAUSES, (skip) => this.readNames(skip));
    const span = cursor.spanFrom(this.start);
    if (cursor.accept("OUTPUT")) cursor.skipTo(...CLAUSES);
    const joined = cursor.accept("FROM") ? this.sources() : [];
    const filtered = this.limited || named.length > 1 || joined.length > 1 || cursor.atAny("WHERE", "LIMIT", "ORDER");
    const sources = resolveAliases(named, joined);
    return [{ kind: "updateRows", span, sources, columns, filtered, reading: this.reading([...sources, ...joined]) }];
  }

  private delete(): RowEdit[] {
    const { cursor } = this;
    if (cursor.accept("HISTORY", "FROM")) return [];
    cursor.accept("FROM");
    const named = cursor.list(() => this.source());
    const span = cursor.spanFrom(this.start);
    cursor.skipTo("FROM", "USING", "WHERE");
    const joined = cursor.acceptAny("FROM", "USING") ? this.sources() : [];
    const sources = resolveAliases(named, joined);
    const reading = this.reading([...sources, ...joined]);
    return sources.map((source) => ({ kind: "deleteRows", span, sources: [source], reading }));
  }

  /** Undefined unless the list of tables was read to its end. */
  private reading(sources: readonly RowSource[]): Reading | undefined {
    const { cursor } = this;
    if (cursor.accept("WHERE")) this.readNames(() => cursor.skipTo(...CLAUSES));
    else if (!cursor.atEnd()) return undefined;
    return /\b(?:UN)?PIVOT\b/i.test(cursor.text) ? undefined : { sources, names: this.namesRead };
  }

  /** A subquery brings tables of its own, and T-SQL may take double quotes for a string. */
  private readNames(skip: () => void): void {
    const { sql, names } = readExpression(this.cursor, skip);
    if (!/\bSELECT\b|"/i.test(sql)) for (const name of names) this.namesRead.push(name);
  }

  private merge(): RowEdit[] {
    const { cursor } = this;
    cursor.accept("INTO");
    const sources = [this.target()];
    const edits: RowEdit[] = [];
    for (cursor.skipTo("THEN"); cursor.accept("THEN"); cursor.skipTo("THEN")) {
      const { start } = cursor.peek();
      if (cursor.accept("UPDATE", "SET")) {
        const columns = parseAssignments(cursor, [...CLAUSES, "WHEN"]);
        edits.push({ kind: "updateRows", span: cursor.spanFrom(start), sources, columns, filtered: true });
      } else if (cursor.accept("DELETE")) edits.push({ kind: "deleteRows", span: cursor.spanFrom(start), sources });
      else if (cursor.accept("INSERT"))
        edits.push({ kind: "insertRows", span: cursor.spanFrom(start), sources, columns: [] });
    }
    return edits;
  }

  private sources(): RowSource[] {
    const { cursor } = this;
    const sources: RowSource[] = [];
    do {
      sources.push(this.source());
      cursor.skipTo(...JOINS, ...CLAUSES);
    } while (cursor.acceptAny(...JOINS));
    return sources;
  }

  private source(): RowSource {
    const { cursor } = this;
    let source: RowSource = { alias: "" };
    if (!cursor.at("(")) source = this.target();
    if (cursor.accept(".")) cursor.expect("*");
    if (cursor.at("(")) {
      cursor.skip();
      source = { alias: source.alias };
    }
    if (cursor.at("PARTITION", "(")) this.skipKeywordAndGroup();
    const aliased = cursor.accept("AS") || (cursor.atName() && !cursor.atAny(...NO_ALIAS));
    return aliased ? { ...source, alias: cursor.name().name.toLowerCase() } : source;
  }

  private target(): RowSource {
    const { cursor } = this;
    const variable = cursor.acceptKind("variable");
    if (variable) return { alias: variable.value.toLowerCase() };
    const table = cursor.qualifiedName("a table name");
    const alias = table.name.toLowerCase();
    const isOwn = table.qualifiers.length === 0 && this.commonTables.includes(alias);
    return isOwn || (/^open(?:query|rowset|datasource)$/.test(alias) && cursor.at("(")) ? { alias } : { table, alias };
  }

  private skipKeywordAndGroup(): void {
    this.cursor.next();
    this.cursor.skip();
  }
}

/** The tables before FROM may be aliases of those after it. */
function resolveAliases(named: readonly RowSource[], joined: readonly RowSource[]): RowSource[] {
  // An alias may be hidden in a parenthesized join.
  const hasHidden = joined.some(({ alias }) => alias === "");
  return named.map(
    (source) => joined.find(({ alias }) => alias === source.alias) ?? (hasHidden ? { alias: source.alias } : source),
  );
}

function parseAssignments(
  cursor: Cursor,
  endings: readonly string[],
  onValue = (skip: () => void): void => skip(),
): DottedNameAt[] {
  return cursor
    .list(() => {
      const column = cursor.acceptKind("variable") ? undefined : cursor.qualifiedName("a column name");
      // A method, as in notes.WRITE(…), sets the column before it.
      const owner = cursor.at("(") ? column?.qualifiers.at(-1) : undefined;
      if (owner === undefined && cursor.peek().kind !== "symbol") cursor.fail('"="');
      cursor.skip();
      if (owner === undefined && cursor.atEnd()) cursor.fail("a value");
      if (owner === undefined) onValue(() => skipValue(cursor, endings));
      else skipValue(cursor, endings);
      return column && owner !== undefined ? { ...column, name: owner, qualifiers: [] } : (column ?? []);
    })
    .flat();
}
