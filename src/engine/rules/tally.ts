import { LeadstoError } from '../../core/diagnostic.js';
import { compileQuery, type Query, type Routine } from '../query/compile.js';
import type { Keeper, RunContext } from '../query/context.js';
import { mapOperands, type Part } from '../query/goal.js';
import type { TallyPlan } from '../query/tally-plan.js';
import type { Runtime } from '../runtime.js';
import { Cells } from '../store/cells.js';
import { putInOrder } from '../store/order.js';
import { OrderedSum } from '../store/ordered-sum.js';
import type { State } from '../store/state.js';
import { Totals } from '../store/totals.js';

interface Queries<Each> {
  readonly all: Each;
  /** Given an agent, its members now, and when this instant began. */
  readonly present: Each;
  readonly former: Each;
  /** For each route, from a changed atom to agents. */
  readonly agents: readonly (Each | undefined)[];
  /** For each route, from a changed atom to members. */
  readonly members: readonly (Each | undefined)[];
}

const ROUTINES = new WeakMap<TallyPlan, Queries<Routine<Query>>>();

/** Costs are in members of a plain fold. This is that of following one change. */
const CHANGE_COST = 12;
const LEAST_PATIENCE = 2000;

/**
 * Keeps an aggregate up to date by its changes, for as long as that is quicker than folding it afresh and gives the
 * same bits. For each agent that a change concerns, its former members are taken out and its present ones put in.
 */
export class Tally implements Keeper {
  readonly key: Float64Array;
  value = 0;
  hasGivenUp = false;
  /** Some sum has been rounded, so that the members are kept in order from then on. */
  isRounded = false;
  /** Set by a gate. */
  sideOf: ((value: number) => number) | undefined = undefined;
  private totals: Totals | undefined = undefined;
  private queries: Queries<Query> | undefined = undefined;
  private readonly runtime: Runtime;
  private readonly inputs: readonly State[];
  private readonly width: number = 0;
  private readonly agents = new Cells();
  private readonly members = new Cells();
  /** How often the inputs had changed when it last looked. */
  private changes = 0;
  /** While folding: the cost since the last review, in how many folds, and the cost at which the next is due. */
  private cost = 0;
  private folds = 0;
  private patience = LEAST_PATIENCE;
  /** While tallying: what one read saves, and the balance of savings and costs. */
  private saving = 0;
  private credit = 0;

  constructor(
    private readonly context: RunContext,
    readonly plan: TallyPlan,
  ) {
    this.runtime = context.support.runtime;
    this.inputs = this.runtime.statesOf(plan.routes.map(({ state }) => state));
    this.width = plan.group.length + plan.aggregate.over.length + 1;
    this.key = new Float64Array(plan.group.length);
  }

  read(): number {
    if (this.totals) this.update();
    const { totals } = this;
    if (!totals?.isSound || !(totals.isExact || this.isRounded)) return -1;
    this.credit = Math.min(this.credit + this.saving, this.patience);
    const count = totals.read(this.key);
    this.value = totals.value;
    return count;
  }

  /** Whether a total may have passed a threshold since this was last asked. */
  hasCrossed(): boolean {
    this.update();
    const { totals } = this;
    if (!totals) return true;
    const { hasCrossed } = totals;
    totals.hasCrossed = false;
    if (!hasCrossed) this.credit = Math.min(this.credit + this.saving, this.patience);
    return hasCrossed;
  }

  /** Takes in that an atom is about to start or stop holding, unless that would pass a threshold. */
  absorbs(state: State, row: number, sign: number): boolean {
    const { totals, inputs, credit } = this;
    const route = inputs.length === 1 ? 0 : inputs.indexOf(state);
    if (!totals || totals.hasCrossed || !(this.queries!.members[route] ?? this.queries!.agents[route])) return false;
    try {
      this.foresee(totals, route, row, sign, 1);
      if (totals.hasCrossed) this.foresee(totals, route, row, sign, -1);
    } catch (problem) {
      this.giveUp(problem);
      return false;
    }
    this.credit = credit;
    return !totals.hasCrossed;
  }

  folded(cost: number): void {
    this.folds++;
    if ((this.cost += cost) > this.patience || this.isEager) this.review();
  }

  /** Only a matter of speed: whether to tally from the first fold on, and whatever it costs. */
  get isEager(): boolean {
    return false;
  }

  /** Must be called in every instant, once the inputs have settled and while their former atoms are still there. */
  update(): void {
    const { totals, inputs } = this;
    const changes = this.countChanges();
    const fresh = changes - this.changes;
    if (fresh === 0 || !totals) return;
    this.changes = changes;
    let alone = 0;
    while (alone < inputs.length && inputs[alone].changed.length !== fresh) alone++;
    const query = alone < inputs.length ? this.queries!.members[alone] : undefined;
    try {
      if (query) this.followConjunct(totals, query, inputs[alone], this.plan.routes[alone].polarity);
      else this.follow(totals, this.queries!);
    } catch (problem) {
      this.giveUp(problem);
    }
  }

  private countChanges(): number {
    let changes = 0;
    for (let i = 0; i < this.inputs.length; i++) changes += this.inputs[i].changeCount;
    return changes;
  }

  private review(): void {
    const changes = this.countChanges();
    const pays = this.isEager || (changes - this.changes) * CHANGE_COST < this.cost;
    this.changes = changes;
    this.saving = this.cost / this.folds;
    this.cost = this.folds = 0;
    // Each try costs about one fold of every group, so tries grow rarer.
    this.credit = this.patience = this.hasGivenUp ? Infinity : 2 * this.patience;
    if (!pays || this.hasGivenUp) return;
    try {
      this.rebuild((this.queries ??= this.link()));
    } catch (problem) {
      this.giveUp(problem);
    }
  }

  private link(): Queries<Query> {
    const { plan, context } = this;
    const { aggregate, group, agent, goals, item, routes } = plan;
    const wanted = [...group, ...aggregate.over, item];
    if (!ROUTINES.has(plan)) {
      ROUTINES.set(plan, {
        all: compileQuery([], goals, wanted),
        present: compileQuery([agent], goals, wanted),
        former: compileQuery([agent], goals.map(formerly), wanted),
        agents: routes.map((route) => route.goals && compileQuery(route.args, route.goals, [agent])),
        members: routes.map((route) => route.others && compileQuery(route.args, route.others, wanted)),
      });
    }
    const { all, present, former, agents, members } = ROUTINES.get(plan)!;
    return {
      all: all(context),
      present: present(context),
      former: former(context),
      agents: agents.map((routine) => routine?.(context)),
      members: members.map((routine) => routine?.(context)),
    };
  }

  private rebuild({ all }: Queries<Query>): void {
    const { operator, over } = this.plan.aggregate;
    const newSum = this.isRounded ? () => new OrderedSum(this.runtime.terms, over.length) : undefined;
    const totals = (this.totals = new Totals(operator, this.key.length, this.sideOf, newSum));
    if (!this.runtime.tallies.includes(this)) this.runtime.tallies.push(this);
    this.count(totals, all, this.key, 0, 1);
    this.checkOn(totals);
  }

  private followConjunct(totals: Totals, query: Query, { changed, relation }: State, polarity: number): void {
    for (let i = 0; i < changed.length; i++) {
      const row = changed.data[i];
      this.count(totals, query, relation.data, row * relation.width, relation.count[row] > 0 ? polarity : -polarity);
    }
    this.credit -= changed.length;
    this.checkOn(totals);
  }

  /** Counts the change that an atom has yet to make, or with a `direction` of -1 takes that back. */
  private foresee(totals: Totals, route: number, row: number, sign: number, direction: number): void {
    const { agents, queries } = this;
    const state = this.inputs[route];
    const { data, width, count } = state.relation;
    const members = queries!.members[route];
    if (members)
      return this.count(totals, members, data, row * width, direction * sign * this.plan.routes[route].polarity);
    agents.length = 0;
    queries!.agents[route]!(data, row * width, agents);
    if (agents.length > 1) putInOrder(this.runtime.terms, agents, 0, 1, 0);
    for (let at = 0; at < agents.length; at++) this.count(totals, queries!.present, agents.data, at, -direction);
    count[row] += sign;
    state.version++;
    try {
      for (let at = 0; at < agents.length; at++) this.count(totals, queries!.present, agents.data, at, direction);
    } finally {
      count[row] -= sign;
      state.version++;
    }
  }

  private follow(totals: Totals, queries: Queries<Query>): void {
    const { agents, inputs } = this;
    agents.length = 0;
    for (let i = 0; i < inputs.length; i++) {
      const { changed, relation } = inputs[i];
      if (changed.length === 0) continue;
      const query = queries.agents[i];
      if (!query) return this.rebuild(queries);
      for (let at = 0; at < changed.length; at++) query(relation.data, changed.data[at] * relation.width, agents);
    }
    if (agents.length > 1) putInOrder(this.runtime.terms, agents, 0, 1, 0);
    for (let at = 0; at < agents.length; at++) {
      this.count(totals, queries.former, agents.data, at, -1);
      this.count(totals, queries.present, agents.data, at, 1);
    }
    this.credit -= CHANGE_COST * agents.length;
    this.checkOn(totals);
  }

  private count(totals: Totals, query: Query, cells: Float64Array, offset: number, sign: number): void {
    const { members } = this;
    members.length = 0;
    query(cells, offset, members);
    if (members.length === 0) return;
    const { width } = this;
    if (members.length > width) putInOrder(this.runtime.terms, members, 0, width, 1);
    const { data, length } = members;
    for (let at = 0; at < length; at += width) totals.change(data, at, data[at + width - 1], sign);
    this.credit -= length;
  }

  private checkOn({ isExact, isSound }: Totals): void {
    if (!isSound) this.hasGivenUp = true;
    else if (!isExact && !this.isRounded) {
      this.isRounded = true;
      return this.rebuild(this.queries!);
    }
    if (this.hasGivenUp || (this.credit < 0 && !this.isEager)) this.totals = undefined;
  }

  /** What went wrong may lie in a group that no rule asks for. If one does, the plain fold will say so. */
  private giveUp(problem: unknown): void {
    if (!(problem instanceof LeadstoError)) throw problem;
    this.hasGivenUp = true;
    this.totals = undefined;
  }
}

/** The same goal or value, on the state as it was when this instant began. */
function formerly<Each extends Part>(part: Each): Each {
  return part.kind === 'lookup' ? { ...part, formerly: true } : mapOperands(part, formerly);
}
