import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../analysis/configuration/sources";
import { isSocket, loginOf, parseAddress, type Address } from "./address";
import { ConnectionFailure, type Login } from "./failure";
import { modeOf, strictestMode, type TlsOptions } from "./tls-options";

/** What is the user's, as opposed to the repository's. */
export interface Access {
  readonly environment: Environment;
  /** Whether the user's passwords may go to a server that only the repository names. */
  isApproved(login: Login): boolean;
  storedPassword?(login: Login): Promise<string | undefined>;
}

/** A URL that the user gave, through an environment variable or in the editor. */
export async function userAddress(url: string, access: Access): Promise<Address> {
  return withUserSecrets(withDefaults(parseAddress(url), access.environment), access);
}

/**
 * A URL in the repository, which a stranger may have written. The files that it names go through `resolve`, and
 * nothing of the user's reaches its server until they have approved it.
 */
export async function repositoryAddress(
  url: string,
  access: Access,
  resolve: (path: string) => string,
): Promise<Address> {
  const written = parseAddress(url);
  const inside = (path?: string): string | undefined =>
    path === undefined || path === "system" ? path : resolve(path);
  const { rootCertificate, certificate, key, revocationList, mode } = written.tls;
  const tls = {
    ...written.tls,
    mode: strictestMode([mode, written.family === "postgres" ? ambientMode(access.environment) : undefined]),
    rootCertificate: inside(rootCertificate),
    certificate: inside(certificate),
    key: inside(key),
    revocationList: inside(revocationList),
  };
  // PGHOST must not fill a gap that a stranger left.
  const address = { ...written, host: written.host ?? "localhost", tls };
  const login = loginOf(address);
  if (access.isApproved(login) || isNamedBy(access.environment, address))
    return withUserSecrets(withDefaults(address, access.environment), access);
  // A socket lets the user in on their name alone.
  if (isSocket(address))
    throw new ConnectionFailure(`Only the repository names the socket ${login.host}, and you have not approved it.`, {
      what: "approval",
      login,
    });
  return { ...address, unapproved: true };
}

function isNamedBy(environment: Environment, address: Address): boolean {
  const [host, port] =
    address.family === "postgres"
      ? [environment.PGHOST, environment.PGPORT]
      : [environment.MYSQL_HOST, environment.MYSQL_TCP_PORT];
  const [named, login] = [loginOf({ ...address, host, port: Number(port) || undefined }), loginOf(address)];
  return Boolean(host) && named.host === login.host && named.port === login.port;
}

function withDefaults(address: Address, environment: Environment): Address {
  if (address.family !== "postgres") return address;
  const variable = (name: string): string | undefined => (environment[name] === "" ? undefined : environment[name]);
  const inHome = (name: string): string | undefined => {
    const path = join(
      environment.APPDATA ?? environment.HOME ?? "",
      environment.APPDATA ? "postgresql" : ".postgresql",
      name,
    );
    return (environment.APPDATA ?? environment.HOME) && existsSync(path) ? path : undefined;
  };
  const { tls } = address;
  const asksForTls = tls.rootCertificate !== undefined || tls.direct === true || environment.PGSSLROOTCERT === "system";
  return {
    ...address,
    host: address.host ?? variable("PGHOST"),
    port: address.port ?? (Number(environment.PGPORT) || undefined),
    user: address.user ?? variable("PGUSER"),
    database: address.database ?? variable("PGDATABASE"),
    tls: {
      ...tls,
      // A certificate that is merely at hand does not make TLS a must.
      mode: tls.mode ?? ambientMode(environment) ?? (asksForTls ? undefined : "prefer"),
      rootCertificate: tls.rootCertificate ?? variable("PGSSLROOTCERT") ?? inHome("root.crt"),
      certificate: tls.certificate ?? variable("PGSSLCERT") ?? inHome("postgresql.crt"),
      key: tls.key ?? variable("PGSSLKEY") ?? inHome("postgresql.key"),
      revocationList: tls.revocationList ?? variable("PGSSLCRL") ?? inHome("root.crl"),
      channelBinding: tls.channelBinding === true || environment.PGCHANNELBINDING === "require",
    },
  };
}

function ambientMode({ PGSSLMODE }: Environment): TlsOptions["mode"] {
  return PGSSLMODE ? modeOf("sslmode", PGSSLMODE) : undefined;
}

async function withUserSecrets(address: Address, access: Access): Promise<Address> {
  const login = loginOf(address);
  const { PGPASSWORD, MYSQL_PWD } = access.environment;
  const password =
    address.password ??
    (await access.storedPassword?.(login)) ??
    (address.family === "postgres" ? (PGPASSWORD ?? (await fromPasswordFile(address, login))) : MYSQL_PWD);
  return { ...address, password };
}

async function fromPasswordFile(address: Address, login: Login): Promise<string | undefined> {
  const { default: pgpass } = await import("pgpass");
  const host = isSocket(address) ? "localhost" : login.host;
  return new Promise((resolve) => pgpass({ ...login, host, database: address.database ?? login.user }, resolve));
}
