import type { Window } from '../../src/figure/track.js';
import type { Pattern, Settings } from '../../src/index.js';
import type { GivenFile, Played } from '../work/workspace.js';

export interface Edit {
  /** The file's text when the editing began. It differs from the file's own once that has changed on disk. */
  readonly base: string;
  readonly text: string;
  /** The command has written it, and the page has yet to get the file back. */
  readonly isSaved?: boolean;
}

/** What the user has set for one run, or for all. */
export interface Adjustment {
  readonly settings: Settings;
  readonly seed?: number;
}

export const ALL_RUNS = '';

/** A stretch of time and some atoms, to which a verdict or a comparison points. */
export interface Spot {
  readonly lines: readonly string[];
  readonly runs: readonly string[];
  readonly time?: number;
  readonly window?: Window;
  /** The part of the window that is shaded, if not all of it. */
  readonly shaded?: Window;
  readonly patterns: readonly Pattern[];
}

export interface Finding {
  readonly title: string;
  readonly spots: readonly Spot[];
  readonly index: number;
  /** The user has asked for every row of the evidence. */
  readonly isWhole?: boolean;
}

export interface Question {
  readonly run: string;
  readonly atom: Pattern;
  readonly time: number;
}

export type Tab = 'state' | 'why' | 'model' | 'parameters' | 'experiment' | 'files' | 'play';

/** A run that the user has added: a copy of another, or one of an experiment's by its number. */
export interface AddedRun {
  readonly id: string;
  readonly name: string;
  readonly copyOf?: string;
  readonly study?: string;
  readonly number?: number;
  /** It is a copy whose inputs are a player's moves. */
  readonly played?: Played;
}

/** What the user has made, which is kept from one visit to the next. */
export interface Work {
  /** By the id of the file. */
  readonly edits: Readonly<Record<string, Edit>>;
  /** By the id of the run, or ALL_RUNS. */
  readonly adjustments: Readonly<Record<string, Adjustment>>;
  readonly added: readonly AddedRun[];
  readonly dropped: readonly GivenFile[];
  /** The runs that the user has shown or hidden. */
  readonly shown: Readonly<Record<string, boolean>>;
}

export const NO_WORK: Work = { edits: {}, adjustments: {}, added: [], dropped: [], shown: {} };

export interface State extends Work {
  readonly compare: 'side' | 'overlay' | 'mean';
  readonly group: 'hints' | 'state' | 'argument';
  readonly filter: string;
  readonly changing: boolean;
  readonly all: boolean;
  /** The whole span unless given. */
  readonly window?: Window;
  /** The cursor. It is at the end unless given. */
  readonly time?: number;
  readonly playing: boolean;
  /** The run that is being played, and whether its clock is going. */
  readonly player?: { readonly run: string; readonly isRunning: boolean };
  readonly dark: boolean;
  readonly tab: Tab;
  /** The run whose parameters the controls set. */
  readonly scope: string;
  /** The file in the editor, and a place in it to go to. */
  readonly editing?: { readonly file: string; readonly from?: number; readonly to?: number };
  /** The key of the chosen atom's series, and its run. */
  readonly chosen?: { readonly key: string; readonly run: string };
  readonly question?: Question;
  readonly finding?: Finding;
  /** What went wrong at the last try of something, such as an export, by topic. */
  readonly alerts: Readonly<Record<string, string>>;
  /** The texts of the notices that the user has closed. */
  readonly dismissed: readonly string[];
}

export function initialState(dark: boolean): State {
  return {
    ...NO_WORK,
    compare: 'side',
    group: 'hints',
    filter: '',
    changing: false,
    all: false,
    playing: false,
    dark,
    tab: 'state',
    scope: ALL_RUNS,
    alerts: {},
    dismissed: [],
  };
}
