import { fail } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import type { Support } from '../query/support.js';
import type { Stage } from '../stages.js';
import { Rows } from '../store/cells.js';
import { HELD, type State } from '../store/state.js';
import { DemandSolver } from './demand.js';
import type { IntervalRule } from './interval-rule.js';

/** Past this share of bindings in doubt, deriving all of them afresh is the cheaper way. */
const MOST_DOUBTED = 0.25;
const SMALL = 64;

/**
 * Instantaneous rules that depend on each other. When their inputs change, all that may have rested on the change is
 * taken back, and then derived again as far as it can be. Through a negation or an aggregate, that is everything.
 */
export class Recursion implements Stage {
  rank = 0;
  private readonly inputs: readonly State[];
  private readonly solver: DemandSolver | undefined;
  private started = false;

  constructor(
    private readonly support: Support,
    readonly rules: readonly IntervalRule[],
    readonly states: readonly State[],
  ) {
    const own = new Set(states.map(({ key }) => key));
    for (const state of states) state.recursive = true;
    this.inputs = [...new Set(rules.flatMap((rule) => rule.watch.inputs))].filter((state) => !own.has(state.key));
    const occurrences = rules
      .flatMap((rule) => rule.watch.condition.occurrences)
      .filter(({ lookup }) => own.has(lookup.state));
    // An effect on a persistent state can take an atom away, so that its readers must wait as they do for a negation.
    const replaced = rules
      .flatMap((rule) => rule.consequence.compiled.written.flatMap(({ targets }) => targets))
      .flatMap(({ state, clears }) => (state.persistent && (clears || state.valued) ? [state] : []));
    const negative = occurrences
      .filter(({ polarity, lookup }) => polarity !== 1 || replaced.includes(lookup.state))
      .map(({ lookup }) => lookup);
    this.solver = negative.length > 0 ? new DemandSolver(support, rules, own, new Set(negative)) : undefined;
  }

  run(): void {
    const { rules, states } = this;
    const disturbed = this.inputs.some((state) => state.changes > 0) || states.some((state) => state.isTouched);
    if (this.started && !disturbed) return;
    for (const { watch } of rules) watch.startRound();
    const doubted = this.started && !this.solver ? this.retractDoubted() : undefined;
    this.started = true;
    if (doubted) this.repair(doubted);
    else this.deriveAfresh();
    for (const state of states) state.run();
  }

  private deriveAfresh(): void {
    const { rules } = this;
    for (const rule of rules) rule.watch.eachRow((row) => rule.retract(row));
    if (this.solver) this.solver.solve();
    else this.leastFixedPoint(() => rules.forEach(({ watch }) => watch.addAll()));
    for (const { watch } of rules) watch.dropUnfound();
  }

  /** Gives, for each rule, the bindings that may no longer hold; or nothing if they are too many to be worth it. */
  private retractDoubted(): Set<number>[] | undefined {
    const { rules, states } = this;
    const size = rules.reduce((sum, { watch }) => sum + watch.bindings.size, 0);
    if (rules.some(({ watch }) => watch.isWide(size))) return undefined;
    const doubted = rules.map(() => new Set<number>());
    let count = 0;
    const doubt = (state: State, changed: number): void =>
      rules.forEach((rule, i) => {
        const visit = (row: number): void => {
          if (doubted[i].has(row)) return;
          doubted[i].add(row);
          rule.retract(row);
          count++;
        };
        rule.watch.condition.occurrences.forEach(({ lookup, polarity }, occurrence) => {
          const onlyAdds = polarity === (state.relation.count[changed] > 0 ? 1 : -1) && !states.includes(state);
          if (lookup.state === state.key && !onlyAdds) rule.watch.eachAffected(occurrence, changed, visit);
        });
      });
    for (const state of this.inputs) for (let i = 0; i < state.changed.length; i++) doubt(state, state.changed.data[i]);
    // An atom that loses any support is touched, and may be left supporting only itself.
    const seen = states.map(() => 0);
    for (let i; (i = states.findIndex(({ touched }, each) => seen[each] < touched.length)) >= 0;) {
      if (count > MOST_DOUBTED * size + SMALL) return undefined;
      doubt(states[i], states[i].touched.data[seen[i]++]);
    }
    return doubted;
  }

  private repair(doubted: readonly Set<number>[]): void {
    const { rules, states } = this;
    // Facts and delayed rules give atoms of these states too.
    const given = new Map(states.map((state) => [state, newRowsOf(state)]));
    this.leastFixedPoint(() =>
      rules.forEach(({ watch }, i) => {
        for (const row of doubted[i]) watch.retest(row);
        watch.read.forEach((state, occurrence) => watch.extend(occurrence, given.get(state) ?? state.changed));
      }),
    );
    rules.forEach(({ watch }, i) => doubted[i].forEach((row) => watch.dropIfUnfound(row)));
  }

  /** After the first, each round follows only the atoms that the round before added. */
  private leastFixedPoint(firstRound: () => void): void {
    const { runtime } = this.support;
    const collect = (): Map<State, Rows> => new Map(this.states.map((state) => [state, (state.fresh = new Rows())]));
    let added = collect();
    firstRound();
    for (let round = 1; ; round++) {
      const growing = this.states.find((state) => added.get(state)?.length);
      if (!growing) break;
      if (round > runtime.limits.rounds) {
        const { origin } = this.rules.find((rule) => rule.consequence.states.includes(growing))!.consequence.context;
        const still = `still adds atoms of ${growing.name} after ${runtime.limits.rounds} rounds at time ${runtime.time}`;
        fail('limit-rounds', `${origin.label} is instantaneous and ${still}`, {
          span: origin.span,
          suggestion: `Give it a delay, or a condition that stops it. ${raiseLimit('rounds')}`,
        });
      }
      const latest = added;
      added = collect();
      for (const { watch } of this.rules) {
        watch.read.forEach((state, i) => latest.has(state) && watch.extend(i, latest.get(state) as Rows));
      }
    }
    for (const state of this.states) state.fresh = undefined;
  }
}

function newRowsOf({ touched, flags, relation }: State): Rows {
  const rows = new Rows();
  for (const row of touched.data.subarray(0, touched.length))
    if (relation.count[row] > 0 && !(flags[row] & HELD)) rows.push(row);
  return rows;
}
