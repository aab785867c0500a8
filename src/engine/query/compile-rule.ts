import type { Fact, IntervalTiming, Rule } from '../../model/model.js';
import { timesOf } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import { originOf, type Layout } from '../layout.js';
import { compileComputation, compileEffects, compileQuery } from './compile.js';
import type { Computation, Effects, Query, Routine } from './compile.js';
import { Condition } from './condition.js';
import { effectsOf, temporary, type Effect, type Slot } from './goal.js';
import { Draft, Lowering, type Scope } from './lower.js';

export interface CompiledConsequent {
  readonly origin: Rule | Fact;
  /** Its position among the layout's origins. */
  readonly source: number;
  readonly slots: readonly Slot[];
  /** Every effect that it can have. */
  readonly written: readonly Effect[];
  readonly states: readonly StateKey[];
  readonly effects: Routine<Effects>;
}

export interface CompiledIntervalRule {
  readonly kind: 'interval';
  readonly condition: Condition;
  readonly consequent: CompiledConsequent;
  readonly timing: IntervalTiming;
  /** Gives e, f, g and h. */
  readonly times: Routine<Computation>;
  /** Whether it depends on chance or on the time of the firing. */
  readonly usesMoment: boolean;
}

export interface CompiledSampledRule {
  readonly kind: 'sampled';
  /** The trigger. */
  readonly condition: Condition;
  readonly consequent: CompiledConsequent;
  /** Given a binding of the trigger. */
  readonly antecedent: Routine<Query>;
  readonly period: Routine<Computation> | undefined;
  /** Gives the delay and the duration. */
  readonly times: Routine<Computation>;
}

export type CompiledRule = CompiledIntervalRule | CompiledSampledRule;

export interface CompiledFact {
  readonly guard: Routine<Query>;
  readonly consequent: CompiledConsequent;
  /** Gives the start, the end and, for a fact that repeats, the period. */
  readonly times: Routine<Computation>;
  readonly repeats: boolean;
  readonly usesMoment: boolean;
}

export function compileRule(rule: Rule, layout: Layout, expansionLimit: number): CompiledRule {
  const { timing } = rule;
  const lowering = new Lowering(layout, expansionLimit, rule.span);
  const [trigger, antecedent] = [new Draft(), new Draft()];
  const outer = lowering.declare(timing.kind === 'sampled' ? timing.variables : [], new Map(), trigger);
  if (timing.kind === 'sampled') lowering.require(timing.trigger, true, outer.scope, trigger);
  const { scope, slots: further } = lowering.declare(rule.variables, outer.scope, antecedent);
  lowering.require(rule.antecedent, true, scope, antecedent);
  const slots = [...outer.slots, ...further];
  if (timing.kind === 'interval' && timing.eachStep) {
    slots.push(temporary());
    antecedent.goals.push({ kind: 'lookup', state: layout.countSteps(), args: slots.slice(-1) });
  }
  const consequent = compileConsequent(rule, slots, scope, lowering, layout);
  const period = timing.kind === 'sampled' ? timing.period && lowering.lazy(timing.period, outer.scope) : undefined;
  const times = compileComputation(
    slots,
    timesOf(timing).map((expr) => lowering.lazy(expr, scope)),
  );
  if (timing.kind === 'interval') {
    const condition = new Condition(slots, antecedent.goals);
    return { kind: 'interval', condition, consequent, timing, times, usesMoment: lowering.usesMoment };
  }
  return {
    kind: 'sampled',
    condition: new Condition(outer.slots, trigger.goals),
    consequent,
    antecedent: compileQuery(outer.slots, antecedent.goals, slots),
    period: period && compileComputation(outer.slots, [period]),
    times,
  };
}

export function compileFact(fact: Fact, layout: Layout, expansionLimit: number): CompiledFact {
  const lowering = new Lowering(layout, expansionLimit, fact.span);
  const draft = new Draft();
  const { scope, slots } = lowering.declare(fact.variables, new Map(), draft);
  lowering.require(fact.guard, true, scope, draft);
  const consequent = compileConsequent(fact, slots, scope, lowering, layout);
  const times = [fact.from, fact.to, ...(fact.period ? [fact.period] : [])].map((expr) => lowering.lazy(expr, scope));
  return {
    guard: compileQuery([], draft.goals, slots),
    consequent,
    times: compileComputation(slots, times),
    repeats: fact.period !== undefined,
    usesMoment: lowering.usesMoment,
  };
}

function compileConsequent(
  origin: Rule | Fact,
  slots: readonly Slot[],
  scope: Scope,
  lowering: Lowering,
  layout: Layout,
): CompiledConsequent {
  const source = layout.origins.push(originOf(origin)) - 1;
  const action = lowering.action(origin.consequent, scope);
  const written = effectsOf(action);
  const states = [...new Set(written.flatMap(({ targets }) => targets.map(({ state }) => state)))];
  return { origin, source, slots, written, states, effects: compileEffects(slots, action, source) };
}
