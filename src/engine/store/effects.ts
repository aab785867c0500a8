import type { Target } from '../catalogue.js';
import { EFFECT_HEAD, type Cells } from './cells.js';
import type { State } from './state.js';

/** An effect's header names the state, and says whether the effect clears a persistent atom. */
export function effectHeader({ state, clears }: Target): number {
  return state.id * 2 + (clears ? 1 : 0);
}

/** Calls `visit` with each effect's state, the position of its arguments, and whether it clears. */
export function eachEffect(
  states: readonly State[],
  effects: Cells,
  visit: (state: State, offset: number, clears: boolean) => void,
): void {
  for (let at = 0; at < effects.length;) {
    const state = states[effects.data[at] >> 1];
    visit(state, at + EFFECT_HEAD, (effects.data[at] & 1) === 1);
    at += EFFECT_HEAD + state.arity;
  }
}

/** Starts the effects, and leaves each one's row in place of its source, for `endStartedEffects`. */
export function startEffects(states: readonly State[], { data, length }: Cells, from: number = 0): void {
  for (let at = from; at < length;) {
    const header = data[at] | 0;
    const state = states[header >> 1];
    const source = data[at + 1] | 0;
    if (state.persistent) state.assign(data, at + EFFECT_HEAD, source, (header & 1) === 0);
    else data[at + 1] = state.support(data, at + EFFECT_HEAD, source);
    at += EFFECT_HEAD + state.arity;
  }
}

export function endEffects(states: readonly State[], { data, length }: Cells): void {
  for (let at = 0; at < length;) {
    const state = states[data[at] >> 1];
    if (!state.persistent) state.withdraw(state.relation.find(data, at + EFFECT_HEAD), data[at + 1] | 0);
    at += EFFECT_HEAD + state.arity;
  }
}

/** Ends the very records that were started, without looking their atoms up again. */
export function endStartedEffects(
  states: readonly State[],
  { data, length }: Cells,
  source: number,
  from: number = 0,
): void {
  for (let at = from; at < length;) {
    const state = states[data[at] >> 1];
    state.withdraw(data[at + 1] | 0, source);
    at += EFFECT_HEAD + state.arity;
  }
}

/**
 * Ends the started effects in `old` as those in `next` start. From one step to the next a rule mostly makes the same
 * atoms in the same order, and then their rows are simply passed on.
 */
export function replaceEffects(states: readonly State[], old: Cells, next: Cells, source: number): void {
  const { data } = next;
  const before = old.data;
  const shared = Math.min(old.length, next.length);
  let at = 0;
  while (at < shared && before[at] === data[at]) {
    const state = states[data[at] >> 1];
    const end = at + EFFECT_HEAD + state.arity;
    let cell = at + EFFECT_HEAD;
    while (cell < end && before[cell] === data[cell]) cell++;
    if (cell === end) data[at + 1] = before[at + 1];
    else {
      data[at + 1] = state.support(data, at + EFFECT_HEAD, source);
      state.withdraw(before[at + 1] | 0, source);
    }
    at = end;
  }
  startEffects(states, next, at);
  endStartedEffects(states, old, source, at);
}
