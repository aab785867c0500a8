import { placeOf } from '../../core/diagnostic.js';
import { constant, type Expr, type Formula, type RuleFrame, type Variable } from '../../model/formula.js';
import type { IntervalTiming, Rule, SampledTiming } from '../../model/model.js';
import {
  all,
  any,
  at,
  call,
  END,
  exists,
  forall,
  guarded,
  implies,
  is,
  own,
  quote,
  quoted,
  START,
  type Expanded,
} from './build.js';
import { effectOf } from './effects.js';

const [FROM, TO, TICK, SAMPLE, ONSET] = [own('from'), own('to', 'real'), own('_step'), own('at'), own('onset')];

/** Each firing of each rule has its effect, as far as the trace goes. */
export function expandObeys({ model, rules }: Formula & { kind: 'obeys' }): Expanded {
  const parts = rules.map((rule): Formula => {
    const { timing, name, span } = rule;
    const body = timing.kind === 'interval' ? obeysInterval(rule, timing, model) : obeysSampled(rule, timing, model);
    return { kind: 'named', name: `rule ${name ?? `at ${placeOf(span)}`}`, parameters: [], args: [], body, span };
  });
  return { kind: 'and', operands: parts, isOneClaim: true };
}

/** The sorts are part of the state, so that one pass over the trace finds the episodes of all bindings. */
function episodesOf(state: Formula, variables: readonly Variable[]): Formula {
  const sorts = variables.map(({ name, sort }): Formula => ({
    kind: 'member',
    value: { kind: 'variable', name },
    sort,
  }));
  return { kind: 'episode', state: all(state, ...sorts), start: FROM.name, end: TO.name, span: state.span };
}

function letting(names: Record<string, Expr>, body: Formula): Formula {
  return {
    kind: 'named',
    name: '',
    parameters: Object.keys(names).map((name) => own(name)),
    args: Object.values(names),
    body,
  };
}

/** The engine rounds each length before it adds any two. A sum with a time, even of nothing, is rounded likewise. */
function rounded(length: Expr): Expr {
  return call('+', length, call('-', START, START));
}

function obeysInterval(rule: Rule, timing: IntervalTiming, model: RuleFrame): Formula {
  const { e, f, eachStep } = timing;
  const [g, h] = [timing.g, timing.h].map(rounded);
  const dt = constant(model.step ?? 1);
  const firstStep = call(
    '+',
    START,
    call('*', dt, call('floor', call('+', call('/', call('-', FROM, START), dt), constant(1e-7)))),
  );
  const steps: Formula | undefined = eachStep
    ? { kind: 'tick', time: TICK.name, from: firstStep, to: TO, period: dt }
    : undefined;
  const [since, until] = steps ? [call('max', FROM, TICK), call('min', TO, call('+', TICK, dt))] : [FROM, TO];
  const held = call('-', until, since);
  const holds = quoted(
    all(episodesOf(rule.antecedent, rule.variables), steps),
    quote(rule.antecedent),
    rule.antecedent.span,
  );
  const isLongEnough = [is(held, '>=', g), is(held, '>', constant(0))];
  const [earliest, latest] = [e, f].map((delay) => call('+', call('+', since, g), rounded(delay)));
  const effectFrom = (onset: Expr): Formula =>
    effectOf(rule.consequent, onset, call('+', call('-', held, g), h), model);
  const isFixed =
    e === f ||
    (e.kind === 'constant' && f.kind === 'constant' && e.value === f.value) ||
    (e.span !== undefined && f.span !== undefined && quote(e) === quote(f));
  const effect = isFixed
    ? effectFrom(earliest)
    : quoted(
        any(
          is(latest, '>=', END),
          exists([ONSET], is(earliest, '<=', ONSET), is(ONSET, '<=', latest), effectFrom(ONSET)),
        ),
        `${quote(rule.consequent)} throughout the effect, for some delay`,
        rule.consequent.span ?? rule.span,
      );
  const variables = [...rule.variables, FROM, TO, ...(steps ? [TICK] : [])];
  return forall(variables, implies(holds, guarded(isLongEnough, whole(letting({ now: since }, effect)))));
}

function obeysSampled(
  rule: Rule,
  { variables, trigger, period, delay, duration }: SampledTiming,
  model: RuleFrame,
): Formula {
  const read = (value: Expr): Expr => rounded({ kind: 'at', value, time: SAMPLE });
  // Without a period the clock ticks only once.
  const samples: Formula = {
    kind: 'tick',
    time: SAMPLE.name,
    from: FROM,
    to: TO,
    period: period ? read(period) : constant(0),
  };
  const fires = at(rule.antecedent, SAMPLE);
  const effect = effectOf(rule.consequent, call('+', SAMPLE, read(delay)), read(duration), model);
  const names = { now: SAMPLE, ...(period && { period: read(period) }) };
  const declared = [...variables, ...rule.variables, SAMPLE, FROM, TO];
  return forall(
    declared,
    letting(names, guarded([episodesOf(trigger, variables), samples], implies(fires, whole(effect)))),
  );
}

function whole(formula: Formula): Expanded {
  return { ...formula, isWhole: true };
}
