import { isFiniteSort, membersOf } from '../../model/evaluate.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';
import { contains, freeSlots, type Slot } from '../query/goal.js';
import { connectedGoals } from '../query/plan.js';
import { updatersIn } from '../traps/lost-update.js';
import type { Setbacks } from './departure.js';
import { neededRules } from './needed.js';
import { byState, firesAfresh, groupsIn, readsAny, readsOf, spread, spreader, writesOf } from './rule-graph.js';
import { partsOf } from './staging.js';
import type { Pace, Survey } from './survey.js';

/** A definition over at least this many pairs is not stored, but written out where it is read. */
const MANY_PAIRS = 10_000;
/** With more rules than this beside each that is in step, handing values over costs more than lockstep saves. */
const MOST_OTHERS = 8;
/** A few rules are quickly planned, whatever comes of it. */
const MANY_RULES = 100;

/** Which rules run in lockstep. */
export interface Partition {
  /** All that run, here or in the event engine. */
  readonly rules: readonly CompiledRule[];
  readonly steppers: readonly CompiledRule[];
  readonly definers: readonly CompiledRule[];
  readonly inlined: readonly CompiledRule[];
  /** The states that can change in the course of a run. All others are steady. */
  readonly changing: ReadonlySet<StateKey>;
  /** The states that the steppers and what follows from them write. */
  readonly owned: ReadonlySet<StateKey>;
  /** The states that the event engine derives from those within an instant. */
  readonly downstream: ReadonlySet<StateKey>;
  /** Why some rules that might have run in lockstep do not. */
  readonly reasons: ReadonlyMap<CompiledRule, string>;
}

/** Takes the rules that feed themselves from step to step, and all that follows from them in step. */
export function partitionOf(program: Program, survey: Survey, setbacks: Setbacks): Partition {
  const { paces, given, recorded } = survey;
  const rules = neededRules(program, survey);
  const paceOf = new Map(program.rules.map((rule, i) => [rule, paces[i]]));
  const steps = (rule: CompiledRule): boolean => typeof paceOf.get(rule) === 'number';
  const reasons = new Map<CompiledRule, string>();
  for (const rule of rules) {
    const reason = obstacleTo(rule, paceOf.get(rule)!, program, setbacks);
    if (reason) reasons.set(rule, reason);
  }
  const timed = rules.filter((rule) => firesAfresh(rule) || !String(paceOf.get(rule)).endsWith('definition'));
  const passing = [...given].flatMap(([state, lasts]) => (lasts ? [] : [state]));
  const changing = spread([...passing, ...timed.flatMap(writesOf)], rules);
  for (;;) {
    const able = rules.filter((rule) => !reasons.has(rule));
    const looping = groupsIn(able).flatMap((group) => (group.isLoop ? group.rules.filter(steps) : []));
    const fed = spread(looping.flatMap(writesOf), able);
    // What is drawn afresh at each step would keep the event engine as busy as a loop does.
    const [derivedFrom, besideFed] = [
      spreader(able),
      new Set(able.filter((rule) => readsAny(rule, fed)).flatMap(readsOf)),
    ];
    const driving = able.filter(
      (rule) =>
        steps(rule) &&
        firesAfresh(rule) &&
        rule.lowered.usesMoment &&
        [...derivedFrom(writesOf(rule))].some((state) => besideFed.has(state)),
    );
    const owned = spread([...fed, ...driving.flatMap(writesOf)], able);
    const taken = able.filter((rule) => readsAny(rule, owned) || driving.includes(rule));
    const isTaken = new Set(taken);
    const others = rules.filter((rule) => !isTaken.has(rule));
    const instant = others.filter((rule) => !steps(rule) && paceOf.get(rule) !== 'other');
    const downstream = spread(instant.filter((rule) => readsAny(rule, owned)).flatMap(writesOf), instant);
    const [steppers, defining] = [taken.filter(steps), taken.filter((rule) => !steps(rule))];

    const { size } = reasons;
    const defined = new Set(defining.flatMap(writesOf));
    const carried = new Set(others.flatMap((rule) => writesOf(rule).filter((state) => carries(rule, state, program))));
    for (const rule of taken) {
      const shared = writesOf(rule).find(
        (state) => downstream.has(state) || carried.has(state) || (steps(rule) && defined.has(state)),
      );
      const late = !steps(rule) && readsOf(rule).find((state) => downstream.has(state));
      if (shared) reasons.set(rule, `a rule of other timing also changes ${shared.name}`);
      else if (late) reasons.set(rule, `it reads ${late.name}, which is not defined in step`);
    }
    if (others.length > Math.max(MANY_RULES, taken.length * MOST_OTHERS))
      for (const rule of taken) reasons.set(rule, 'most rules of the model are not in step');
    if (reasons.size > size) continue;

    const recursive = groupsIn(defining).flatMap((group) => (group.isLoop ? group.rules : []));
    const [writersOf, readersOf] = [byState(rules, writesOf), byState(rules, readsOf)];
    const servesOnlyLockstep = (state: StateKey): boolean =>
      !changing.has(state) &&
      !recorded.has(state) &&
      readersOf(state).length > 0 &&
      readersOf(state).every((reader) => isTaken.has(reader));
    const steady = others.filter(
      (rule) => !reasons.has(rule) && !steps(rule) && writesOf(rule).every(servesOnlyLockstep),
    );
    const inlined = [...defining, ...steady].filter((rule) => {
      const [state] = writesOf(rule);
      const isSole = !given.has(state) && writersOf(state).length === 1;
      return isSole && !recursive.includes(rule) && isOverManyPairs(rule);
    });
    return {
      rules,
      steppers,
      definers: defining.filter((rule) => !inlined.includes(rule)),
      inlined,
      changing,
      owned,
      downstream,
      reasons,
    };
  }
}

function obstacleTo(rule: CompiledRule, pace: Pace, program: Program, setbacks: Setbacks): string | undefined {
  const { lowered, consequent } = rule;
  if (typeof pace !== 'number' && pace !== 'definition') return 'its timing is not one step of the model';
  const known =
    setbacks.rules.get(lowered) ??
    writesOf(rule)
      .map((state) => setbacks.states.get(state))
      .find(Boolean);
  if (known) return known;
  for (const { state, clears } of consequent.written.flatMap(({ targets }) => targets)) {
    if (!state.truth || program.layout.states.known(state.name, state.arity).length > 1)
      return `${state.name} is open, and is made or read as false`;
    if (clears && state.valued) return `it takes a value of ${state.name} away`;
    if (pace === 'definition' && state.persistent) return `it defines ${state.name}, which is persistent`;
    if (pace !== 1 && updatersIn(program).has(state))
      return `it changes ${state.name} more than a step after reading it`;
  }
  if (pace === 'definition' && (lowered.usesMoment || firesAfresh(rule)))
    return 'it is a definition that draws or reads now';
  const readsNow = partsOf(lowered.action).some((part) => contains(part, ({ kind }) => kind === 'now'));
  return readsNow && !firesAfresh(rule) ? 'it reads now, and is not for each step' : undefined;
}

/** Whether a rule computes a state from its own past. The warnings of lost values and updates watch such a state. */
function carries(rule: CompiledRule, state: StateKey, program: Program): boolean {
  if (state.persistent) return updatersIn(program).get(state)?.has(rule.consequent.source) ?? false;
  return (state.valued || !state.declared) && readsOf(rule).includes(state);
}

/** Whether it relates things that no atom links, as `sees(A, B)` does. */
function isOverManyPairs({ lowered: { action, goals, slots } }: CompiledRule): boolean {
  if (action.kind !== 'effect' || action.targets.length !== 1) return false;
  const keys = slots.filter((slot) =>
    action.args.slice(0, action.targets[0].state.valued ? -1 : undefined).includes(slot),
  );
  const lookups = goals.filter(({ kind }) => kind === 'lookup');
  const linked = [keys[0], ...connectedGoals(lookups, keys.slice(0, 1)).flatMap(freeSlots)];
  const apart = keys.filter((slot) => !linked.includes(slot));
  const isRead = (slot: Slot): boolean => lookups.some((lookup) => freeSlots(lookup).includes(slot));
  return apart.some(isRead) && isRead(keys[0]) && sizeOf(keys[0]) * sizeOf(apart.find(isRead)!) >= MANY_PAIRS;
}

function sizeOf({ sort }: Slot): number {
  try {
    return isFiniteSort(sort) ? membersOf(sort, undefined, MANY_PAIRS).length : Infinity;
  } catch {
    return Infinity;
  }
}
