import { readFile } from "node:fs/promises";
import { InputError } from "../text/input-error";
import type { TlsOptions } from "./tls-options";

export interface TlsPlan {
  readonly context: Partial<Record<"ca" | "cert" | "key" | "crl" | "passphrase", string>> & {
    minVersion: "TLSv1.2" | "TLSv1.3";
  };
  /** The server may turn TLS down. */
  readonly optional: boolean;
  readonly checksAuthority: boolean;
  readonly checksHost: boolean;
}

/** Gives the modes libpq's meanings. Undefined is no TLS. */
export async function planTls(options: TlsOptions): Promise<TlsPlan | undefined> {
  const { rootCertificate, direct, passphrase, onlyTls13 } = options;
  const system = rootCertificate === "system";
  const mode =
    options.mode ?? (system ? "verify-full" : rootCertificate !== undefined || direct ? "require" : "prefer");
  if (mode === "disable") return undefined;
  if (mode === "verify-ca" && rootCertificate === undefined)
    throw new InputError("sslmode=verify-ca needs sslrootcert, the file of the authority's certificate.");
  const context: TlsPlan["context"] = {
    ca: system ? undefined : await readPem(rootCertificate),
    cert: await readPem(options.certificate),
    key: await readPem(options.key),
    crl: await readPem(options.revocationList),
    passphrase,
    minVersion: onlyTls13 ? "TLSv1.3" : "TLSv1.2",
  };
  return {
    context,
    optional: mode === "prefer",
    checksAuthority: mode === "verify-full" || rootCertificate !== undefined,
    // Anyone can get a certificate from a public authority, so there only the name proves anything.
    checksHost: mode === "verify-full" || system,
  };
}

async function readPem(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const text = await readFile(path, "utf8").catch(() => "");
  // An empty list of authorities would mean the public ones.
  if (!text.includes("-----BEGIN")) throw new InputError(`${path} cannot be read as a PEM certificate or key.`);
  return text;
}
