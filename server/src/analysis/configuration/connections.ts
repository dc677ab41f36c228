import type { ConnectionSettings, ConnectionTarget } from "../settings";
import type { ConfigurationDocument, KeyPath } from "./document";

export function readConnection(
  document: ConfigurationDocument,
  name: string,
  value: string,
  at: KeyPath,
): ConnectionSettings {
  return { name, target: targetOf(document, value.trim(), at), place: document.placeOf(at, "key") };
}

function targetOf(document: ConfigurationDocument, value: string, at: KeyPath): ConnectionTarget {
  const variable = /^\$\{env:(\w+)\}$/i.exec(value)?.[1];
  if (variable !== undefined) return { kind: "environment", variable };
  if (/\$\{env:/i.test(value)) throw document.error(at, "${env:…} must be the whole value, never part of one.");
  if (/^[a-z][\w+:]*:\/\//i.test(value)) return { kind: "url", url: value };
  // Not quoted in the message: it may hold a password.
  if (/[=@$]/.test(value))
    throw document.error(at, "A connection is ${env:NAME}, a URL such as postgres://user@host/database, or a path.");
  return { kind: "path", path: document.workspacePath(value, at) };
}

/** A stranger's configuration could otherwise print any variable in a message, or send it to any host. */
export function reportStrayVariables(document: ConfigurationDocument, value: unknown, at: KeyPath = []): void {
  const isConnection =
    (at[0] === "sources" && at[2] === "connections") || (at[0] === "pipelines" && at[2] === "destination");
  if (isConnection) return;
  if (typeof value === "string" && /\$\{env:/i.test(value)) document.report(at, "${env:…} works only in a connection.");
  // No setting is deeper, and an alias can make a value hold itself.
  if (typeof value === "object" && value !== null && at.length < 6)
    for (const [key, inner] of Object.entries(value)) reportStrayVariables(document, inner, [...at, key]);
}
