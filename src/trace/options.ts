import type { Diagnostic } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import type { Pattern } from '../core/pattern.js';
import type { Time } from '../core/time.js';

export const LAYOUTS = ['intervals', 'table', 'events'] as const;
export type Layout = (typeof LAYOUTS)[number];

/** What `readAs` takes. Observations are a table or a log whose rows are measurements at instants. */
export const READINGS = [...LAYOUTS, 'observations'] as const;

export const ROLES = [
  'atom',
  'start',
  'end',
  'duration',
  'value',
  'time',
  'date',
  'trace',
  'status',
  'argument',
  'parameter',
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
  readonly readAs?: (typeof READINGS)[number];
  /** The role of columns, by their headers or their positions from 1. Any other word is a column's new header. */
  readonly columns?: Readonly<Record<string, Role | (string & {})>>;
  /** Of a workbook: its name, or its position from 1. */
  readonly sheet?: string | number;
  readonly delimiter?: string;
  readonly decimal?: 'point' | 'comma';
  readonly dateOrder?: 'dmy' | 'mdy' | 'ymd';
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
  /** Names of the states that will be used, besides `signatures`. A fault in another column only leaves that column out. */
  readonly wanted?: readonly string[];
  /** Options for single files, by their names, in addition to these. */
  readonly files?: Readonly<Record<string, TraceReadOptions>>;
  /** Is told how a text file or a workbook was read. */
  readonly onReading?: (reading: Reading) => void;
}

export interface ColumnReading {
  /** From 1. */
  readonly position: number;
  readonly title: string;
  readonly role: Role | 'state';
  /** The name of its state or parameter. */
  readonly state?: string;
  readonly holds?: 'values' | 'truth values';
  /** Why it is left out. */
  readonly cause?: string;
}

/** How a text file or a workbook was read. */
export interface Reading {
  readonly file: string;
  readonly delimiter?: string;
  readonly sheet?: string;
  readonly sheets?: readonly string[];
  /** The tool whose export it was taken for. */
  readonly tool?: string;
  readonly layout: Layout;
  readonly isObserved: boolean;
  readonly headerRow?: number;
  /** Whether the file has its times or its runs side by side. `columns` are then those of the turned sheet. */
  readonly isTurned: boolean;
  readonly columns: readonly ColumnReading[];
  readonly traces: number;
  /** Signatures, such as `mood/2`. */
  readonly states: readonly string[];
  /** The span, and what it counts from. */
  readonly time: string;
  readonly leftOut: readonly { readonly cause: string; readonly rows: number; readonly firstRow: number }[];
  /** The flags that are likeliest to be wanted for this file. */
  readonly flags: readonly { readonly flag: string; readonly effect: string }[];
}

export interface TraceWriteOptions extends TraceFileOptions {
  /** For CSV. Intervals unless given. */
  readonly layout?: Exclude<Layout, 'events'>;
}

/** Whether two paths name one file, if one of them may leave out folders. */
export function isSameFile(a: string, b: string): boolean {
  const [one, other] = [a, b].map((path) => `/${path.replaceAll('\\', '/').replace(/^(\.{0,2}\/)+/, '')}`);
  return one.endsWith(other) || other.endsWith(one);
}

/** The options for one file: the common ones, with its own over them. */
export function optionsFor(file: string, { files = {}, ...common }: TraceReadOptions): TraceReadOptions {
  const names = Object.hasOwn(files, file) ? [file] : Object.keys(files).filter((name) => isSameFile(name, file));
  return names.map((name) => files[name]).reduce(joinOptions, common);
}

export function joinOptions(common: TraceReadOptions, own: TraceReadOptions): TraceReadOptions {
  return {
    ...common,
    ...own,
    columns: { ...common.columns, ...own.columns },
    valued: [...(common.valued ?? []), ...(own.valued ?? [])],
    openAtoms: [...(common.openAtoms ?? []), ...(own.openAtoms ?? [])],
  };
}
