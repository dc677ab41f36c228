import { InputError } from "../text/input-error";

/** libpq's modes, weakest first. */
const MODES = ["disable", "prefer", "require", "verify-ca", "verify-full"] as const;
export type TlsMode = (typeof MODES)[number];

export interface TlsOptions {
  readonly mode?: TlsMode;
  /** Paths. `rootCertificate` may also be "system". */
  readonly rootCertificate?: string;
  readonly certificate?: string;
  readonly key?: string;
  readonly revocationList?: string;
  readonly passphrase?: string;
  readonly onlyTls13?: boolean;
  readonly direct?: boolean;
  readonly channelBinding?: boolean;
}

type Spellings = Readonly<Record<string, TlsMode>>;

const SWITCH: Spellings = { true: "verify-full", 1: "verify-full", false: "disable", 0: "disable" };
const NAMED_MODES: Spellings = {
  disable: "disable",
  disabled: "disable",
  allow: "prefer",
  prefer: "prefer",
  preferred: "prefer",
  require: "require",
  required: "require",
  noverify: "require",
  skipverify: "require",
  verifyca: "verify-ca",
  verifyfull: "verify-full",
  verifyidentity: "verify-full",
};
/** How libpq, the MySQL client, JDBC, Go, Prisma and Node drivers ask for TLS. */
const MODE_OPTIONS: Readonly<Record<string, Spellings>> = {
  sslmode: NAMED_MODES,
  ssl: { ...NAMED_MODES, ...SWITCH, rejectunauthorizedtrue: "verify-full", rejectunauthorizedfalse: "require" },
  tls: { ...NAMED_MODES, ...SWITCH },
  sslaccept: { strict: "verify-full", acceptinvalidcerts: "require" },
  usessl: { true: "require", false: "disable" },
  requiressl: { true: "require", 1: "require", false: "prefer", 0: "prefer" },
  verifyservercertificate: { true: "verify-ca", false: "prefer" },
  channelbinding: { require: "require", prefer: "disable", disable: "disable" },
};
const OTHER_OPTIONS = new Set([
  "sslrootcert",
  "sslca",
  "sslcert",
  "sslkey",
  "sslcrl",
  "sslpassword",
  "sslminprotocolversion",
  "sslnegotiation",
]);

/** An option about security that we cannot honour is refused, since ignoring it would weaken the connection. */
export function tlsOptionsOf(options: ReadonlyMap<string, string>): TlsOptions {
  const modes: TlsMode[] = [];
  for (const [key, value] of options) {
    if (Object.hasOwn(MODE_OPTIONS, key)) {
      const mode = modeOf(key, value);
      if (key !== "channelbinding" || mode === "require") modes.push(mode);
    } else if (/ssl|tls|^require|^gssenc/.test(key) && !OTHER_OPTIONS.has(key) && value !== "disable")
      throw new InputError(`The URL option ${key} is not supported, and connecting without it may be less safe.`);
  }
  // Prisma calls the authority's certificate sslcert; a client's certificate comes with a key.
  const [certificate, key] = [options.get("sslcert"), options.get("sslkey")];
  const authority = key === undefined && options.has("sslaccept") ? certificate : undefined;
  return {
    mode: strictestMode(modes),
    rootCertificate: options.get("sslrootcert") ?? options.get("sslca") ?? authority,
    certificate: authority === undefined ? certificate : undefined,
    key,
    revocationList: options.get("sslcrl"),
    passphrase: options.get("sslpassword"),
    onlyTls13: options.get("sslminprotocolversion")?.endsWith("1.3"),
    direct: options.get("sslnegotiation") === "direct",
    channelBinding: options.get("channelbinding") === "require",
  };
}

export function strictestMode(modes: readonly (TlsMode | undefined)[]): TlsMode | undefined {
  return MODES.findLast((mode) => modes.includes(mode));
}

export function modeOf(option: string, value: string): TlsMode {
  const spellings = MODE_OPTIONS[option] ?? {};
  const spelling = value.toLowerCase().replace(/[^a-z0-9]/g, "");
  const mode = Object.hasOwn(spellings, spelling) ? spellings[spelling] : undefined;
  if (mode) return mode;
  throw new InputError(`The value of ${option} is not known. Use sslmode with one of ${MODES.join(", ")}.`);
}
