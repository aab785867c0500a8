import { isFiniteSort } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import type { StateKey } from '../catalogue.js';
import { compileQuery, type Query, type Routine } from '../query/compile.js';
import { all, equation, freeSlots, isConstant, statesIn, temporary } from '../query/goal.js';
import type { Action, Conjunction, Goal, Slot, Value } from '../query/goal.js';
import { connectedGoals } from '../query/plan.js';
import { firstColumns } from '../store/relation.js';
import type { Steadiness } from './binding.js';
import { keyOf, type Field } from './field.js';

export const ENDLESS = 'can have atoms without end, as far as its sorts and rules tell';

/** Finds the keys that one effect can have, given those that are known. */
export interface KeySource {
  readonly field: Field;
  /** The position of its rule or fact among the origins. */
  readonly source: number;
  readonly reads: readonly StateKey[];
  readonly query: Routine<Query>;
}

/** A rule or a fact. Its condition reads cells already, and its action is as it was lowered. */
export interface Producer {
  readonly source: number;
  readonly condition: () => Conjunction;
  readonly action: Action;
}

/** One for each effect on the field, or none at all if the keys of an effect have no bounds. */
export function keySourcesOf(
  field: Field,
  { source, condition, action }: Producer,
  steadiness: Steadiness,
): KeySource[] | undefined {
  const sources = effectsOn(field.state, action, all([])).map(({ args, under }) => {
    const wanted = keyOf(field, args);
    const outer = wanted.every(isConstant) ? all([]) : condition();
    const skeleton = steadiness.skeletonOf(
      [...outer.goals, ...under.goals],
      [...outer.locals, ...under.locals],
      () => false,
    );
    const isSteady = (arg: Value): boolean => steadiness.isSteady(arg, (slot) => skeleton.steady.includes(slot));
    const key = wanted.map(temporary);
    const giving = wanted.map((arg, i) =>
      isSteady(arg) ? equation(key[i], arg) : anyOf(key[i], field.sorts?.[i] ?? (arg as Slot).sort),
    );
    if (!giving.every((goal) => goal !== undefined)) return undefined;
    const goals = [...giving, ...connectedGoals(skeleton.goals, giving.flatMap(freeSlots))];
    return { field, source, reads: statesIn(goals), query: compileQuery([], goals, key) };
  });
  return sources.every((each) => each !== undefined) ? sources : undefined;
}

/** Every key that the sorts allow. */
export function sourceBySorts({ field, source }: KeySource): KeySource | undefined {
  const key = firstColumns(field.keys.arity - 1).map(temporary);
  const goals = key.flatMap((slot, i) => anyOf(slot, field.sorts?.[i]) ?? []);
  return goals.length === key.length ? { field, source, reads: [], query: compileQuery([], goals, key) } : undefined;
}

function anyOf(value: Slot, sort: Sort | undefined): Goal | undefined {
  return sort && isFiniteSort(sort) ? { kind: 'member', value, sort } : undefined;
}

function effectsOn(
  state: StateKey,
  action: Action,
  under: Conjunction,
): { args: readonly Value[]; under: Conjunction }[] {
  switch (action.kind) {
    case 'effect':
      return action.targets.some((target) => target.state === state) ? [{ args: action.args, under }] : [];
    case 'each':
      return effectsOn(
        state,
        action.action,
        all([...under.goals, ...action.goal.goals], [...under.locals, ...action.goal.locals]),
      );
    default:
      return branchesOf(action).flatMap((branch) => effectsOn(state, branch, under));
  }
}

function branchesOf(action: Action & { kind: 'sequence' | 'if' | 'choice' }): readonly Action[] {
  if (action.kind === 'if') return [action.then, action.otherwise];
  return action.kind === 'sequence' ? action.actions : action.options.map((option) => option.action);
}
