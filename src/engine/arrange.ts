import type { Fact } from '../model/model.js';
import type { Lockstep } from './lockstep/lockstep.js';
import type { Program } from './program.js';
import type { CompiledRule } from './query/compile-rule.js';
import type { Support } from './query/support.js';
import { Gate } from './rules/gate.js';
import { giveGroundFacts, prepareFact } from './rules/given.js';
import { giveInput } from './rules/inputs.js';
import { IntervalRule } from './rules/interval-rule.js';
import { Recursion } from './rules/recursion.js';
import { SampledRule } from './rules/sampled-rule.js';
import type { Runtime } from './runtime.js';
import { components, type Stage } from './stages.js';
import { State } from './store/state.js';
import { frozenFacts } from './traps/frozen-now.js';
import { LostUpdateAlarm, updatersIn } from './traps/lost-update.js';
import { carriedIn, LostValueAlarm } from './traps/lost-value.js';
import { looseColumns, OutOfSortAlarm } from './traps/out-of-sort.js';
import { roundedTimes } from './traps/rounded-times.js';

export type RunningRule = IntervalRule | SampledRule;

/** Gives a run its rules, orders them within an instant, and puts its facts and inputs on the agenda. */
export function setUpRun(
  program: Program,
  support: Support,
  lockstep: Lockstep | undefined,
  isStepped: boolean,
): RunningRule[] {
  const { runtime } = support;
  const compiled = lockstep?.eventRules ?? program.rules;
  const { stepCounter } = program.layout;
  if (compiled.some(({ condition }) => condition.inputs.includes(stepCounter!)))
    countSteps(runtime, runtime.states[stepCounter!.id]);
  const rules = compiled.map((rule) => runningRule(support, rule));
  const facts = program.facts.map((fact) => prepareFact(support, fact));
  giveGroundFacts(runtime, program);
  for (const input of runtime.options.inputs ?? []) giveInput(runtime, input);
  arrange(support, rules, runtime.options.onWarning ? setAlarms(program, support, rules, lockstep) : [], lockstep);
  if (!isStepped) rules.forEach((rule, i) => (rule.gate = Gate.for(compiled[i], rule.consequence, program)));
  runtime.schedule(runtime.start, () => {
    for (const give of facts) give();
    for (const rule of rules) runtime.stages.wake(rule);
    lockstep?.wake();
  });
  return rules;
}

export function runningRule(support: Support, rule: CompiledRule): RunningRule {
  return rule.kind === 'sampled' ? new SampledRule(support, rule) : new IntervalRule(support, rule);
}

/** Gives the alarms that run as stages. */
function setAlarms(program: Program, support: Support, rules: readonly RunningRule[], lockstep?: Lockstep): Stage[] {
  const { runtime } = support;
  const { model, resolution, options } = runtime;
  const timed = program.facts.filter(({ usesMoment }) => usesMoment).map(({ consequent }) => consequent.origin as Fact);
  for (const found of [...roundedTimes(model, resolution), ...frozenFacts(timed, model)]) options.onWarning?.(found);
  for (const rule of rules) {
    if (!(rule instanceof IntervalRule)) continue;
    const carried = carriedIn(program).get(rule.consequence.source) ?? [];
    const visible = carried.filter((state) => !lockstep?.plan.partition.owned.has(state));
    rule.lostValues = LostValueAlarm.for(rule.consequence, visible);
  }
  for (const [{ id }, updaters] of updatersIn(program)) {
    const alarm = new LostUpdateAlarm(runtime, runtime.states[id], updaters);
    for (const { consequence } of rules)
      if (consequence.states.includes(alarm.state)) consequence.lostUpdates.push(alarm);
  }
  return [...looseColumns(program, runtime.model)].map(([{ id }, columns]) => {
    const alarm = new OutOfSortAlarm(support, runtime.states[id], columns);
    alarm.state.readers.push(alarm);
    return alarm;
  });
}

function countSteps(runtime: Runtime, state: State): void {
  const step = runtime.resolution.toTicks(runtime.model.step ?? 1);
  const count = (): void => {
    state.assign(Float64Array.of(runtime.now), 0, 0, true);
    runtime.schedule(runtime.now + step, count);
  };
  runtime.schedule(runtime.start, count);
}

/** A state comes after the instantaneous rules that write it, and a rule after the states that it reads. */
export function arrange(
  support: Support,
  rules: readonly RunningRule[],
  last: readonly Stage[] = [],
  lockstep?: Lockstep,
): void {
  const { runtime } = support;
  const instant = rules.filter(
    (rule): rule is IntervalRule => rule instanceof IntervalRule && rule.timing.mayBeInstant,
  );
  const needs = new Map<Stage, Stage[]>(runtime.states.map((state) => [state, []]));
  for (const rule of instant) {
    needs.set(rule, [...rule.watch.inputs]);
    for (const state of rule.consequence.states) needs.get(state)?.push(rule);
  }
  if (lockstep) {
    const { feeds } = lockstep;
    needs.set(
      lockstep,
      runtime.states.filter((state) => !feeds.includes(state)),
    );
    needs.set(lockstep.afterwards, [lockstep, ...feeds]);
    for (const state of feeds) needs.get(state)?.push(lockstep);
  }
  const ordered = components([...needs.keys()], (stage) => needs.get(stage) ?? []).map((members) => {
    if (members.length === 1) return members[0];
    const states = members.filter((member) => member instanceof State);
    return new Recursion(
      support,
      instant.filter((rule) => members.includes(rule)),
      states,
    );
  });
  runtime.stages.arrange([...ordered, ...rules.filter((rule) => !needs.has(rule)), ...last]);
  for (const stage of ordered) {
    if (stage instanceof Recursion) for (const member of [...stage.rules, ...stage.states]) member.rank = stage.rank;
  }
  for (const rule of rules) for (const state of rule.watch.inputs) state.readers.push(rule);
}
