// Which statement does what. One that is not listed changes nothing that the catalog holds.
import type { CommentStmt, CreatePolicyStmt, Node, RangeVar, SelectStmt } from "libpg-query";
import type { Execution } from "../execution";
import { runCalls } from "../procedural/postgres";
import { requireColumn } from "../tables";
import { createIndex } from "./alter-members";
import { alterTable } from "./alter-table";
import { createComposite } from "./composites";
import { createTable } from "./create-table";
import { drop } from "./drop";
import {
  constantIn,
  constantText,
  dottedName,
  nameParts,
  nodeOf,
  relationName,
  strings,
  walk,
  type NodeKind,
  type NodeOf,
} from "./nodes";
import { alterPublication, createPublication } from "./publications";
import { isOtherRelation, lookUpNamedTable, lookUpTable } from "./relations";
import { rename, setSchema } from "./rename";
import { createRoutine, runDo } from "./routines";
import { copy, truncate, writingReader } from "./rows";
import { createExtension, createSchema } from "./schemas";
import { parseSearchPath, resolveRoutines, resolveTable, setSearchPath } from "./search-path";
import { alterSequence, createSequence } from "./sequences";
import { discardSession, runTransactionCommand, setVariable } from "./session";
import type { Context } from "./source";
import { createTrigger } from "./triggers";
import { alterDomain, alterEnum, createDomain, createEnum, createRange, define } from "./user-types";
import { createFromQuery, createTableAs, createView } from "./views";
import { QueryReader } from "./query";
import { relationOf } from "./scope";

type Handlers = { readonly [K in NodeKind]?: (context: Context, statement: NodeOf<K>, node: Node) => void };

const write = (context: Context, _: unknown, node: Node): void => void writingReader(context).query(node);
const noteCustomTyping = ({ execution }: Context): void => execution.update({ customTyping: true });

const HANDLERS: Handlers = {
  AlterDomainStmt: alterDomain,
  AlterEnumStmt: alterEnum,
  AlterObjectSchemaStmt: setSchema,
  AlterPublicationStmt: alterPublication,
  AlterSeqStmt: alterSequence,
  AlterTableStmt: alterTable,
  CallStmt: ({ execution, source }) => runCalls(execution, source.sql),
  CommentStmt: comment,
  CompositeTypeStmt: createComposite,
  CopyStmt: copy,
  CreateCastStmt: noteCustomTyping,
  CreateDomainStmt: createDomain,
  CreateEnumStmt: createEnum,
  CreateExtensionStmt: createExtension,
  CreateForeignTableStmt: (context, { base = {} }) => createTable(context, base, "foreign table"),
  CreateFunctionStmt: createRoutine,
  CreateOpClassStmt: noteCustomTyping,
  CreatePolicyStmt: createPolicy,
  CreatePublicationStmt: createPublication,
  CreateRangeStmt: createRange,
  CreateSchemaStmt: (context, statement) => createSchema(context, statement, run),
  CreateSeqStmt: createSequence,
  CreateStmt: (context, statement) => createTable(context, statement),
  CreateTableAsStmt: createTableAs,
  CreateTrigStmt: createTrigger,
  DefineStmt: define,
  DeleteStmt: write,
  DiscardStmt: discardSession,
  DoStmt: runDo,
  DropStmt: drop,
  ImportForeignSchemaStmt: ({ execution }) => execution.doubtNewTables("*", "tables are imported from another server"),
  IndexStmt: createIndex,
  InsertStmt: write,
  MergeStmt: write,
  RefreshMatViewStmt: (context, { relation }) => mention(context, relation),
  RenameStmt: rename,
  SelectStmt: select,
  TransactionStmt: runTransactionCommand,
  TruncateStmt: truncate,
  UpdateStmt: write,
  VariableSetStmt: setVariable,
  ViewStmt: createView,
};

export function run(context: Context, node: Node): void {
  const kind = Object.keys(node)[0] as NodeKind;
  const handler = HANDLERS[kind] as ((context: Context, statement: unknown, node: Node) => void) | undefined;
  handler?.(context, nodeOf(node, kind), node);
}

function mention(context: Context, relation: RangeVar | undefined): void {
  if (!isOtherRelation(context.execution, relationName(relation))) lookUpTable(context, relation);
}

/** Policies are not kept, but the names in one must exist. */
function createPolicy(context: Context, { table: relation, qual, with_check }: CreatePolicyStmt): void {
  const table = lookUpTable(context, relation);
  if (table) new QueryReader(context).expression([qual, with_check], { relations: [relationOf(table)] });
}

function comment(context: Context, { objtype, object }: CommentStmt): void {
  const { execution, source } = context;
  const parts = nameParts(object);
  const column = objtype === "OBJECT_COLUMN" ? parts.pop() : undefined;
  if ((objtype !== "OBJECT_TABLE" && column === undefined) || isOtherRelation(execution, dottedName(parts))) return;
  execution.clause(source.whole, () => {
    const table = lookUpNamedTable(context, dottedName(parts));
    if (table && column !== undefined) requireColumn(execution, table, source.nameIn(column));
  });
}

function select(context: Context, statement: SelectStmt, node: Node): void {
  const { execution, source } = context;
  let leftmost = statement;
  while (leftmost.larg) leftmost = leftmost.larg;
  if (leftmost.intoClause) return createFromQuery(context, leftmost.intoClause, node, "table");
  writingReader(context).query(node);
  const called: string[][] = [];
  walk(statement, (inner) => {
    if (!("FuncCall" in inner)) return true;
    const parts = strings(inner.FuncCall.funcname);
    called.push(parts);
    const values = (inner.FuncCall.args ?? []).map((argument) => constantText(constantIn(argument) ?? {}));
    FUNCTIONS_WITH_EFFECTS.get(parts.at(-1) ?? "")?.(execution, values);
    return true;
  });
  if (called.some((parts) => resolveRoutines(execution, dottedName(parts)).length > 0)) runCalls(execution, source.sql);
}

type Constants = readonly (string | undefined)[];

const FUNCTIONS_WITH_EFFECTS = new Map([
  ["set_config", setConfig],
  ["addgeometrycolumn", doubtSpatialTable],
  ["dropgeometrycolumn", doubtSpatialTable],
  ["updategeometrysrid", doubtSpatialTable],
]);

function setConfig(execution: Execution, [name, value, local]: Constants): void {
  if (name?.toLowerCase() === "search_path" && value !== undefined)
    setSearchPath(execution, parseSearchPath(value), /^(?:t|on)/.test(local ?? ""));
}

/** The table's name comes first, or after its schema's. */
function doubtSpatialTable(execution: Execution, [first = "", second = ""]: Constants): void {
  const table =
    resolveTable(execution, { schema: first || null, name: second }) ??
    resolveTable(execution, { schema: null, name: first });
  if (table) execution.doubt(table, "a PostGIS function changes its columns");
}
