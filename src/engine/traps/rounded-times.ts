import { warning, type Diagnostic, type Span } from '../../core/diagnostic.js';
import type { Resolution, Time } from '../../core/time.js';
import { fixedValue } from '../../model/evaluate.js';
import type { Expr } from '../../model/formula.js';
import type { Model, Rule } from '../../model/model.js';
import { descendants, literalsOf } from '../../model/walk.js';

/** 0.1 * 3 misses 0.3 by less than this share, and means it. */
const NOISE = 1e-14;

const REPEATED = new WeakMap<Model['rules'], readonly Expr[]>();

export function isRounded(time: Time, resolution: Resolution): boolean {
  return Math.abs(resolution.round(time) - time) > NOISE * time;
}

/** A step or a period that is no whole number of ticks is rounded once, and so drifts further with each repeat. */
export function roundedTimes(model: Model, resolution: Resolution): Diagnostic[] {
  const { step, timeSpan, rules, facts, parameters } = model;
  if (!REPEATED.has(rules)) {
    const periods = [...facts.map(({ period }) => period), ...rules.map(periodOf)];
    REPEATED.set(
      rules,
      periods.filter((period) => period !== undefined),
    );
  }
  const found = new Map<Time, Diagnostic>();
  const check = (what: 'step' | 'period', time: unknown, span: Span | undefined): void => {
    if (typeof time === 'number' && time > 0 && isRounded(time, resolution) && !found.has(time))
      found.set(time, driftWarning(what, time, span, model, resolution));
  };
  check('step', step, timeSpan);
  for (const period of REPEATED.get(rules)!) check('period', fixedValue(period, parameters), period.span);
  return [...found.values()];
}

/** A rule that reads what it writes repeats every g. */
function periodOf({ timing, antecedent, consequent }: Rule): Expr | undefined {
  if (timing.kind === 'sampled') return timing.period;
  const written = literalsOf(consequent).map(({ atom }) => atom.name);
  return [...descendants(antecedent)].some((node) => 'atom' in node && written.includes(node.atom.name))
    ? timing.g
    : undefined;
}

function driftWarning(
  what: string,
  time: Time,
  span: Span | undefined,
  { start, end }: Model,
  resolution: Resolution,
): Diagnostic {
  const count = Math.max(1, Math.round((end - start) / time));
  const reached = resolution.fromTicks(resolution.toTicks(start) + count * resolution.toTicks(time));
  const exact = Number((start + count * time).toPrecision(14));
  const drift = Number(Math.abs(count * (resolution.round(time) - time)).toPrecision(2));
  const message = `The ${what} is rounded to ${resolution.round(time)}, so ${count} ${what}s end at ${reached} and not at ${exact}: they drift by ${drift}.`;
  const scaled = (bound: Time): Time => Number((bound / time).toPrecision(12));
  const unit = what === 'step' ? `, as in: time ${scaled(start)} to ${scaled(end)} step 1` : '.';
  return warning('rounded-step', message, {
    span,
    suggestion: `Times are decimals. Write a ${what} such as ${Number(time.toPrecision(1))}, or count time in a unit that makes it whole${unit}`,
  });
}
