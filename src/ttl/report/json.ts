import { formatTerm, type Term } from '../../core/term.js';
import type { Trace } from '../../trace/trace.js';
import { textOfAtom } from '../evidence/absent-atoms.js';
import type { CheckOutcome, Example } from '../result.js';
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
  const entries = results.map(({ premises, counterexamples, witnesses, ...verdict }) => ({
    ...verdict,
    premises,
    counterexamples: counterexamples.map(example),
    witnesses: witnesses.map(example),
  }));
  return `${JSON.stringify({ version: 1, results: entries, refused }, undefined, 2)}\n`;
}
