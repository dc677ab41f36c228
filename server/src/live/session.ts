import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { loginOf, type Address } from "./address";
import { ConnectionFailure } from "./failure";
import { planTls, type TlsPlan } from "./tls";

/** Keys are in lower case. Each value is the server's text for it (bytes as hex), or null. */
export type TextRow = Readonly<Record<string, string | null>>;

export interface Session {
  /** The rows of each statement. */
  run(statements: readonly string[]): Promise<TextRow[][]>;
  close(): Promise<void>;
}

export interface Driver {
  /** Resolves to undefined when TLS was optional and the server has none. */
  connect(address: Address, socket: Socket, tls: TlsPlan | undefined): Promise<Session | undefined>;
}

export interface Limits {
  readonly connectSeconds: number;
  /** For all that a session does. */
  readonly readSeconds: number;
  readonly signal?: AbortSignal;
}

const WRONG_PASSWORD = /^(?:28P01|ER_ACCESS_DENIED_ERROR) |asks for a password|(?:SASL|password) authentication failed/;

export const DEFAULT_LIMITS: Limits = { connectSeconds: 10, readSeconds: 60 };

/** Opens a session for as long as `use` runs. Whatever goes wrong is a `ConnectionFailure` that holds no password. */
export async function withSession<T>(
  address: Address,
  limits: Limits,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const sockets: Socket[] = [];
  let over = false;
  const newSocket = (): Socket => {
    if (over) throw new Error("The session has ended");
    const socket = new Socket().on("error", () => undefined);
    sockets.push(socket);
    return socket;
  };
  try {
    const session = await within(address.connectSeconds ?? limits.connectSeconds, limits, connect(address, newSocket));
    const result = await within(limits.readSeconds, limits, use(session));
    await within(1, limits, session.close()).catch(() => undefined);
    return result;
  } catch (error) {
    throw failureOf(error, address);
  } finally {
    over = true;
    for (const socket of sockets) socket.destroy();
  }
}

/** The SQLSTATE from PostgreSQL, or the error's name from MySQL. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

async function connect(address: Address, newSocket: () => Socket): Promise<Session> {
  const { driver } = await (address.family === "postgres" ? import("./postgres/driver") : import("./mysql/driver"));
  const tls = await planTls(address.tls);
  const session =
    (await driver.connect(address, newSocket(), tls)) ?? (await driver.connect(address, newSocket(), undefined));
  if (!session) throw new Error("The server refused the connection");
  return session;
}

async function within<T>(seconds: number, { signal }: Limits, work: Promise<T>): Promise<T> {
  const ended = new AbortController();
  const deadline = sleep(seconds * 1000, undefined, {
    signal: AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]),
  }).then(() => {
    throw new Error(`The server did not answer within ${seconds} s`);
  });
  return Promise.race([work, deadline]).finally(() => ended.abort());
}

function failureOf(error: unknown, address: Address): ConnectionFailure {
  const cause = describe(error);
  const message = withoutSecrets(cause, address);
  if (!WRONG_PASSWORD.test(`${codeOf(error) ?? ""} ${cause}`)) return new ConnectionFailure(message);
  const login = loginOf(address);
  if (!address.unapproved) return new ConnectionFailure(message, { what: "password", login });
  const withheld = `Only the repository names ${login.host}:${login.port}, so none of your passwords was sent to it.`;
  return new ConnectionFailure(`${message} ${withheld}`, { what: "approval", login });
}

function describe(error: unknown): string {
  // A name with several addresses fails once for each.
  if (error instanceof AggregateError) return describe(error.errors[0]);
  const message = error instanceof Error ? error.message : String(error);
  const untrusted = /self.signed certificate|unable to (?:verify the first|get local issuer) certificate/.test(message);
  return `${message.replace(/\.$/, "")}.${untrusted ? " Name its authority's certificate with sslrootcert." : ""}`;
}

function withoutSecrets(message: string, { password, tls }: Address): string {
  return [password, tls.passphrase].reduce<string>(
    (text, secret) => (secret ? text.replaceAll(secret, "***") : text),
    message,
  );
}
