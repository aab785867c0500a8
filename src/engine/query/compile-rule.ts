import type { Fact, IntervalTiming, Rule } from '../../model/model.js';
import { timesOf } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import { originOf, type Layout } from '../layout.js';
import { compileComputation, compileEffects, compileQuery } from './compile.js';
import type { Computation, Effects, Query, Routine } from './compile.js';
import { Condition } from './condition.js';
import { effectsOf, statesIn, temporary, type Action, type Effect, type Goal, type Slot, type Value } from './goal.js';
import { Draft, Lowering } from './lower.js';

/** A rule as goals and an action. */
export interface LoweredRule {
  readonly origin: Rule;
  /** Its position among the layout's origins. */
  readonly source: number;
  /** A sampled rule's trigger, with the slots that each have a clock. */
  readonly trigger: { readonly slots: readonly Slot[]; readonly goals: readonly Goal[] };
  /** All of them, from those of the trigger on. */
  readonly slots: readonly Slot[];
  readonly goals: readonly Goal[];
  /** The states that the rule as it was written reads. */
  readonly reads: readonly StateKey[];
  readonly action: Action;
  readonly period: Value | undefined;
  readonly times: readonly Value[];
  /** Whether it depends on chance or on the time of the firing. */
  readonly usesMoment: boolean;
}

export interface CompiledConsequent {
  readonly origin: Rule | Fact;
  /** Its position among the layout's origins. */
  readonly source: number;
  readonly slots: readonly Slot[];
  readonly action: Action;
  /** Every effect that it can have. */
  readonly written: readonly Effect[];
  readonly states: readonly StateKey[];
  readonly effects: Routine<Effects>;
}

export interface CompiledIntervalRule {
  readonly kind: 'interval';
  readonly lowered: LoweredRule;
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
  readonly lowered: LoweredRule;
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
  readonly goals: readonly Goal[];
  /** Given a row, if the fact reads a table. */
  readonly guard: Routine<Query>;
  readonly consequent: CompiledConsequent;
  /** Gives the start, the end and, for a fact that repeats, the period. */
  readonly times: Routine<Computation>;
  readonly repeats: boolean;
  readonly usesMoment: boolean;
}

export function lowerRule(rule: Rule, layout: Layout, expansionLimit: number): LoweredRule {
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
  const source = layout.origins.push(originOf(rule)) - 1;
  const action = lowering.action(rule.consequent, scope);
  const period = timing.kind === 'sampled' ? timing.period && lowering.lazy(timing.period, outer.scope) : undefined;
  const times = timesOf(timing).map((expr) => lowering.lazy(expr, scope));
  const [{ goals }, { usesMoment }] = [antecedent, lowering];
  const clocked = { slots: outer.slots, goals: trigger.goals };
  const reads = statesIn([...trigger.goals, ...goals, ...(period ? [period] : [])]);
  return { origin: rule, source, trigger: clocked, slots, goals, reads, action, period, times, usesMoment };
}

export function compileRule(lowered: LoweredRule): CompiledRule {
  const { origin, trigger, slots, goals, period, usesMoment } = lowered;
  const { timing } = origin;
  const consequent = compileConsequent(origin, lowered.source, slots, lowered.action);
  const times = compileComputation(slots, lowered.times);
  if (timing.kind === 'interval') {
    const condition = new Condition(slots, goals);
    return { kind: 'interval', lowered, condition, consequent, timing, times, usesMoment };
  }
  return {
    kind: 'sampled',
    lowered,
    condition: new Condition(trigger.slots, trigger.goals),
    consequent,
    antecedent: compileQuery(trigger.slots, goals, slots),
    period: period && compileComputation(trigger.slots, [period]),
    times,
  };
}

export function compileFact(fact: Fact, layout: Layout, expansionLimit: number): CompiledFact {
  const lowering = new Lowering(layout, expansionLimit, fact.span);
  const draft = new Draft();
  const { scope, slots } = lowering.declare(fact.variables, new Map(), draft);
  lowering.require(fact.guard, true, scope, draft);
  const source = layout.origins.push(originOf(fact)) - 1;
  const consequent = compileConsequent(fact, source, slots, lowering.action(fact.consequent, scope));
  const times = [fact.from, fact.to, ...(fact.period ? [fact.period] : [])].map((expr) => lowering.lazy(expr, scope));
  return {
    goals: draft.goals,
    guard: compileQuery(slots.slice(0, fact.rows?.columns.length ?? 0), draft.goals, slots),
    consequent,
    times: compileComputation(slots, times),
    repeats: fact.period !== undefined,
    usesMoment: lowering.usesMoment,
  };
}

function compileConsequent(
  origin: Rule | Fact,
  source: number,
  slots: readonly Slot[],
  action: Action,
): CompiledConsequent {
  const written = effectsOf(action);
  const states = [...new Set(written.flatMap(({ targets }) => targets.map(({ state }) => state)))];
  return { origin, source, slots, action, written, states, effects: compileEffects(slots, action, source) };
}
