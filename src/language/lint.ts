import type { Diagnostic } from '../core/diagnostic.js';
import type { Specification } from '../model/specification.js';
import { withValues } from '../model/with-values.js';
import { STANDARD_PREFIX } from './files.js';
import { exactComparisons } from './lint/exact-comparisons.js';
import { idleRules } from './lint/idle-rules.js';
import { looseVariables } from './lint/loose-variables.js';
import { unproducedStates } from './lint/unproduced-states.js';

/** Warnings of what is allowed but seldom meant. The standard library is not the user's to mend, so it gets none. */
export function lint(specification: Specification): Diagnostic[] {
  const { sources } = specification;
  const found = specification.models
    .map(withValues)
    .flatMap((model) => [
      ...unproducedStates(model, specification),
      ...idleRules(model, specification),
      ...exactComparisons(model, specification.properties),
      ...looseVariables(model),
    ]);
  const fileOf = ({ span }: Diagnostic): number => sources.findIndex((source) => source === span?.source);
  const distinct = new Map(found.map((each) => [`${fileOf(each)}:${each.span?.from}:${each.message}`, each]));
  return [...distinct.values()]
    .filter(({ span }) => !span?.source.name.startsWith(STANDARD_PREFIX))
    .sort((a, b) => fileOf(a) - fileOf(b) || (a.span?.from ?? 0) - (b.span?.from ?? 0));
}
