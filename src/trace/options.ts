import type { Diagnostic } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import type { Pattern } from '../core/pattern.js';
import type { Time } from '../core/time.js';

export const LAYOUTS = ['intervals', 'table', 'events'] as const;
export type Layout = (typeof LAYOUTS)[number];

export const ROLES = [
  'atom',
  'start',
  'end',
  'duration',
  'value',
  'time',
  'date',
  'trace',
  'argument',
  'ignore',
] as const;
export type Role = (typeof ROLES)[number];

export const SECONDS_IN = { milliseconds: 0.001, seconds: 1, minutes: 60, hours: 3600, days: 86_400 } as const;

export interface TraceFileOptions {
  readonly limits?: Partial<Limits>;
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** All but `span` concern CSV alone, since the other formats record these things themselves. */
export interface TraceReadOptions extends TraceFileOptions {
  /** The span of a CSV trace, rather than that of its rows. Other formats are cut to it. */
  readonly span?: { readonly start?: Time; readonly end?: Time };
  /** Atoms that are unknown, rather than false, where they have no row. */
  readonly openAtoms?: readonly Pattern[];
  readonly readAs?: Layout;
  /** The role of columns, by their headers. */
  readonly columns?: Readonly<Record<string, Role>>;
  readonly delimiter?: string;
  readonly decimal?: 'point' | 'comma';
  readonly dateOrder?: 'dmy' | 'mdy';
  /** What timestamps and clock times are counted in. Seconds unless given. */
  readonly timeUnit?: keyof typeof SECONDS_IN;
  /** The time that becomes 0, written as the file writes times. */
  readonly timeOrigin?: string;
  readonly eventDuration?: Time;
  /** Names of states whose cells are values, even if they look like truth values. */
  readonly valued?: readonly string[];
  /** The states that a model or properties mention, such as `mood/2`. They settle what a table leaves open. */
  readonly signatures?: readonly string[];
  /** Keeps the false cells of a table as intervals, as the input of a run needs them. */
  readonly keepFalse?: boolean;
}

export interface TraceWriteOptions extends TraceFileOptions {
  /** For CSV. Intervals unless given. */
  readonly layout?: Exclude<Layout, 'events'>;
}
