/** Work between two reports of progress: some milliseconds. */
const WORK_PER_REPORT = 1 << 17;

/** Counts the rows and members that searches visit, from which a subformula learns that its result is worth keeping. */
export class Meter {
  work = 0;
  /** The outermost loop of the present search. */
  outermost?: { readonly share: number };
  /** Hears now and then which share of its rows that loop has done. */
  onProgress?: (share: number) => void;
  private reported = 0;

  /** For a loop to call as it starts. */
  enter(loop: { readonly share: number }): void {
    this.outermost ??= loop;
    if (this.work - this.reported < WORK_PER_REPORT) return;
    this.reported = this.work;
    this.onProgress?.(this.outermost.share);
  }
}
