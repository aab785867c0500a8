import { counted, listed } from '../core/text.js';
import { formatTerm } from '../core/term.js';
import type { RunCount } from './job.js';

/** Something that the reader of a result must know, in words. */
export interface Note {
  /** A stable name for its kind, such as `not-identified`. */
  readonly code: string;
  readonly message: string;
}

/** As JSON can hold it. */
export function finiteOrNull(value: number | undefined): number | null {
  return Number.isFinite(value) ? (value as number) : null;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** `treatment` says what became of those runs. */
export function failureNotes({ runs, failed, firstFailure }: RunCount, treatment: string): Note[] {
  if (!firstFailure) return [];
  const { settings, seed, message } = firstFailure;
  const where = [...Object.entries(settings).map(([name, value]) => `${name} = ${formatTerm(value)}`), `seed ${seed}`];
  const count = `${failed} of ${counted(runs, 'run')} went wrong. ${treatment}`;
  return [{ code: 'failed-runs', message: `${count} The first had ${listed(where, 12)}: ${message}` }];
}
