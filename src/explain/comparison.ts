import { formatTerm } from '../core/term.js';
import type { Bindings } from '../model/evaluate.js';
import type { Goal } from './goal.js';
import type { Snapshot } from './snapshot.js';
import { termText } from './words.js';

/** `0.69 against 0.6`: the sides of a comparison, since a threshold is often a parameter that no other line shows. */
export function sidesText(state: Snapshot, { formula }: Goal, bindings: Bindings): string | undefined {
  if (formula.kind !== 'compare') return undefined;
  const [left, right] = [formula.left, formula.right].map((side) => state.valueOf(side, bindings));
  if (typeof left !== 'number' || typeof right !== 'number') return undefined;
  if (left !== right && termText(left) === termText(right)) return `${formatTerm(left)} against ${formatTerm(right)}`;
  return formula.operator === '=' || formula.operator === '!='
    ? undefined
    : `${termText(left)} against ${termText(right)}`;
}
