import { Map as ImmutableMap } from "immutable";
import { cloneCopy, type Copy } from "./copy";

/** A destination's tables. A fork shares them with its origin, and clones each one the first time that it opens it. */
export class Copies {
  private readonly own = new Set<Copy>();
  /** Those opened or added since `takeOpened`. */
  private opened = new Set<Copy>();

  constructor(
    private byKey = ImmutableMap<string, Copy>(),
    /** The key of each source table's live copy; null for a table that the tool knows and does not copy. */
    private homes = ImmutableMap<number, string | null>(),
  ) {}

  fork(): Copies {
    return new Copies(this.byKey, this.homes);
  }

  /** For reading only. */
  all(): Copy[] {
    return [...this.byKey.values()].sort((a, b) => a.source.id - b.source.id || (a.key < b.key ? -1 : 1));
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  open(key: string): Copy | undefined {
    const found = this.byKey.get(key);
    if (!found) return undefined;
    const copy = this.own.has(found) ? found : cloneCopy(found);
    if (copy !== found) this.put(copy);
    this.opened.add(copy);
    return copy;
  }

  openLive(tableId: number): Copy | undefined {
    const key = this.homes.get(tableId);
    return typeof key === "string" ? this.open(key) : undefined;
  }

  takeOpened(): Set<Copy> {
    const { opened } = this;
    this.opened = new Set();
    return opened;
  }

  /** Makes it its source's live copy, in place of whatever had its key. */
  attach(copy: Copy): void {
    copy.state = "live";
    this.put(copy);
    this.homes = this.homes.set(copy.source.id, copy.key);
  }

  put(copy: Copy): void {
    this.own.add(copy);
    this.opened.add(copy);
    this.byKey = this.byKey.set(copy.key, copy);
  }

  /** Leaves it in the destination, no longer updated. */
  freeze(copy: Copy, file: string): void {
    copy.state = "frozen";
    copy.retiredBy = file;
    copy.lately = "retired";
    this.release(copy);
  }

  remove(copy: Copy): void {
    this.byKey = this.byKey.remove(copy.key);
    this.release(copy);
  }

  passOver(tableId: number): void {
    this.homes = this.homes.set(tableId, null);
  }

  isPassedOver(tableId: number): boolean {
    return this.homes.get(tableId) === null;
  }

  private release({ source, key }: Copy): void {
    if (this.homes.get(source.id) === key) this.homes = this.homes.remove(source.id);
  }
}
