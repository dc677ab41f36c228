const LONGEST_BACK_OFF_SECONDS = 300;

/** Runs a check now and then, never two at once, and less often while it fails. */
export class Poller {
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private queue: Promise<void> = Promise.resolve();
  private waiting = false;
  private failures = 0;

  constructor(
    /** Resolves to whether it succeeded, and never rejects. */
    private readonly check: (signal: AbortSignal) => Promise<boolean>,
    private readonly intervalSeconds: () => number,
  ) {}

  /** Resolves once a check that began after this call has ended. */
  checkNow(): Promise<void> {
    if (!this.waiting) this.queue = this.queue.then(() => this.run());
    this.waiting = true;
    return this.queue;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.stopping.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    this.waiting = false;
    clearTimeout(this.timer);
    if (!signal.aborted) this.failures = (await this.check(signal)) ? 0 : this.failures + 1;
    if (signal.aborted) return;
    this.timer = setTimeout(
      () => void this.checkNow(),
      delaySeconds(this.intervalSeconds(), this.failures) * 1000,
    ).unref();
  }
}

function delaySeconds(interval: number, failures: number): number {
  return Math.max(interval, Math.min(interval * 2 ** (failures - 1), LONGEST_BACK_OFF_SECONDS));
}
