import { max, min } from 'd3';
import {
  check,
  evidenceFor,
  remarksOn,
  textOfSpan,
  type CheckResult,
  type Diagnostic,
  type Example,
  type Property,
  type Span,
  type Trace,
} from '../../src/internal.js';
import type { Spot } from '../state/state.js';

export interface Verdict {
  readonly property: string;
  readonly span: Span;
  readonly text: string;
  readonly verdict: 'holds' | 'fails' | 'error';
  readonly vacuous?: boolean;
  readonly cutShort?: boolean;
  readonly remarks: string;
  /** Here a spot's runs are positions among those that were checked. */
  readonly spots: readonly (Omit<Spot, 'runs'> & { readonly runs: readonly number[] })[];
}

const MOST_EXAMPLES = 10;

/** Checks a property on one trace, or once on several. Errors go to `problems`. */
export function verdictOf(property: Property, traces: readonly Trace[], problems: Diagnostic[]): Verdict {
  const { results, diagnostics } = check([property], traces, { examples: MOST_EXAMPLES });
  const about = { property: property.name, span: property.span, text: textOfSpan(property.span) };
  // An atom need not occur in every run, so a warning goes with the verdict rather than among the problems.
  const messages = diagnostics.flatMap(({ message, suggestion }) => (suggestion ? [message, suggestion] : [message]));
  problems.push(...diagnostics.filter(({ severity }) => severity === 'error'));
  const plain = (lines: string[]): Verdict['spots'] => [{ lines, runs: traces.length === 1 ? [0] : [], patterns: [] }];
  const [result] = results;
  if (!result) return { ...about, verdict: 'error', remarks: '', spots: plain(messages) };
  const examples = [...result.counterexamples, ...result.witnesses];
  const spots =
    examples.length > 0
      ? examples.map((example) => spotOf(example, result))
      : plain([about.text.replace(/^property\s+\S+?:/, ''), ...evidenceFor(result, traces), ...messages]);
  const { verdict, vacuous, cutShort } = result;
  return { ...about, verdict, vacuous, cutShort, remarks: remarksOn(result), spots };
}

function spotOf(example: Example, result: CheckResult): Verdict['spots'][number] {
  const { views, time } = example;
  // Without views the words come with no timeline of text, since the page draws its own.
  const alone = { [result.verdict === 'fails' ? 'counterexamples' : 'witnesses']: [{ ...example, views: [] }] };
  const worded = { ...result, premises: [], violations: 0, counterexamples: [], witnesses: [], ...alone };
  const [from, to] = [min(views, (view) => view.from), max(views, (view) => view.to)];
  return {
    lines: evidenceFor(worded, [], { isFull: true }),
    runs: views.map(({ traceIndex }) => traceIndex),
    time,
    window: from === undefined || to === undefined ? undefined : { from, to },
    patterns: views.flatMap(({ atoms }) => atoms),
  };
}
