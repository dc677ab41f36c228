import type { Migration } from "../runners/runner";
import type { State } from "../sql/execution";
import { replayFile, type FileReplay } from "./file-replay";
import type { History, Step } from "./history";
import type { Script } from "./placeholders";
import type { Server } from "./statement";

export interface ReplayPlan {
  readonly applied: readonly Migration[];
  readonly pending: readonly Migration[];
}

export interface ReplaySource {
  readonly server: Server;
  readonly initial: State;
  /** Whether each file starts from the initial session. */
  readonly resetsSession: boolean;
  scriptOf(migration: Migration): Script;
  /** Whether an applied file differs from what was applied. */
  isEdited(migration: Migration): boolean;
}

/** Replays a history, and after an edit only what follows it. */
export class Replay {
  private readonly order: readonly Migration[];
  private readonly positions: ReadonlyMap<string, number>;
  /** Those from `current` on are out of date, and kept for their parsed statements. */
  private readonly files: FileReplay[] = [];
  private readonly changed = new Set<number>();
  private current = 0;
  private appliedSteps: readonly Step[] | undefined;
  private result: History | undefined;

  constructor(
    private readonly source: ReplaySource,
    private readonly plan: ReplayPlan,
    /** An earlier replay of the same source, whose work is reused as far as the plans agree. */
    earlier?: Replay,
  ) {
    this.order = [...plan.applied, ...plan.pending];
    this.positions = new Map(this.order.map((migration, position) => [keyOf(migration), position]));
    for (const replayed of earlier?.files.filter(Boolean) ?? []) {
      const position = this.positions.get(keyOf(replayed.migration));
      if (position === undefined) continue;
      this.files[position] = replayed;
      this.changed.add(position);
    }
  }

  migrationIn(file: string): Migration | undefined {
    return this.order[this.positions.get(file) ?? -1];
  }

  /** Whether the file's step can be had without replaying the files before it. */
  hasReached(file: string): boolean {
    return (this.positions.get(file) ?? Infinity) <= this.current;
  }

  /** Returns whether the file is part of this history. */
  fileChanged(file: string): boolean {
    const position = this.positions.get(file);
    if (position === undefined) return false;
    this.changed.add(position);
    this.current = Math.min(this.current, position);
    if (position < this.plan.applied.length) this.appliedSteps = undefined;
    this.result = undefined;
    return true;
  }

  /** Works until all is replayed, which it returns, or until `shouldPause` says so between two files. */
  advance(shouldPause: () => boolean = () => false): boolean {
    while (this.current < this.order.length) {
      this.replayNext();
      if (shouldPause()) break;
    }
    return this.current === this.order.length;
  }

  history(): History {
    if (this.result) return this.result;
    this.advance();
    const count = this.plan.applied.length;
    this.appliedSteps ??= this.files.slice(0, count).map(({ step }) => step);
    const pending = this.files.slice(count).map(({ step }) => step);
    this.result = { initial: this.source.initial.catalog, applied: this.appliedSteps, pending };
    return this.result;
  }

  /** The file's step, replaying no further than it. */
  stepOf(file: string): Step | undefined {
    return this.through(file)?.step;
  }

  stateAfter(file: string): State | undefined {
    return this.through(file)?.end;
  }

  private through(file: string): FileReplay | undefined {
    const position = this.positions.get(file);
    if (position === undefined) return undefined;
    while (this.current <= position) this.replayNext();
    return this.files[position];
  }

  private replayNext(): void {
    const position = this.current++;
    const migration = this.order[position];
    if (!migration) return;
    const { server, initial, resetsSession } = this.source;
    const [previous, earlier] = [this.files[position - 1], this.files[position]];
    const script = earlier && !this.changed.delete(position) ? earlier.script : this.source.scriptOf(migration);
    const hasRun =
      position < this.plan.applied.length && (previous?.hasRun ?? true) && !this.source.isEdited(migration);
    const { catalog, session: carried } = previous?.end ?? initial;
    const session = resetsSession ? initial.session : carried;
    const sameStart = earlier?.start.catalog === catalog && earlier.start.session === session;
    if (sameStart && earlier.hasRun === hasRun && earlier.script.sql === script.sql) return;
    const start = sameStart ? earlier.start : { catalog, session, log: undefined };
    this.files[position] = replayFile(server, { migration, script, start, hasRun }, earlier);
  }
}

/** A file that is replayed in two parts is found by its last. */
function keyOf({ file, part }: Migration): string {
  return part?.end === undefined ? file : `${file}\0`;
}
