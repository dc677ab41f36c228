import { posix } from "node:path";
import { isMap, isScalar, parseDocument, visit } from "yaml";
import type { Folder } from "../runner";
import { namesIn, openingOf, parentOf, readIn } from "./folder";
import { compareBytes } from "./order";

export const CHANGELOG_NAME = /(?:^|\/)[^/]*(?:change-?log|master)[^/]*\.(?:xml|ya?ml|json)$/i;
const ANY_CHANGELOG = /\.(?:sql|xml|ya?ml|json)$/i;

/** What a changelog in XML, YAML or JSON holds, in order. A changeset's `sqlFile` is an `include` after it. */
type Item = { readonly kind: "changeSet" } | { readonly kind: "include" | "includeAll"; readonly path: string };

function itemsOf(folder: Folder, name: string): Item[] {
  const text = readIn(folder, name) ?? "";
  if (!text.includes("databaseChangeLog")) return [];
  if (name.endsWith(".xml")) return xmlItems(text);
  return yamlItems(text);
}

function itemFor(tag: string, path: unknown): Item[] {
  if (tag === "changeSet") return [{ kind: tag }];
  if (typeof path !== "string" || !["include", "includeAll", "sqlFile"].includes(tag)) return [];
  return [{ kind: tag === "includeAll" ? tag : "include", path }];
}

function xmlItems(text: string): Item[] {
  const live = text.replace(/<!--[^]*?(?:-->|$)|<rollback\s*>[^]*?(?:<\/rollback>|$)/g, "");
  return [...live.matchAll(/<(changeSet|include|includeAll|sqlFile)\s([^<>]*)>/g)].flatMap(
    ([, tag = "", attributes = ""]) => itemFor(tag, /\b(?:file|path)\s*=\s*["']([^"']*)/.exec(attributes)?.[1]),
  );
}

/** JSON is YAML too. Aliases are not followed, so none can multiply the work. */
function yamlItems(text: string): Item[] {
  const document = parseDocument(text);
  if (document.errors.length > 0) return [];
  const items: Item[] = [];
  visit(document, {
    Pair(_, { key, value }) {
      const tag = isScalar(key) ? String(key.value) : "";
      if (tag === "rollback") return visit.SKIP;
      items.push(...itemFor(tag, isMap(value) ? (value.get("file") ?? value.get("path")) : undefined));
      return undefined;
    },
  });
  return items;
}

/** The changelog that is meant to be given to Liquibase: of those at the top, one called master or root if any is. */
export function rootChangelog(folder: Folder): string | undefined {
  const candidates = namesIn(folder, CHANGELOG_NAME).filter((name) => !name.includes("/"));
  const named = candidates.filter((name) => /master|root|main|^(?:db\.)?changelog\.\w+$/i.test(name));
  return [...named, ...candidates].find((name) => openingOf(folder, name).includes("databaseChangeLog"));
}

/** The files that hold changes, in the order in which the root changelog reaches them. */
export function includedFiles(folder: Folder, root: string): string[] {
  const names = namesIn(folder, ANY_CHANGELOG).sort(compareBytes);
  const present = new Set(names);
  const seen = new Set<string>();
  const ordered = new Set<string>();
  const visit = (name: string): void => {
    if (seen.has(name)) return;
    seen.add(name);
    if (/\.sql$/i.test(name)) ordered.add(name);
    else
      for (const item of itemsOf(folder, name)) {
        if (item.kind === "changeSet") ordered.add(name);
        else targetsOf(item, readingsOf(item.path, name, folder)).forEach(visit);
      }
  };
  const targetsOf = ({ kind }: Item, readings: readonly string[]): string[] => {
    if (kind === "include") return readings.filter((path) => present.has(path)).slice(0, 1);
    const below = readings.map((path) => names.filter((name) => path === "" || name.startsWith(`${path}/`)));
    return below.find((found) => found.length > 0) ?? [];
  };
  visit(root);
  return [...ordered];
}

/** A path is relative to its changelog, or to a class path or search path somewhere above the folder. */
export function readingsOf(path: string, from: string, folder: Folder): string[] {
  const clean = posix.normalize(path.replace(/^classpath\*?:/, "")).replace(/^\/|\/$/g, "");
  const segments = folder.path.split("/");
  const prefixes = segments.map((_, start) => `${segments.slice(start).join("/")}/`);
  const fromAbove = prefixes.flatMap((prefix) => (`${clean}/`.startsWith(prefix) ? clean.slice(prefix.length) : []));
  const parts = clean.split("/");
  const endings = parts.map((_, start) => parts.slice(start).join("/"));
  return [posix.join(parentOf(from), clean).replace(/^\.$/, ""), ...fromAbove, ...endings];
}
