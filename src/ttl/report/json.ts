import { formatTerm, type Term } from '../../core/term.js';
import type { Trace } from '../../trace/trace.js';
import { textOfAtom } from '../evidence/absent-atoms.js';
import type { CheckOutcome, CheckResult, Example } from '../result.js';
import { timelineOf } from './timeline.js';

const TIMELINE_WIDTH = 96;

/** The results, with terms and atoms as text, and a timeline in each view. */
export function jsonReport({ results, refused }: CheckOutcome, traces: readonly Trace[]): string {
  const written = (term: Term | null): string | number | null =>
    term === null || typeof term === 'number' ? term : formatTerm(term);
  const example = ({ bindings, values, views, ...rest }: Example): object => ({
    bindings: bindings.map((binding) => (binding.isTrace ? binding : { ...binding, value: written(binding.value) })),
    ...rest,
    values: values.map(({ text, value }) => ({ text, value: written(value) })),
    views: views.map((view) => ({
      ...view,
      atoms: view.atoms.map(textOfAtom),
      timeline: timelineOf(view, traces[view.traceIndex], TIMELINE_WIDTH),
    })),
  });
  const entry = (result: CheckResult): object => {
    const { premises, counterexamples, witnesses, marginAt, timeMarginAt, relation, ...verdict } = result;
    return {
      ...verdict,
      ...{ marginAt: marginAt && example(marginAt), timeMarginAt: timeMarginAt && example(timeMarginAt) },
      premises,
      counterexamples: counterexamples.map(example),
      witnesses: witnesses.map(example),
      relation: relation && { ...relation, children: relation.children.map(entry) },
    };
  };
  return `${JSON.stringify({ version: 1, results: results.map(entry), refused }, spellInfinity, 2)}\n`;
}

/** A replacer for `JSON.stringify`, which would write null for an infinite margin. */
export function spellInfinity(_: string, value: unknown): unknown {
  return value === Infinity || value === -Infinity ? String(value) : value;
}
