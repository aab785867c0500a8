import { WILDCARD, type Pattern } from '../core/pattern.js';
import { isFiniteSort, membersOf, type Bindings } from '../model/evaluate.js';
import type { Variable } from '../model/formula.js';
import { freeNames } from '../model/walk.js';
import { conjunctsOf, type Goal } from './goal.js';
import type { Ground } from './ground.js';
import type { Snapshot } from './snapshot.js';
import { fitSorts, hasBounds, isReady, nextBinder, search } from './solutions.js';

/** A conjunct that is not met, and the state that makes it so. */
export interface Obstacle {
  readonly goal: Goal;
  readonly grounds: readonly Ground[];
}

/** The binding that comes nearest to meeting a condition. With no obstacles, it does meet it. */
export interface NearestMiss {
  readonly bindings: Bindings;
  readonly obstacles: readonly Obstacle[];
  /** The obstacles, and the conjuncts that could not be tried because of them. */
  readonly unmet: number;
}

/** The nearest miss among this many is near enough. */
const MOST_TRIES = 2000;

export function nearestMiss(
  state: Snapshot,
  variables: readonly Variable[],
  condition: Goal,
  given: Bindings,
): NearestMiss {
  const conjuncts = conjunctsOf(condition);
  const met = search(state, variables, conjuncts, given).next();
  if (!met.done) return { bindings: met.value, obstacles: [], unmet: 0 };
  let best: NearestMiss | undefined;
  let tries = 0;
  const visit = (goals: readonly Goal[], bindings: Bindings, earlier: readonly Obstacle[]): void => {
    const waiting = goals.filter(({ formula }) => !isReady(formula, bindings));
    const obstacles = [...earlier];
    for (const goal of goals) {
      const grounds: Ground[] = [];
      if (!waiting.includes(goal) && !state.meets(goal, bindings, grounds)) obstacles.push({ goal, grounds });
    }
    const binder = nextBinder(state, waiting, bindings);
    const rest = waiting.filter((goal) => goal !== binder?.goal);
    const options = (binder?.options() ?? enumerated(variables, waiting, bindings)).filter((each) =>
      fitSorts(variables, each),
    );
    for (const option of options) if (tries++ < MOST_TRIES || !best) visit(rest, option, obstacles);
    if (options.length > 0) return;
    if (binder)
      return visit(rest, bindings, [
        ...obstacles,
        { goal: binder.goal, grounds: groundsOfAbsence(state, binder.goal, bindings) },
      ]);
    if (obstacles.length === 0) obstacles.push(...waiting.slice(0, 1).map((goal) => ({ goal, grounds: [] })));
    const unmet = obstacles.length + waiting.length;
    if (obstacles.length > 0 && (!best || unmet < best.unmet)) best = { bindings, obstacles, unmet };
  };
  visit(conjuncts, given, []);
  if (!best)
    return {
      bindings: given,
      obstacles: [{ goal: { ...condition, span: condition.formula.span }, grounds: [] }],
      unmet: Infinity,
    };
  const { bindings, unmet } = best;
  const obstacles = best.obstacles.map(({ goal, grounds }) => ({
    goal,
    grounds: [...grounds, ...groundsOfVariables(state, goal, conjuncts, bindings, given)],
  }));
  return { bindings, obstacles, unmet };
}

/** `X > 100` reads no state itself: it rests on the conjuncts that gave X its value. */
function groundsOfVariables(
  state: Snapshot,
  unmet: Goal,
  conjuncts: readonly Goal[],
  bindings: Bindings,
  given: Bindings,
): Ground[] {
  if (unmet.formula.kind !== 'compare' || !isReady(unmet.formula, bindings)) return [];
  const grounds: Ground[] = [];
  const names = new Set(freeNames(unmet.formula));
  for (const name of names) {
    if (given.has(name)) continue;
    for (const goal of conjuncts) {
      const { formula, truth } = goal;
      const binds = truth && (formula.kind === 'atom' || (formula.kind === 'compare' && formula.operator === '='));
      const own: Ground[] = [];
      if (!binds || !freeNames(formula).includes(name) || !isReady(formula, bindings)) continue;
      if (!state.meets(goal, bindings, own)) continue;
      grounds.push(...own);
      if (formula.kind === 'compare') for (const further of freeNames(formula)) names.add(further);
      break;
    }
  }
  return grounds;
}

function enumerated(variables: readonly Variable[], waiting: readonly Goal[], bindings: Bindings): Bindings[] {
  const open = variables.find(
    ({ name, sort }) =>
      !bindings.has(name) &&
      isFiniteSort(sort) &&
      hasBounds(sort, bindings) &&
      waiting.some(({ formula }) => freeNames(formula).includes(name)),
  );
  return open ? membersOf(open.sort, bindings).map((member) => new Map(bindings).set(open.name, member)) : [];
}

/** What is missing where a conjunct can give its variables no values. */
function groundsOfAbsence(state: Snapshot, { formula }: Goal, bindings: Bindings): Ground[] {
  const grounds: Ground[] = [];
  const absent = (atom: Pattern): Ground[] => (state.atoms(atom).length > 0 ? [] : [{ atom, truth: false }]);
  if (formula.kind === 'atom') return absent(state.patternOf(formula.atom, bindings));
  if (formula.kind !== 'compare') return [];
  for (const side of [formula.left, formula.right]) {
    if (isReady(side, bindings)) state.valueOf(side, bindings, grounds);
    else if (side.kind === 'value') grounds.push(...absent(state.patternOf(side.atom, bindings, [], [WILDCARD])));
  }
  return grounds;
}
