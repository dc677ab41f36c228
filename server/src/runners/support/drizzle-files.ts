import { createHash } from "node:crypto";
import { applyEdits, modify } from "jsonc-parser";
import { blank, terminatorFor } from "./up-part";

const INTROSPECTED = /^(-- Current sql file was generated after introspecting.*\r?\n(?:--.*\r?\n)*\s*)\/\*/;

/** The file that `drizzle-kit pull` writes is one comment, which describes the database as it already is. */
export function drizzleUpSql(text: string): string {
  const sql = text.replaceAll("--> statement-breakpoint", (breakpoint) => terminatorFor(breakpoint));
  const header = INTROSPECTED.exec(sql)?.[1];
  const end = sql.lastIndexOf("*/");
  if (header === undefined || end < header.length + 2) return sql;
  return `${blank(header)}  ${sql.slice(header.length + 2, end)}; ${sql.slice(end + 2)}`;
}

/** A copy of a snapshot that follows it in the chain, as `drizzle-kit generate --custom` writes one. */
export function followingSnapshot(snapshot: string, tag: string, link: (id: string) => [string, unknown]): string {
  const previous = /"id":\s*"([^"]*)"/.exec(snapshot)?.[1] ?? "";
  // Derived, not random, so that the same fix gives the same files.
  const id = createHash("sha256")
    .update(previous + tag)
    .digest("hex")
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
  const fields: [string, unknown][] = [["id", id], link(previous)];
  return fields.reduce((text, [key, value]) => applyEdits(text, modify(text, [key], value, {})), snapshot);
}
