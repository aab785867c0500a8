import type { Experiment } from './experiment.js';
import type { Located } from './formula.js';

/**
 * How the items of a line are written: `5` (a count or a number), `ann` or `"diary.csv"` (a name), `rate` (a
 * parameter), `mood(ann)` (an atom), `rate in 0 to 1` (a range), `top = 298 within 10` (an amount), `lapse = risk` (a pair).
 */
export type ItemForm =
  'count' | 'number' | 'name' | 'parameter' | 'property' | 'atom' | 'range' | 'atom range' | 'amount' | 'pair';

/** The lines that each kind of analysis has beside those that it shares with an experiment. */
export const ANALYSIS_LINES = {
  fit: {
    free: 'range',
    each: 'parameter',
    data: 'name',
    column: 'pair',
    'time unit': 'name',
    target: 'amount',
    scale: 'amount',
    weight: 'amount',
    chance: 'pair',
    starts: 'count',
    'hold out after': 'number',
    'hold out': 'name',
    folds: 'count',
  },
  sensitivity: { free: 'range', method: 'name', samples: 'count', 'over time': 'atom' },
  search: {
    free: 'range',
    falsify: 'property',
    boundary: 'property',
    budget: 'count',
    shift: 'atom range',
    scale: 'atom range',
    pulse: 'atom range',
    pulses: 'count',
    lasting: 'number',
    trace: 'name',
  },
} as const satisfies Record<string, Record<string, ItemForm>>;

export type AnalysisKind = keyof typeof ANALYSIS_LINES;

export type AnalysisLine = { [Kind in AnalysisKind]: keyof (typeof ANALYSIS_LINES)[Kind] }[AnalysisKind];

export interface AnalysisItem extends Located {
  /** Empty in a line of numbers. */
  readonly name: string;
  /** The number, the ends of the range, or the amount and what follows `within`. */
  readonly numbers: readonly number[];
  /** The right side of a pair. */
  readonly partner?: string;
}

/** A `fit`, `sensitivity` or `search` declaration. */
export interface Analysis extends Experiment {
  readonly kind: AnalysisKind;
  readonly lines: Readonly<Partial<Record<AnalysisLine, readonly AnalysisItem[]>>>;
}
