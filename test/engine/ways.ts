import { vi } from 'vitest';
import { DrawKey } from '../../src/core/random.js';
import { Watch } from '../../src/engine/rules/watch.js';

/** Has rules solve their whole condition in this share of cases, and otherwise follow changes, whatever their size. */
export function solvingWhole(share, task) {
  let asked = 0;
  const choose = () => DrawKey.ofSeed(asked++).uniform() < share;
  const spy = vi.spyOn(Watch.prototype, 'isQuickerWhole').mockImplementation(choose);
  try {
    return task();
  } finally {
    spy.mockRestore();
  }
}

/** Counts the calls of a method, without keeping their arguments as a spy would. */
export function callsOf(owner, name, task) {
  const original = owner.prototype[name];
  let calls = 0;
  owner.prototype[name] = function (...args) {
    calls++;
    return original.apply(this, args);
  };
  try {
    task();
  } finally {
    owner.prototype[name] = original;
  }
  return calls;
}
