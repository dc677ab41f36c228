import type { Folder, Runner, StatedDialect } from "./runner";
import { dialectOfFolderName, dialectStatedIn } from "./support/dialect-words";
import { namesIn, openingOf, projectFile } from "./support/folder";

const anyOf = (...forms: string[]): RegExp => new RegExp(forms.join("|"), "i");
const { raw } = String;

/** Syntax that the other dialects refuse. A type must follow a column's name, or it could be one. */
const SYNTAX: readonly (readonly [NonNullable<StatedDialect>, RegExp])[] = [
  [
    "unsupported",
    anyOf(
      raw`\bkey\s+autoincrement\b|\bwithout\s+rowid\b|^[ \t]*pragma\s+\w+|\busing\s+fts\d`,
      raw`[\w"]\s+n?varchar2\s*\(|\bengine\s*=?\s*\w*MergeTree\b|\binterleave\s+in\s+parent\b`,
    ),
  ],
  [
    "postgres",
    anyOf(
      raw`[\w"]\s+(?:(?:big|small)serial|serial[248]|timestamptz|timetz|jsonb|bytea|tsvector|citext|hstore)\b(?!\s*\()`,
      raw`\bwith(?:out)?\s+time\s+zone\b|\bplpgsql\b|\bdo\s+\$\w*\$|\bas\s+enum\s*\(|\bpg_catalog\.|\bsearch_path\b`,
      raw`\bcreate\s+(?:extension|domain|policy|publication)\b|\bindex\s+concurrently\b|\bcomment\s+on\s+(?:table|column)\b`,
      raw`[\w')]::(?:text|int|bigint|uuid|json|regclass|character|numeric|date|timestamp|bool)|\w\[\]|\busing\s+(?:gin|gist|brin)\b`,
      raw`\b(?:gen_random_uuid|uuid_generate_v4)\s*\(|\bas\s+identity\b|\balter\s+(?:column\s+)?[\w"]+\s+(?:set\s+data\s+)?type\s+\w`,
      raw`\b(?:set|drop)\s+not\s+null\b|\balter\s+table\s+only\b`,
    ),
  ],
  [
    "mysql",
    anyOf(
      raw`\bauto_increment\b|\bengine\s*=?\s*(?:innodb|myisam|aria)\b|\bcharset\s*=|\butf8mb[34]|^[ \t]*delimiter\s+\S+[ \t]*\r?$`,
      raw`[\w\x60]\s+(?:mediumint|(?:tiny|medium|long)(?:text|blob))\b|int(?:\(\d+\))?\s+unsigned\b|\bon\s+update\s+current_timestamp\b`,
      raw`\b(?:modify|change)\s+column\b|[\w\x60]\s+(?<!\bas\s+)enum\s*\(|\btinyint\s*\(\d`,
    ),
  ],
  [
    "sqlserver",
    anyOf(
      raw`^[ \t]*go[ \t]*\r?$|\[dbo\]|\bdbo\.|\bidentity\s*\(\s*\d+\s*,|\bn?var(?:char|binary)\]?\s*\(\s*max\s*\)|\bsp_rename\b`,
      raw`[\w\]]\s+\[?(?:uniqueidentifier|datetime2|datetimeoffset)\b|\b(?:key|unique|create)\s+(?:non)?clustered\b`,
    ),
  ],
];
const MARIADB_ONLY = anyOf(
  raw`\b(?:add|drop)\s+(?:column|index|key)\s+if\s+(?:not\s+)?exists\b|\bcreate\s+or\s+replace\s+table\b`,
  raw`\bcreate\s+(?:unique\s+)?index\s+if\s+not\s+exists\b|\bcreate\s+sequence\b|\bsystem\s+versioning\b`,
);
const COMMENTS_AND_STRINGS = /--.*|^#.*|\/\*[^]*?(?:\*\/|$(?![^]))|'[^']*'/gm;
/** Once this many files have been read, the first verdict stands. */
const ENOUGH_FILES = 8;

const ENVIRONMENT_FILES = [".env", ".env.example", ".env.sample", "atlas.hcl"];
/** Only a URL's scheme is taken. */
const DATABASE_URL = /^[ \t]*(?:export )?(?:DATABASE_URL|GOOSE_DRIVER|url|dev)[ \t]*=[ \t"']*(?:docker:\/\/)?(\w+)/gm;

/** From the folder's name and the runner's own files, else the SQL, else the project's database URL. Undefined where they do not tell. */
export function detectDialect(folder: Folder, runner: Runner): StatedDialect {
  const named = folder.path.split("/").map(dialectOfFolderName);
  const [own, stated] = [named.at(-1), runner.dialect?.(folder)];
  // A project's settings name one database, and it may keep a folder for each of several.
  if (own !== undefined) return own === "mysql" && stated === "mariadb" ? stated : own;
  return (
    stated ?? named.findLast((dialect) => dialect !== undefined) ?? dialectOfSyntax(folder) ?? dialectOfUrl(folder)
  );
}

function dialectOfUrl(folder: Folder): StatedDialect {
  return dialectStatedIn(ENVIRONMENT_FILES.map((name) => projectFile(folder, name)).join("\n"), DATABASE_URL);
}

function dialectOfSyntax(folder: Folder): StatedDialect {
  const seen = new Set<StatedDialect>();
  const samples: string[] = [];
  for (const name of namesIn(folder, /(?<!\bdown)\.sql$/i)) {
    const sql = openingOf(folder, name).replace(COMMENTS_AND_STRINGS, (found) => (found.startsWith("'") ? "''" : " "));
    samples.push(sql.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " ")));
    for (const [dialect, syntax] of SYNTAX)
      if (!seen.has(dialect) && syntax.test(samples.at(-1) ?? "")) seen.add(dialect);
    if (seen.size > 0 && samples.length >= ENOUGH_FILES) break;
  }
  // Of the dialects that we replay only MySQL quotes with backticks; SQLite does too, so they count last.
  if (seen.size === 0 && samples.some((sql) => /\btable\s+(?:if not exists\s+)?`/i.test(sql))) seen.add("mysql");
  // MySQL has `serial` too, but takes double quotes for a string.
  if (seen.size === 0 && samples.some((sql) => /"\s+serial\b/i.test(sql))) seen.add("postgres");
  // Other databases share much of PostgreSQL's syntax, so their own outweighs it.
  if (seen.has("unsupported") && !seen.has("mysql") && !seen.has("sqlserver")) return "unsupported";
  if (seen.size !== 1) return undefined;
  // The newest file may hold a slip, which must be reported and not change the dialect.
  const settled = samples.length > 1 ? samples.slice(0, -1) : samples;
  return seen.has("mysql") && settled.some((sql) => MARIADB_ONLY.test(sql)) ? "mariadb" : [...seen][0];
}
