import { fixedValue, isFixed, type ParameterValues } from '../../model/evaluate.js';
import { constant, TRUE, type Expr } from '../../model/formula.js';
import type { Rule } from '../../model/model.js';
import { timesOf } from '../../model/walk.js';
import type { RuleSyntax } from '../syntax/tree.js';
import type { Context } from './context.js';
import { lowerFormula, lowerNumber } from './descend.js';

const ZERO = constant(0);

/** With the defaults filled in. A sampled rule's variables are left to the caller. */
export function lowerTiming(timing: RuleSyntax['timing'], context: Context): Rule['timing'] {
  const step = constant(context.namespace.clock.get('step'));
  if (timing.kind === 'instant') return { kind: 'interval', e: ZERO, f: ZERO, g: ZERO, h: ZERO };
  if (timing.kind === 'interval') {
    const [e, f, g, h] = timing.efgh?.map((node) => lowerNumber(node, context)) ?? [ZERO, ZERO, step, step];
    return { kind: 'interval', e, f, g, h, ...(timing.eachStep && { eachStep: true }) };
  }
  const trigger = timing.trigger ? lowerFormula(timing.trigger, context) : TRUE;
  const period = timing.period && lowerNumber(timing.period, context);
  const usual: Expr = !period ? step : isFixed(period) ? period : { kind: 'period' };
  const [delay, duration] = [timing.delay, timing.duration].map((node) =>
    node ? lowerNumber(node, { ...context, period: period !== undefined }) : usual,
  );
  return { kind: 'sampled', variables: [], trigger, period, delay, duration };
}

/** What is known to be wrong before the run, so that it is reported with the file's other errors. */
export function checkTiming(timing: Rule['timing'], syntax: RuleSyntax, { pass, namespace }: Context): void {
  const { assumptions } = namespace;
  const times = [...timesOf(timing), timing.kind === 'sampled' ? timing.period : undefined];
  if (times.some((time) => time?.fixed)) assumptions.ask((values) => faultOf(timing, values) === undefined);
  const fault = faultOf(timing, assumptions.values);
  if (fault) pass.error('bad-timing', fault[1], fault[0].span ?? syntax.span);
}

function faultOf(timing: Rule['timing'], values: ParameterValues): [at: Expr, message: string] | undefined {
  const valueOf = (expr?: Expr): number => ((expr && fixedValue(expr, values)) ?? NaN) as number;
  if (timing.kind === 'sampled') {
    const { period, delay, duration } = timing;
    const fault = Object.entries({ period, delay, duration }).find(([, expr]) => valueOf(expr) <= 0);
    return fault && [fault[1]!, `The ${fault[0]} must be above 0, but it is ${valueOf(fault[1])}.`];
  }
  const times = timesOf(timing);
  // Rounded as times are, so that 0.1 + 0.2 is not above 0.3.
  const [e, f, g, h] = times.map((expr) => Number(Number(valueOf(expr)).toPrecision(15)));
  const negative = [e, f, g, h].findIndex((time) => time < -1e-15);
  if (negative >= 0) return [times[negative], `The timing's ${'efgh'[negative]} is negative.`];
  if (e > f) return [timing.e, `The least delay e (${e}) is greater than the greatest delay f (${f}).`];
  return h === 0 && g > 0 ? [timing.h, `The duration h can be 0 only if g is, but g is ${g}.`] : undefined;
}
