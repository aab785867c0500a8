import { unmatchedRules as unmatchedAmong } from '../../model/unmatched.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';

/** The rules of a program that look for a term which nothing gives. Inputs give atoms of the states in `supplied`. */
export function unmatchedRules({ rules, facts, groundFacts }: Program, supplied: ReadonlySet<string>): CompiledRule[] {
  const origins = rules.map(({ lowered }) => lowered.origin);
  const unmatched = unmatchedAmong(
    origins,
    [...groundFacts, ...facts.map(({ consequent }) => consequent.origin)],
    supplied,
  );
  return rules.filter(({ lowered }) => unmatched.has(lowered.origin));
}
