import { fail } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import type { Support } from '../query/support.js';
import type { Stage } from '../stages.js';
import { Rows } from '../store/cells.js';
import type { State } from '../store/state.js';
import { DemandSolver } from './demand.js';
import type { IntervalRule } from './interval-rule.js';

/** Instantaneous rules that depend on each other. Whenever their inputs change, their atoms are derived afresh. */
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
    this.started = true;
    for (const rule of rules) rule.retract();
    if (this.solver) this.solver.solve();
    else this.leastFixedPoint();
    for (const rule of rules) rule.watch.dropUnfound();
    for (const state of states) state.run();
  }

  /** Each round follows only the atoms that the round before added. */
  private leastFixedPoint(): void {
    const { runtime } = this.support;
    const collect = (): Map<State, Rows> => new Map(this.states.map((state) => [state, (state.fresh = new Rows())]));
    let added = collect();
    for (const rule of this.rules) rule.watch.addAll();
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
        watch.read.forEach((state, i) => latest.has(state) && watch.follow(i, latest.get(state) as Rows, false));
      }
    }
    for (const state of this.states) state.fresh = undefined;
  }
}
