// What the VS Code client and the server say to each other, beyond the language server protocol.
import {
  NotificationType,
  NotificationType0,
  RequestType,
  RequestType0,
  type CodeAction,
  type Location,
  type WorkspaceEdit,
} from "vscode-languageserver-protocol";
import type { Preview } from "./preview";

/** A source in one of the workspace's folders. `root` is that folder's URI. */
export interface SourceRef {
  readonly root: string;
  readonly source: string;
}

export interface ConnectionRef extends SourceRef {
  readonly connection: string;
  /** `connection` names a pipeline, and this is its destination. */
  readonly destination?: boolean;
}

/** The user's own choices, which no repository can make for them. */
export interface ConnectionChoices {
  readonly switchedOn: readonly { readonly root: string; readonly key: string }[];
  /** Connections added in the editor. Their URLs hold no password. */
  readonly own: readonly (ConnectionRef & { readonly url: string })[];
  /** The servers, as `host:port`, that may be sent a stored password. */
  readonly approved: readonly string[];
  readonly pollSeconds: number;
}

/** All optional: other editors send none. */
export interface InitializationOptions {
  /** The client has the commands and answers the requests that this file declares. */
  readonly extension?: boolean;
  readonly trusted?: boolean;
  /** A folder in which the server keeps the changes that it has seen on live databases. */
  readonly storage?: string;
  /** The names of configured connections to watch, for a client that sends no `ConnectionChoices`. */
  readonly connections?: readonly string[];
}

/** The commands that the server puts into lenses, hovers and code actions. */
export const COMMANDS = {
  open: "schemaDrift.open",
  preview: "schemaDrift.preview",
  search: "schemaDrift.search",
  showFile: "schemaDrift.showFile",
} as const;

export type TreeName = "migrations" | "tables" | "drift" | "pipelines";

/** A row, by the keys that lead to it; no keys is the tree itself. */
export interface TreePath {
  readonly tree: TreeName;
  readonly keys: readonly string[];
  /** Narrows "tables" to the tables and columns with this text in a name. */
  readonly search?: string;
}

export interface Icon {
  readonly id: string;
  readonly color?: string;
}

export interface Row {
  readonly label: string;
  readonly description?: string;
  /** Plain text. */
  readonly tooltip?: string;
  readonly icon: Icon;
  /** What a click opens. */
  readonly location?: Location;
  /** Decide which commands the row offers. */
  readonly tags?: readonly ("migration" | "pending" | "fixable" | "on" | "off" | "read")[];
  readonly subject?: SchemaPoint | ConnectionRef;
}

export interface KeyedRow extends Row {
  readonly key: string;
  readonly folding?: "collapsed" | "expanded";
}

/** Client to server: the first `limit` rows under a path, and how many there are. */
export const childrenRequest = new RequestType<TreePath & { limit: number }, { rows: KeyedRow[]; total: number }, void>(
  "schemaDrift/children",
);

/** Client to server: the fixes for the finding that a row shows. */
export const fixesRequest = new RequestType<TreePath, CodeAction[], void>("schemaDrift/fixes");

/** A schema after a migration, or before it, or on a live database. With both, it is the database in that migration's spelling. */
export interface SchemaPoint extends SourceRef {
  readonly migration?: string;
  readonly before?: boolean;
  readonly connection?: string;
}

export interface NamedPoint {
  readonly point: SchemaPoint;
  readonly label: string;
  readonly description: string;
}

/** Client to server: a source's live databases and its migrations, newest first. */
export const pointsRequest = new RequestType<SourceRef, NamedPoint[], void>("schemaDrift/points");

/** Client to server: the schema at a point, as DDL. */
export const schemaRequest = new RequestType<SchemaPoint, string, void>("schemaDrift/schema");

/** Client to server: what a file does to each pipeline; null when it is no migration. */
export const previewRequest = new RequestType<{ uri: string }, Preview | null, void>("schemaDrift/preview");

export interface SourceStatus extends SourceRef {
  readonly label: string;
  /** The URI of its migration folder. */
  readonly folder?: string;
  readonly pending: number;
  /** Which rule decided what is pending, as a sentence. */
  readonly rule: string;
  readonly connections: readonly string[];
}

export interface Status {
  readonly busy: boolean;
  /** Stays the same while only the states of connections change. */
  readonly revision: number;
  readonly sources: readonly SourceStatus[];
  /** Migration folders whose dialect the user must name. */
  readonly undecided: readonly { readonly root: string; readonly folders: readonly string[] }[];
  /** Errors and warnings, all and by the view that lists them. */
  readonly alarms: { readonly all: number; readonly drift: number; readonly pipelines: number };
  /** The connections that are switched on and cannot be read. */
  readonly unreachable: readonly string[];
}

/** Server to client: the analysis has moved on, so the views are out of date. */
export const statusNotification = new NotificationType<Status>("schemaDrift/status");

/** Client to server: read the files, git and the databases again. */
export const refreshNotification = new NotificationType0("schemaDrift/refresh");

export interface Choice {
  readonly id: string;
  readonly title: string;
}

/** A setting that a new pipeline needs. Without `choices`, it is typed in. */
export interface Question {
  readonly key: string;
  readonly prompt: string;
  readonly choices?: readonly Choice[];
}

/** Client to server: what the set-up commands offer. */
export const choicesRequest = new RequestType0<
  { dialects: Choice[]; tools: (Choice & { questions: Question[] })[] },
  void
>("schemaDrift/choices");

/** Client to server: the edit to the configuration that adds a pipeline. */
export const addPipelineRequest = new RequestType<
  SourceRef & { settings: Record<string, string> },
  WorkspaceEdit,
  void
>("schemaDrift/addPipeline");

/** Client to server: the edit to the configuration that names the dialect where it cannot be told. */
export const setDialectRequest = new RequestType<{ root: string; dialect: string }, WorkspaceEdit, void>(
  "schemaDrift/setDialect",
);

/** Client to server: sent at the start, and whenever the user changes them. */
export const connectionsNotification = new NotificationType<ConnectionChoices>("schemaDrift/connections");

export interface Login {
  /** `host:port` */
  readonly server: string;
  readonly user: string;
}

export interface ConnectionTest {
  /** What switches it on. It changes when the configuration points the connection elsewhere. */
  readonly key: string;
  readonly failed?: boolean;
  readonly message: string;
  /** What the user can give to get further. */
  readonly needs?: { readonly what: "password" | "approval"; readonly login: Login };
}

/** Client to server: reads a connection once. */
export const testConnectionRequest = new RequestType<ConnectionRef, ConnectionTest, void>("schemaDrift/testConnection");

/** Server to client: the password that the user has stored for a login. */
export const passwordRequest = new RequestType<Login, string | null, void>("schemaDrift/password");
