import { fail } from '../../core/diagnostic.js';
import { TRUE, type Expr, type Variable } from '../../model/formula.js';
import type { Consequent, Fact, IntervalTiming, Rule } from '../../model/model.js';
import { descendants } from '../../model/walk.js';
import { valueOf } from './constants.js';
import { BREAK } from './layout.js';
import { AND, bracket, IMPLIES, NOT, OPEN_ENDED, PRIMARY, type Printed, type Printer } from './printer.js';

/** Rules stay unnamed, because a name would change their seeded draws. `step` is the text of the model's step. */
export function printRule(rule: Rule, declared: readonly Variable[], step: string, printer: Printer): string {
  printer.declare(rule.variables);
  const header = declared.length > 0 ? `rule for ${printer.binders(declared)}:` : 'rule:';
  const timing = timingOf(rule, printer).join(', ');
  const arrow = timing === `0, 0, ${step}, ${step}` ? '->>' : `->>[${timing}]`;
  const effect = bracket(printEffect(rule.consequent, printer), OPEN_ENDED);
  return [header, printer.formula(rule.antecedent), `${arrow} ${effect}`].join(BREAK);
}

/** The duration of the commonest timing of the form `0, 0, d, d`, which rules can then leave out. */
export function commonStep(rules: readonly Rule[], printer: Printer): string {
  const counts = new Map<string, number>([['1', 0]]);
  for (const rule of rules) {
    const duration = valueOf((rule.timing as IntervalTiming).g);
    if (typeof duration !== 'number' || duration <= 0) continue;
    const [e, f, g, h] = timingOf(rule, printer);
    if (e === '0' && f === '0' && g === h) counts.set(g, (counts.get(g) ?? 0) + 1);
  }
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

function timingOf(rule: Rule, printer: Printer): string[] {
  const { e, f, g, h } = rule.timing as IntervalTiming;
  return [e, f, g, h].map((part) => printer.expr(part));
}

/** Gives nothing for a fact that has no effect. `start` is the text of the model's start. */
export function printFact(fact: Fact, start: string, printer: Printer): string[] {
  const { variables, guard, from, to, period } = fact;
  printer.declare(variables);
  const parts = activeParts(fact.consequent);
  const [begins, ends] = [from, to].map((time) => valueOf(time) as number | undefined);
  if (parts.length === 0) return [];
  if ((begins ?? NaN) >= (ends ?? NaN) || begins === Infinity || ends === -Infinity)
    fail('no-equivalent', 'Its range is empty.');
  const where = guard === TRUE ? '' : ` where ${printer.formula(guard, IMPLIES)}`;
  const header = variables.length > 0 ? `forall ${printer.binders(variables)}${where}:${BREAK}` : '';
  const guarded: Consequent[] = where && !header ? [{ kind: 'each', variables, guard, body: fact.consequent }] : parts;
  const items = guarded.map((part) => bracket(printEffect(part, printer), NOT)).join(`,${BREAK}`);
  const given = `given ${header}${items}`;
  const first = begins === -Infinity ? start : printer.expr(from);
  if (ends === Infinity || (begins === -Infinity && period))
    return [begins === -Infinity ? given : `${given}${BREAK}from ${first}`];
  const last = printer.expr(to);
  const since = begins === -Infinity && !(Number(start) < Number(ends)) ? `min(${first}, ${last} - 1)` : first;
  return [`${given}${BREAK}during ${since} to ${last}${period ? ` every ${printer.expr(period)}` : ''}`];
}

/** The parts of a conjunction that do anything. */
function activeParts(effect: Consequent): Consequent[] {
  if (effect.kind === 'each' && activeParts(effect.body).length === 0) return [];
  return effect.kind === 'all' ? effect.parts.flatMap(activeParts) : [effect];
}

function printEffect(whole: Consequent, printer: Printer): Printed {
  const parts = activeParts(whole);
  if (parts.length === 0) return ['nothing', PRIMARY];
  if (parts.length > 1)
    return [parts.map((part) => bracket(printEffect(part, printer), NOT)).join(`${BREAK}and `), AND];
  const [effect] = parts as Exclude<Consequent, { kind: 'all' | 'if' }>[];
  if (effect.kind === 'literal') return [`${effect.truth ? '' : 'not '}${printer.atom(effect.atom)}`, NOT];
  if (effect.kind === 'choice') {
    const options = effect.options.map(({ weight, body }) => {
      const isRest = weight.span?.from === effect.span?.from;
      return `${(isRest && plainChance(weight, printer)) || printer.expr(weight)}: ${bracket(printEffect(body, printer), AND)}`;
    });
    return [`choose(${options.join(`,${BREAK}`)})`, PRIMARY];
  }
  const binders = printer.binders(effect.variables);
  const guard = printer.formula(effect.guard, IMPLIES);
  const [body] = printEffect(effect.body, printer);
  if (!binders) return [`if ${guard} then ${body}`, OPEN_ENDED];
  return [`forall ${binders}${effect.guard === TRUE ? '' : ` where ${guard}`}:${BREAK}${body}`, OPEN_ENDED];
}

/** What the other chances leave over, where they are plain numbers: 0.7 rather than `max(0, 1 - 0.1 - 0.2)`. */
function plainChance(rest: Expr, printer: Printer): string | undefined {
  const isPlain = [...descendants(rest)].every(
    (node) => node.kind !== 'constant' || printer.expr(node) === String(node.value),
  );
  const value = isPlain ? valueOf(rest) : undefined;
  return typeof value === 'number' ? String(Number(value.toFixed(14))) : undefined;
}
