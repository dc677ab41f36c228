import { userInfo } from "node:os";
import { InputError } from "../text/input-error";
import type { Login } from "./failure";
import { tlsOptionsOf, type TlsOptions } from "./tls-options";

/** What a connection URL says. Absent parts take the server family's usual defaults. */
export interface Address {
  readonly family: "postgres" | "mysql";
  /** A name, an IP address, or the path of a socket (for PostgreSQL, of its folder). */
  readonly host?: string;
  readonly port?: number;
  readonly user?: string;
  readonly password?: string;
  readonly database?: string;
  /** The PostgreSQL schema in which the runner works, where the URL names one. */
  readonly schema?: string;
  readonly connectSeconds?: number;
  readonly tls: TlsOptions;
  /** Only the repository names the server, so the user's own passwords were not looked for. */
  readonly unapproved?: boolean;
}

const FAMILIES = new Map<string, Address["family"]>([
  ["postgres", "postgres"],
  ["postgresql", "postgres"],
  ["redshift", "postgres"],
  ["mysql", "mysql"],
  ["mariadb", "mysql"],
]);
const SHAPE =
  /^(?:jdbc:)?([a-z]+)(?:\+\w+)?:\/\/(?:([^/?#]*)@)?(\[[^\]]*\]|[^:/?#@]*)(?::(\d{1,5}))?(?:\/([^?#@]*))?(?:\?([^#@]*))?$/i;
// No part of a malformed URL is ever quoted: any of it may be the password.
const MALFORMED =
  "The URL is not of the form postgres://user:password@host:port/database (or mysql://). " +
  "Percent-encode special characters in its parts: @ is %40, / is %2F, ? is %3F, # is %23 and % is %25.";

/** Only the options named here are read, so none can reach a driver and switch on, say, local files. */
export function parseAddress(url: string): Address {
  const [, scheme = "", credentials = "", host, port, database, query = ""] = SHAPE.exec(url.trim()) ?? [];
  const family = FAMILIES.get(scheme.toLowerCase());
  if (!family) throw new InputError(MALFORMED);
  const [user, ...password] = credentials.split(":");
  const options = optionsOf(query);
  const address = {
    family,
    host:
      options.get("socket") ??
      options.get("socketpath") ??
      options.get("host") ??
      decode(host?.replace(/^\[|\]$/g, "")),
    port: wholeNumber(options.get("port") ?? port, 65_535),
    user: options.get("user") ?? decode(user),
    password: options.get("password") ?? decode(password.join(":")),
    database: options.get("dbname") ?? decode(database),
    schema: schemaOf(options),
    connectSeconds: family === "postgres" ? wholeNumber(options.get("connecttimeout"), 3600) : undefined,
    tls: tlsOptionsOf(options),
  };
  if (address.host?.includes(",")) throw new InputError("The URL lists several hosts. Name one.");
  return address;
}

export function loginOf({ family, host = "localhost", port, user }: Address): Login {
  return { host, port: port ?? (family === "postgres" ? 5432 : 3306), user: user ?? userInfo().username };
}

export function isSocket({ host }: Address): boolean {
  return host?.startsWith("/") === true;
}

/** Drivers spell one option in many ways (`ssl-mode`, `ssl_mode`, `sslMode`), so keys lose case and separators. */
function optionsOf(query: string): Map<string, string> {
  const options = new Map<string, string>();
  for (const pair of query.split("&")) {
    const [name, ...rest] = pair.split("=");
    const [key, value] = [(decode(name) ?? "").toLowerCase().replace(/[-_]/g, ""), decode(rest.join("="))];
    if (value === undefined) continue;
    if ((options.get(key) ?? value) !== value) throw new InputError(`The URL gives the option ${key} two values.`);
    options.set(key, value);
  }
  return options;
}

function schemaOf(options: ReadonlyMap<string, string>): string | undefined {
  const path =
    options.get("schema") ??
    options.get("currentschema") ??
    options.get("searchpath") ??
    /search_path=(\S+)/.exec(options.get("options") ?? "")?.[1];
  return path?.split(",")[0]?.replaceAll('"', "");
}

function wholeNumber(text: string | undefined, limit: number): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) > limit) throw new InputError(MALFORMED);
  return Number(text) || undefined;
}

function decode(part = ""): string | undefined {
  try {
    return decodeURIComponent(part) || undefined;
  } catch {
    throw new InputError(MALFORMED);
  }
}
