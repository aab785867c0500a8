import { max, min } from 'd3';
import { textOf } from '../../src/core/diagnostic.js';
import { checkReport, type CheckResult, type Diagnostic, type Example } from '../../src/index.js';
import type { LoadedFile, Span, Trace } from '../../src/index.js';
import { evidenceFor, remarksOn } from '../../src/ttl/report/text.js';
import { nodesOf, topsOf, treeOf } from '../../src/ttl/report/tree.js';
import type { Spot } from '../state/state.js';

/** Here runs are positions among those that were checked. */
export interface Verdict {
  readonly property: string;
  readonly span: Span;
  readonly text: string;
  /** Absent where the verdict is about the runs together. */
  readonly run?: number;
  readonly verdict: 'holds' | 'fails' | 'error';
  readonly vacuous?: boolean;
  readonly cutShort?: boolean;
  readonly remarks: string;
  /** The result, if a relation says what it follows from. */
  readonly tree?: CheckResult;
  /** It is the lowest that fails in a tree. */
  readonly isAtFault?: boolean;
  readonly spots: readonly (Omit<Spot, 'runs'> & { readonly runs: readonly number[] })[];
}

const MOST_EXAMPLES = 10;

/** What `leadsto check` says of some traces, in the order of the file's properties. */
export function verdictsOf(
  file: LoadedFile,
  traces: readonly Trace[],
  aliases: readonly (string | undefined)[],
  problems: Diagnostic[],
): Verdict[] {
  const { results, refused, diagnostics } = checkReport(file, traces, { aliases, examples: MOST_EXAMPLES });
  problems.push(...diagnostics);
  const nodes = topsOf(results).flatMap((top) => nodesOf(treeOf(top)));
  const atFault = new Set(nodes.filter(({ isAtFault }) => isAtFault).map(({ result }) => result));
  // A child without a name, such as `obeys hear`, has a result only in its tree.
  const parents = new Map(
    nodes.flatMap(({ result, children }) => children.map((child) => [child.result.property, result.property])),
  );
  const named = new Map(file.properties.map(({ name, span }) => [name, span]));
  const unnamed = [...parents.keys()].filter((name) => !named.has(name));
  const all = [...new Set([...results, ...nodes.map(({ result }) => result)])];
  return [...named.keys(), ...unnamed].flatMap((name): Verdict[] => {
    const span = (named.get(name) ?? named.get(parents.get(name) ?? '')) as Span;
    const about = { property: name, span, text: named.has(name) ? textOf(span) : name };
    const own = all.filter(({ property }) => property === name);
    const decided = own.map((result): Verdict => {
      const { verdict, vacuous, cutShort, traceIndex: run } = result;
      const examples = [...result.counterexamples, ...result.witnesses];
      const lines = (): string[] => [about.text.replace(/^property\s+\S+?:/, ''), ...evidenceFor(result, traces)];
      const spots =
        examples.length > 0 ? examples.map((example) => spotOf(example, result)) : [plainSpot(lines(), run)];
      const inTree = { tree: result.relation && result, isAtFault: atFault.has(result) };
      return { ...about, ...inTree, run, verdict, vacuous, cutShort, remarks: remarksOn(result), spots };
    });
    const { messages } = refused.find(({ property }) => property === name) ?? {};
    const undecided = messages
      ? [...traces.keys()].filter((run) => !own.some(({ traceIndex }) => traceIndex === run))
      : [];
    return [
      ...decided,
      ...undecided.map((run): Verdict => ({
        ...about,
        run,
        verdict: 'error',
        remarks: '',
        spots: [plainSpot(messages ?? [], run)],
      })),
    ];
  });
}

function plainSpot(lines: readonly string[], run?: number): Verdict['spots'][number] {
  return { lines, runs: run === undefined ? [] : [run], patterns: [] };
}

function spotOf(example: Example, result: CheckResult): Verdict['spots'][number] {
  const { views, values } = example;
  // A comparison of times has no time of its own. The first that it compares is the one to look at.
  const [compared] = values.flatMap(({ text, value }) =>
    typeof value === 'number' && /^\(*(first|last) time\b/.test(text) ? [value] : [],
  );
  const time = example.time ?? compared;
  // Without views the words come with no timeline of text, since the page draws its own.
  const alone = { [result.verdict === 'fails' ? 'counterexamples' : 'witnesses']: [{ ...example, views: [] }] };
  const worded = { ...result, premises: [], violations: 0, counterexamples: [], witnesses: [], ...alone };
  const [from, to] = [min(views, (view) => view.from), max(views, (view) => view.to)];
  return {
    lines: evidenceFor(worded, [], { isFull: true }),
    runs:
      views.length > 0 || result.traceIndex === undefined
        ? views.map(({ traceIndex }) => traceIndex)
        : [result.traceIndex],
    time,
    window: from === undefined || to === undefined ? undefined : { from, to },
    // The window has a margin, and the times that the formula looks at. Only the example's own stretch is shaded.
    shaded: example.bindings.findLast(({ during }) => during)?.during ?? { from: 0, to: 0 },
    patterns: views.flatMap(({ atoms }) => atoms),
  };
}
