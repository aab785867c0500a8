import { LeadstoError } from '../../core/diagnostic.js';
import type { Limits } from '../../core/limits.js';
import type { Settings } from '../../model/experiment.js';
import type { Property } from '../../model/property.js';
import type { Trace } from '../../trace/trace.js';
import { check } from '../../ttl/check.js';
import { measureMargin, type MarginExpr } from '../../ttl/margin/measure.js';
import type { RunOutcome } from '../work.js';
import type { InputChange } from './inputs.js';

/** What a search asks of a run, in place of measures. */
export interface Trial {
  readonly changes: readonly InputChange[];
  /** Nothing is run: the scenario's inputs are the traces on which the property has to hold. */
  readonly isRecorded: boolean;
}

/** How a property fared. A margin that cannot be given is NaN. */
export interface Judged {
  readonly holds: boolean;
  readonly vacuous: boolean;
  readonly cutShort: boolean;
  readonly margin: number;
  readonly timeMargin: number;
}

const MARGINS = new WeakMap<Property, MarginExpr[]>();

/** The numbers that `judgedFrom` reads. */
export function judgeTraces(
  property: Property,
  traces: readonly Trace[],
  options: { settings: Settings; limits?: Partial<Limits> },
  wantsMargins: boolean,
): Float64Array {
  const { results, diagnostics } = check([property], traces, { ...options, evidence: false });
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new LeadstoError(errors);
  const failing = results.filter(({ verdict }) => verdict === 'fails');
  const remarks = [results.every(({ vacuous }) => vacuous), failing.every(({ cutShort }) => cutShort)];
  const { formula, span } = property;
  const margins = MARGINS.get(property) ?? [false, true].map((inTime) => ({ kind: 'margin', formula, span, inTime }));
  MARGINS.set(property, margins);
  const marginOf = (expr: MarginExpr): number => measureMargin(expr, traces[0], options).value ?? NaN;
  // A classic property's margin needs its intervals, which a measure does not have.
  const margin = wantsMargins && property.dialect !== 'classic' ? marginOf(margins[0]) : NaN;
  const needsTime = wantsMargins && property.dialect !== 'classic' && !Number.isFinite(margin);
  return Float64Array.of(failing.length, ...remarks.map(Number), margin, needsTime ? marginOf(margins[1]) : NaN);
}

/** Nothing for a run that went wrong. */
export function judgedFrom(outcome: RunOutcome): Judged | undefined {
  if (typeof outcome === 'string') return undefined;
  const [failures, vacuous, cutShort, margin, timeMargin] = outcome;
  return {
    holds: failures === 0,
    vacuous: vacuous === 1,
    cutShort: failures > 0 && cutShort === 1,
    margin,
    timeMargin,
  };
}

/** How far the verdict is from changing: in values or, where those say nothing, in time. */
export function distanceOf({ margin, timeMargin }: Judged): number {
  return Math.abs([margin, timeMargin].find(Number.isFinite) ?? Infinity);
}
