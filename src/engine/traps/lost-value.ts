import { warning } from '../../core/diagnostic.js';
import { formatPattern, WILDCARD } from '../../core/pattern.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import { isPattern } from '../query/goal.js';
import { components } from '../stages.js';
import { eachEffect } from '../store/effects.js';
import { firstColumns } from '../store/relation.js';
import type { State } from '../store/state.js';
import type { Consequence } from '../rules/consequence.js';
import { isRounded } from './rounded-times.js';

/** Enough to catch the trap when it first springs, without slowing a model whose bindings are often cut short. */
const MOST_CHECKS = 2000;

const CARRIED = new WeakMap<Program, ReadonlyMap<number, readonly StateKey[]>>();

/** For each rule, by its source: the states that it computes from their own past, directly or through other values. */
export function carriedIn(program: Program): ReadonlyMap<number, readonly StateKey[]> {
  if (CARRIED.has(program)) return CARRIED.get(program)!;
  const sources = new Map<StateKey, StateKey[]>();
  const isValue = ({ valued, persistent }: StateKey): boolean => valued && !persistent;
  for (const { lowered, consequent } of program.rules) {
    for (const state of consequent.states.filter(isValue))
      sources.set(state, [...(sources.get(state) ?? []), ...lowered.reads.filter(isValue)]);
  }
  const loops = components([...sources.keys()], (state) => sources.get(state) ?? []);
  const loopOf = new Map(loops.flatMap((loop) => loop.map((state) => [state, loop])));
  const carried = program.rules.map(({ lowered: { source, reads }, consequent: { states } }): [number, StateKey[]] => [
    source,
    states.filter((state) => (loopOf.get(state) ?? [state]).some((other) => reads.includes(other))),
  ]);
  return CARRIED.set(program, new Map(carried)).get(program)!;
}

/** Warns when a rule that carries a value from step to step is cut short, and nothing else supplies that value. */
export class LostValueAlarm {
  private checks = 0;

  private constructor(
    private readonly consequence: Consequence,
    /** For each state that is carried, the columns that say whose value it is. */
    private readonly keys: ReadonlyMap<State, readonly number[]>,
  ) {}

  static for(consequence: Consequence, carried: readonly StateKey[]): LostValueAlarm | undefined {
    const { runtime } = consequence.context.support;
    if (carried.length === 0) return undefined;
    const keys = new Map<State, number[]>();
    for (const { targets, args } of consequence.compiled.written) {
      for (const target of targets) {
        const state = runtime.states[target.state.id];
        const columns = firstColumns(args.length).filter((i) =>
          state.valued ? i < args.length - 1 : isPattern(args[i]),
        );
        if (!state.persistent && columns.length < args.length && carried.includes(target.state))
          keys.set(state, columns);
      }
    }
    return keys.size > 0 ? new LostValueAlarm(consequence, keys) : undefined;
  }

  /** The binding at `offset` stops holding now. Its effect would have started at `due`. */
  cutShort(cells: Float64Array, offset: number, since: number, due: number): void {
    if (this.checks++ >= MOST_CHECKS) return;
    const { runtime } = this.consequence.context.support;
    const effects = this.consequence.preview(cells, offset, since);
    const changedAt = runtime.time;
    eachEffect(runtime.states, effects, (state, at) => {
      const columns = this.keys.get(state);
      if (!columns) return;
      runtime.schedule(due, () =>
        runtime.afterInstant.push(() => this.check(state, columns, effects.data, at, changedAt)),
      );
    });
  }

  private check(
    state: State,
    columns: readonly number[],
    cells: Float64Array,
    offset: number,
    changedAt: number,
  ): void {
    const { support, origin } = this.consequence.context;
    const { relation } = state;
    const index = relation.index(columns);
    let vanished = false;
    for (let row = index.heads[index.chain(cells, offset)]; row >= 0; row = index.next[row]) {
      if (!relation.agrees(row, index.columns, cells, offset)) continue;
      if (relation.count[row] > 0) return;
      vanished = true;
    }
    if (!vanished || this.checks === Infinity) return;
    this.checks = Infinity;
    const { runtime } = support;
    const args = runtime.decode(cells, offset, state.arity).map((arg, i) => (columns.includes(i) ? arg : WILDCARD));
    const atom = formatPattern({ name: state.name, args });
    const { step = 1, start } = runtime.model;
    const steps = (changedAt - start) / step;
    const isDrift = isRounded(step, runtime.resolution) && Math.abs(steps - Math.round(steps)) < 1e-6;
    const where = isDrift ? 'which the rounded step has drifted away from' : 'in mid-step';
    const cause = `what ${origin.label} reads changed at ${changedAt}, ${where}, so no binding held for a whole step`;
    const remedy = isDrift ? 'Write a step that needs no rounding' : 'Change inputs only at whole steps';
    runtime.options.onWarning?.(
      warning('lost-value', `${atom} has no value from time ${runtime.time}: ${cause}`, {
        span: origin.span,
        suggestion: `${remedy}, or use a persistent state and a sampled rule.`,
      }),
    );
  }
}
