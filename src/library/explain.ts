import { fail } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { parsePattern } from '../core/parse-term.js';
import type { Pattern } from '../core/pattern.js';
import type { Time } from '../core/time.js';
import { createExplainer, type Explainer, type Explanation, type WhyOptions } from '../explain/explain.js';
import { modelOfTrace } from '../load/replay.js';
import type { Trace } from '../trace/trace.js';

export { USUAL_LINES, type Explanation } from '../explain/explain.js';

export interface ExplainOptions extends WhyOptions {
  readonly limits?: Partial<Limits>;
}

/** The first question about a trace runs its model again, and later ones use that run. */
const explainers = new WeakMap<Trace, Explainer>();

/** Why an atom holds at a time, or does not. The trace must be a simulated one, which holds its model. */
export function explain(trace: Trace, atom: Pattern, time: Time, options: ExplainOptions = {}): Explanation {
  const { limits } = options;
  const explainer = explainers.get(trace) ?? createExplainer(modelOfTrace(trace, limits), trace, limits);
  const explanation = explainer.why(typeof atom === 'string' ? parseQuestion(atom) : atom, time, options);
  explainers.set(trace, explainer);
  return explanation;
}

/** `not p` asks what `p` does, since the answer says whichever is so. */
export function parseQuestion(text: string): Pattern {
  const atom = text.replace(/^\s*not\s+/, '');
  const [, compared] = /^([^'"<>≤≥≠!]+?)\s*(?:[<>≤≥≠]|!=)/.exec(atom) ?? [];
  if (compared !== undefined)
    fail('bad-term', 'It is a comparison.', { suggestion: `Ask about the value: "${compared}"` });
  return parsePattern(atom);
}
