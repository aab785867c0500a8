import { joinPath } from '../../core/paths.js';
import type { Time } from '../../core/time.js';
import { fail } from '../../core/diagnostic.js';
import type { LoadedFile } from '../../load/settings.js';
import type { AnalysisItem } from '../../model/analysis.js';
import type { Settings } from '../../model/experiment.js';
import { statesOf } from '../../model/walk.js';
import { ROLES, SECONDS_IN, type TraceReadOptions } from '../../trace/options.js';
import type { Trace } from '../../trace/trace.js';
import { declaredAnalysis, declaredVariants, freeRequests, type AnalysisOptions } from '../prepare.js';

/** A value that a measure, or the share of runs in which a property holds, should have. */
export interface FitTarget {
  readonly name: string;
  readonly value: number;
  /** Its standard error. */
  readonly error?: number;
}

export interface FitOptions extends AnalysisOptions {
  /** A trace for each participant, or the names of files for `readTraces`. */
  readonly data?: readonly (Trace | string)[];
  /** How to read the files that are named. */
  readonly reading?: TraceReadOptions;
  readonly targets?: readonly FitTarget[];
  /** The free parameters that each participant has a value of their own for. */
  readonly each?: readonly string[];
  /** What each state's residuals are divided by; or `auto`, to estimate each state's noise. */
  readonly scales?: Readonly<Record<string, number>> | 'auto';
  /** What each state's squared residuals are multiplied by. */
  readonly weights?: Readonly<Record<string, number>>;
  /** For an observed truth value, the state whose value is its probability. */
  readonly chances?: Readonly<Record<string, string>>;
  /** Further starts, from across the ranges. */
  readonly starts?: number;
  /** Participants to leave out of the fit, and to measure its error on. */
  readonly holdOut?: readonly string[];
  /** Likewise, the observations after this time. */
  readonly holdOutAfter?: Time;
  /** Cross-validate with this many folds. */
  readonly folds?: number;
  /** Settings, by the name of the variant that they make. A free parameter that a variant sets is not fitted in it. */
  readonly variants?: Readonly<Record<string, Settings>>;
  /** How many data sets to simulate and fit again. */
  readonly recover?: number;
  /** The values to simulate them with, in place of the estimates. */
  readonly truth?: Readonly<Record<string, number>>;
  /** The standard deviation of the noise that they get, in place of the residuals'. */
  readonly noise?: number;
  /** For a recovery without data: the states to observe, such as `mood(ann)`, and when. */
  readonly observe?: readonly string[];
  readonly times?: readonly Time[];
}

/** The options, with what the file's `fit` declaration says wherever they are silent. */
export function withDeclaredFit(file: LoadedFile, options: FitOptions): FitOptions {
  const declared = declaredAnalysis(file, 'fit', options.name);
  if (!declared) return options;
  const { lines } = declared;
  const names = (items?: readonly AnalysisItem[]): string[] | undefined => items?.map(({ name }) => name);
  const amountOf = ({ name, numbers, span }: AnalysisItem): number =>
    numbers[0] ?? fail('bad-design', `This gives ${name} no number.`, { span, suggestion: `As in: ${name} = 10` });
  const byName = <Value>(
    items: readonly AnalysisItem[] | undefined,
    valueOf: (item: AnalysisItem) => Value,
  ): Record<string, Value> | undefined => items && Object.fromEntries(items.map((item) => [item.name, valueOf(item)]));
  const oneOf = <Word extends string>(words: readonly Word[], word: string | undefined, { span }: AnalysisItem): Word =>
    words.find((each) => each === word) ?? fail('bad-design', `This must be one of: ${words.join(', ')}.`, { span });
  const states = file.models.flatMap(statesOf).map(({ name }) => name);
  const [unit] = lines['time unit'] ?? [];
  const free = freeRequests(declared, options);
  const inFile: FitOptions = {
    free,
    each: names(lines.each)?.filter((name) => !options.free || free.some((each) => each.name === name)),
    data: lines.data?.map(({ name, span }) => joinPath(span?.source.name ?? '', name)),
    targets: lines.target?.map((item) => ({ name: item.name, value: amountOf(item), error: item.numbers[1] })),
    scales: lines.scale?.some(({ name, numbers }) => name === 'auto' && numbers.length === 0)
      ? 'auto'
      : byName(lines.scale, amountOf),
    weights: byName(lines.weight, amountOf),
    chances: byName(lines.chance, ({ name, partner }) => partner ?? name),
    starts: lines.starts?.[0].numbers[0],
    holdOut: names(lines['hold out']),
    holdOutAfter: lines['hold out after']?.[0].numbers[0],
    folds: lines.folds?.[0].numbers[0],
    variants: declaredVariants(declared),
  };
  const reading: TraceReadOptions = {
    ...options.reading,
    timeUnit:
      options.reading?.timeUnit ??
      (unit && oneOf(Object.keys(SECONDS_IN) as (keyof typeof SECONDS_IN)[], unit.name, unit)),
    columns: {
      ...(!options.data && byName(lines.column, (item) => oneOf([...ROLES, ...states], item.partner, item))),
      ...options.reading?.columns,
    },
  };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...inFile, ...Object.fromEntries(given), free, reading };
}
