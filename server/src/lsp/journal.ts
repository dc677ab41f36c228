import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Map as ImmutableMap } from "immutable";
import type { SeenChange } from "../findings/drift/seen";
import { allTables, emptyCatalog, withTable, type Catalog } from "../schema/catalog";
import type { DialectName } from "../schema/dialect-name";
import type { UserType } from "../schema/objects";
import type { Table } from "../schema/table";

const MOST_ENTRIES = 1000;

export interface JournalEntry extends SeenChange {
  readonly source: string;
  readonly connection: string;
}

interface StoredCatalog {
  readonly dialect: DialectName;
  readonly tables: readonly Table[];
  readonly types: readonly [string, UserType][];
}

/** The changes seen on one folder's databases, and each one's last schema, so that a restart misses nothing. */
export class Journal {
  /** Newest first. */
  entries: readonly JournalEntry[];

  constructor(
    /** Without it, nothing outlives the server. */
    private readonly storage: string | undefined,
    private readonly root: string,
    private readonly warn: (message: string) => void,
  ) {
    this.entries = (this.load("entries") as JournalEntry[] | undefined) ?? [];
  }

  add(entries: readonly JournalEntry[]): void {
    if (entries.length === 0) return;
    this.entries = [...entries, ...this.entries].slice(0, MOST_ENTRIES);
    this.save("entries", this.entries);
  }

  lastCatalog(key: string): Catalog | undefined {
    const stored = this.load(key) as StoredCatalog | undefined;
    return stored?.tables.reduce(withTable, { ...emptyCatalog(stored.dialect), types: ImmutableMap(stored.types) });
  }

  keepCatalog(key: string, catalog: Catalog): void {
    const stored: StoredCatalog = { dialect: catalog.dialect, tables: allTables(catalog), types: [...catalog.types] };
    this.save(key, stored);
  }

  private pathOf(name: string): string | undefined {
    const digest = createHash("sha256").update(`${this.root}\0${name}`).digest("hex");
    return this.storage && join(this.storage, `${digest.slice(0, 32)}.json`);
  }

  private load(name: string): unknown {
    const path = this.pathOf(name);
    try {
      return path && JSON.parse(readFileSync(path, "utf8"));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") this.warn(`${path ?? ""} is not used: ${String(error)}`);
      return undefined;
    }
  }

  private save(name: string, value: unknown): void {
    const path = this.pathOf(name);
    if (!path) return;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(`${path}.tmp`, JSON.stringify(value));
      renameSync(`${path}.tmp`, path);
    } catch (error) {
      this.warn(`The changes seen will not outlive a restart: ${String(error)}`);
    }
  }
}
