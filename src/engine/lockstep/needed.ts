import { timesOf } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';
import { freeSlots } from '../query/goal.js';
import { isRisky } from '../query/plan.js';
import { boundBy } from './binding.js';
import { conjunctionOf } from './field.js';
import { byState, groupsIn, readsOf, writesOf } from './rule-graph.js';
import type { Survey } from './survey.js';
import { unmatchedRules } from './unmatched.js';

/**
 * The rules that make a difference to a run. A library brings along rules that a model gives nothing to fire on, and
 * definitions that only those read. With `only`, nothing may hear of a rule of other timing either. A rule that could
 * stop the run, as a division can, is always kept.
 */
export function neededRules(program: Program, { paces, given, supplied, recorded }: Survey): CompiledRule[] {
  const { rules, layout } = program;
  const defining = rules.filter((_, i) => paces[i] === 'definition');
  const recursive = groupsIn(defining).flatMap((group) => (group.isLoop ? group.rules : []));
  const delayed = new Set(rules.filter((rule, i) => paces[i] === 'other' && isPlainlyTimed(rule)));
  const needed = new Set(rules);
  for (const rule of unmatchedRules(program, supplied)) needed.delete(rule);
  const [writersOf, readersOf] = [byState(rules, writesOf), byState(rules, readsOf)];
  const isNeeded = (rule: CompiledRule): boolean => needed.has(rule);
  const isEmpty = (state: StateKey): boolean => !state.hidden && !given.has(state) && !writersOf(state).some(isNeeded);
  // A clock of other timing runs even if its antecedent never holds, since its period may be at fault.
  const clocked = new Set(rules.filter(({ kind }, i) => kind === 'sampled' && paces[i] === 'other'));
  const neverFires = (rule: CompiledRule): boolean =>
    [...rule.lowered.trigger.goals, ...(clocked.has(rule) ? [] : rule.lowered.goals)].some(
      (goal) => goal.kind === 'lookup' && isEmpty(goal.state),
    );

  const isSafe = (rule: CompiledRule): boolean => {
    const { slots, goals, action } = rule.lowered;
    if (action.kind !== 'effect' || recursive.includes(rule) || [...goals, ...action.args].some(isRisky)) return false;
    const [state, ...others] = writesOf(rule);
    if (others.length > 0 || !state.truth || layout.states.known(state.name, state.arity).length > 1) return false;
    if (!state.valued) return !state.persistent;
    const key = action.args
      .slice(0, -1)
      .filter(({ kind }) => kind === 'slot')
      .flatMap(freeSlots);
    const rest = conjunctionOf(slots, goals).locals.filter((slot) => !key.includes(slot));
    const isSole = !given.has(state) && writersOf(state).filter(isNeeded).length === 1;
    return isSole && !rule.lowered.usesMoment && boundBy(goals, rest, 'single').size === rest.length;
  };
  const isUnused = (rule: CompiledRule): boolean =>
    writesOf(rule).every((state) => !recorded.has(state) && !readersOf(state).some(isNeeded)) &&
    (defining.includes(rule) || delayed.has(rule));

  for (let size = Infinity; needed.size < size;) {
    size = needed.size;
    for (const rule of needed)
      if (neverFires(rule) || (writesOf(rule).length > 0 && isUnused(rule) && isSafe(rule))) needed.delete(rule);
  }
  return [...needed];
}

/** Its times are sound constants, and it gives no values, which could clash where its effects overlap. */
function isPlainlyTimed(rule: CompiledRule): boolean {
  const { origin, usesMoment } = rule.lowered;
  if (origin.timing.kind !== 'interval' || usesMoment || writesOf(rule).some(({ valued }) => valued)) return false;
  const [e, f, g, h] = timesOf(origin.timing).map((time) => (time.kind === 'constant' ? Number(time.value) : NaN));
  return e >= 0 && f >= e && g >= 0 && h > 0;
}
