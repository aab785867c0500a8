import type { StateKey } from '../catalogue.js';
import { contains, equation, freeSlots, temporary, type Goal, type Slot, type Value } from './goal.js';
import { occurrencesIn, routeFrom } from './occurrences.js';

type Aggregate = Value & { kind: 'aggregate' };

/** How the changes at one lookup lead to the agents whose part in an aggregate may have changed. */
export interface TallyRoute {
  readonly state: StateKey;
  readonly args: readonly Value[];
  /** Absent where they may concern every agent. */
  readonly goals: readonly Goal[] | undefined;
  /** For a conjunct: the others. While only its atoms change, these give just the members that come or go with each. */
  readonly others: readonly Goal[] | undefined;
  readonly polarity: number;
}

/** What it takes to keep an aggregate up to date by the changes of what it reads. */
export interface TallyPlan {
  readonly aggregate: Aggregate;
  /** The outer variables. The aggregate has a value for each binding of these. */
  readonly group: readonly Slot[];
  /** The variable by which the members are divided, to be counted again a part at a time. */
  readonly agent: Slot;
  /** They bind the group, the aggregate's own variables and the item. */
  readonly goals: readonly Goal[];
  readonly item: Slot;
  readonly routes: readonly TallyRoute[];
}

const PLANS = new WeakMap<Aggregate, TallyPlan | undefined>();
const TALLIED = new Set(['count', 'sum', 'avg', 'min', 'max']);
const UNTRACKED = new Set(['aggregate', 'draw', 'now', 'period', 'rows', 'element']);

export function tallyPlanOf(aggregate: Aggregate): TallyPlan | undefined {
  if (!PLANS.has(aggregate)) PLANS.set(aggregate, planFor(aggregate));
  return PLANS.get(aggregate);
}

function planFor(aggregate: Aggregate): TallyPlan | undefined {
  const { operator, over, goal, value } = aggregate;
  const item = temporary();
  const goals = [...goal.goals, equation(item, operator === 'count' ? { kind: 'code', code: 1 } : value)];
  if (!TALLIED.has(operator) || goals.some((each) => contains(each, ({ kind }) => UNTRACKED.has(kind))))
    return undefined;
  const occurrences = occurrencesIn(goals, over);
  if (occurrences.length === 0 || over.length === 0) return undefined;
  const plans = over.map((agent) => {
    const routes = occurrences.map((occurrence) => {
      const route = routeFrom(occurrence, [agent]);
      const { lookup, polarity } = occurrence;
      const others = goals.filter((each) => (each.kind === 'none' ? each.goal : each) !== lookup);
      const leading = route.reached.has(agent) ? route.goals : undefined;
      return { ...lookup, polarity, goals: leading, others: others.length < goals.length ? others : undefined };
    });
    return { aggregate, group: freeSlots(aggregate), agent, goals, item, routes };
  });
  const costOf = ({ routes }: TallyPlan): number => routes.reduce((sum, each) => sum + (each.goals?.length ?? 100), 0);
  return plans.reduce((best, plan) => (costOf(plan) < costOf(best) ? plan : best));
}
