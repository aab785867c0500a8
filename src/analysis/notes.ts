import { counted } from '../core/text.js';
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

/** `a, b and c` */
export function listed(names: readonly string[], most: number = 8): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** `treatment` says what became of those runs. */
export function failureNotes({ runs, failed, firstFailure }: RunCount, treatment: string): Note[] {
  if (!firstFailure) return [];
  const { settings, seed, message } = firstFailure;
  const where = [...Object.entries(settings).map(([name, value]) => `${name} = ${formatTerm(value)}`), `seed ${seed}`];
  const count = `${failed} of ${counted(runs, 'run')} went wrong. ${treatment}`;
  return [{ code: 'failed-runs', message: `${count} The first had ${listed(where, 12)}: ${message}` }];
}
