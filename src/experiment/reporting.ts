import { fail } from '../core/diagnostic.js';
import { parseTerm } from '../core/parse-term.js';
import type { BaselineChoice, Settings } from '../model/experiment.js';
import { planBaseline } from './baseline.js';
import type { Plan, Reporting } from './plan.js';
import { USUAL_CONFIDENCE } from './summary.js';

/** How the results are reported. It changes no run. */
export interface ReportingOptions {
  /** Of all intervals. 0.95 unless given. */
  readonly confidence?: number;
  /** What the other conditions are compared with: a variant's name, values such as `{ rate: 0.1 }`, or a list of both. */
  readonly baseline?: string | Settings | readonly (string | Settings)[];
}

/** What the options ask for, or else what was `stored` in a folder or `declared` in the file. */
export function reportingOf(
  plan: Plan,
  options: ReportingOptions,
  stored: Partial<Reporting>,
  declared?: BaselineChoice,
): Reporting {
  const { confidence = stored.confidence ?? USUAL_CONFIDENCE } = options;
  if (!(confidence > 0 && confidence < 1)) fail('bad-confidence', 'The confidence must lie between 0 and 1.');
  const choice = options.baseline === undefined ? declared : choiceOf([options.baseline].flat());
  const baseline = choice ? planBaseline(plan.design, choice) : stored.baseline;
  if (baseline && plan.measures.length + plan.properties.length === 0) {
    fail('bad-baseline', 'There is a baseline, but no measure or property to compare with it.', {
      span: choice?.span,
      suggestion: 'Add one, such as: --measure "top = peak of level"',
    });
  }
  return { confidence, ...(baseline && { baseline }) };
}

/** The text `rate=0.1` means what it does on the command line. */
function choiceOf(parts: readonly (string | Settings)[]): BaselineChoice {
  const read = parts.map((part) => {
    const [, name, value] = (typeof part === 'string' && /^\s*(\w+)\s*=(.+)$/.exec(part)) || [];
    return name ? { [name]: parseTerm(value) } : part;
  });
  const entries = read.flatMap((part) => (typeof part === 'string' ? [] : Object.entries(part)));
  const twice = entries.find(([name], i) => entries.findIndex(([other]) => other === name) < i);
  if (twice) fail('bad-baseline', `The baseline gives ${twice[0]} twice, and there can be only one.`);
  return { names: read.filter((part) => typeof part === 'string'), settings: Object.fromEntries(entries) };
}
