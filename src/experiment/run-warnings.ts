import type { Diagnostic } from '../core/diagnostic.js';
import type { RunRecord } from './plan.js';

/** Warnings of one kind about one place differ only in their run's details, so one of them is enough. */
export function placeKey({ code, span }: Diagnostic): string {
  return `${code} ${span?.source.name} ${span?.from}`;
}

/** Gathers the runs' warnings, in whatever order the runs end. */
export class RunWarnings {
  private readonly earliest = new Map<string, { run: number; warning: Diagnostic }>();
  private doubts?: readonly Diagnostic[];

  add({ run, error }: RunRecord, diagnostics: readonly Diagnostic[] = [], doubts: readonly Diagnostic[] = []): void {
    for (const warning of diagnostics) {
      const key = placeKey(warning);
      if (warning.severity === 'warning' && run < (this.earliest.get(key)?.run ?? Infinity))
        this.earliest.set(key, { run, warning });
    }
    if (error === undefined && this.doubts?.length !== 0)
      this.doubts = (this.doubts ?? doubts).filter((doubt) => doubts.some(({ message }) => message === doubt.message));
  }

  /** Each warning once. Those of absent atoms count only if every run drew them, so only if all runs were seen. */
  list(sawAll: boolean): Diagnostic[] {
    const doubts = new Map(sawAll ? this.doubts?.map((doubt) => [doubt.message, doubt]) : []);
    return [
      ...[...this.earliest.values()].sort((a, b) => a.run - b.run).map(({ warning }) => warning),
      ...[...doubts.values()].map((doubt) => ({ ...doubt, message: `In every run: ${doubt.message}` })),
    ];
  }
}
