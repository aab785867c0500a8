import { formatTerm } from '../../core/term.js';
import { printable, shortened } from '../../core/text.js';
import type { Trace } from '../../trace/trace.js';
import type { Binding, CheckResult, Example, Premise } from '../result.js';
import { describeMargins } from './margins.js';
import { timelineOf } from './timeline.js';

export interface ReportOptions {
  /** In characters. 100 unless given. */
  readonly width?: number;
  /** Gives witnesses their timelines too. */
  readonly isFull?: boolean;
}

/** Premises that are named one by one. */
const MOST_PREMISES = 8;

function times(count: number, atLeast?: boolean): string {
  return `${atLeast ? 'at least ' : ''}${count === 1 ? 'once' : `${count} times`}`;
}

/** `2 violations, cut short` or `its premise applied once`. It is empty where there is nothing to add to the verdict. */
export function remarksOn(result: CheckResult): string {
  return [describeVerdict(result), describeMargins(result)].filter(Boolean).join('; ');
}

function describeVerdict({ verdict, vacuous, cutShort, violations, applied, atLeast, premises }: CheckResult): string {
  if (verdict === 'fails') {
    const count =
      violations && `${atLeast ? 'at least ' : ''}${violations} ${violations === 1 ? 'violation' : 'violations'}`;
    return [count, cutShort && 'cut short by the end of the trace'].filter(Boolean).join(', ');
  }
  if (vacuous)
    return `vacuous: ${applied ? 'one of its premises never' : premises.length > 1 ? 'none of its premises' : 'its premise never'} ${premises.some((each) => each.heldOtherwise) ? 'applied' : 'held'}`;
  return applied === undefined
    ? ''
    : `its ${premises.length > 1 ? 'premises' : 'premise'} applied ${times(applied, atLeast)}`;
}

/** The counterexamples or the witnesses of a verdict, as lines. `traces` are those that were checked. */
export function evidenceFor(result: CheckResult, traces: readonly Trace[], options: ReportOptions = {}): string[] {
  const { width = 100, isFull } = options;
  const { counterexamples, witnesses, premises, violations = 0 } = result;
  const timelines = ({ views }: Example): string[] =>
    views.flatMap((view) => {
      const lines = timelineOf(view, traces[view.traceIndex], width - 4)
        .split('\n')
        .filter(Boolean);
      return [...(result.trace === undefined ? [`in ${view.trace}:`] : []), ...lines].map((line) => `    ${line}`);
    });
  const shown = premises.filter(({ applied }) => applied === 0 || (isFull && premises.length > 1));
  const lines = [
    ...shown.slice(0, isFull ? Infinity : MOST_PREMISES).map(describePremise),
    ...(!isFull && shown.length > MOST_PREMISES
      ? [`and ${shown.length - MOST_PREMISES} more premises never held`]
      : []),
    ...counterexamples.flatMap((example) => [...describe('violation', example, result), ...timelines(example)]),
    ...(violations > counterexamples.length && counterexamples.length > 0
      ? [`and ${violations - counterexamples.length} more`]
      : []),
    ...witnesses.flatMap((example) =>
      isFull ? [...describe('witness', example, result), ...timelines(example)] : [brief(example)],
    ),
    ...describeMarginPlaces(result),
  ];
  return lines.map(printable);
}

function describeMarginPlaces(result: CheckResult): string[] {
  const { margin, marginAt, marginRemark, timeMarginAt } = result;
  return [
    ...(marginAt ? describe('margin decided', marginAt, result) : []),
    ...(marginRemark ? [`${margin === null ? 'no margin' : 'note'}: ${marginRemark}`] : []),
    ...(timeMarginAt ? describe('tightest deadline', { ...timeMarginAt, values: [] }, result) : []),
  ];
}

function describePremise({ within, formula, applied, heldOtherwise }: Premise): string {
  if (heldOtherwise)
    return `held${partOf(within)}, but never with the other conditions met: ${shortened(formula.text, 200)}`;
  return `${applied === 0 ? 'never held' : `applied ${times(applied)}`}${partOf(within)}: ${shortened(formula.text, 200)}`;
}

function partOf(within: readonly string[]): string {
  return within.length > 0 ? ` in ${within.join(' > ')}` : '';
}

function describe(kind: string, example: Example, { cutShort }: CheckResult): string[] {
  const { bindings, within, formula, truth, values } = example;
  const remark = example.cutShort && !cutShort ? ' (cut short)' : '';
  const heading = `${kind}${partOf(within)}${remark}${bindings.length > 0 ? `: ${bindings.map(describeBinding).join(', ')}` : ''}`;
  return [
    ...(heading === 'violation' ? [] : [heading]),
    `  ${truth}: ${shortened(formula.text, 200)}   (${formula.file}:${formula.line})`,
    ...values.map((value) => `  ${describeValue(value)}`),
  ];
}

function brief({ bindings, within, values }: Example): string {
  return `witness${partOf(within)}: ${[...bindings.map(describeBinding), ...values.map(describeValue)].join(', ')}`;
}

function describeValue({ text, value }: Example['values'][number]): string {
  return `${shortened(text, 200)} ${value === null ? 'has no value' : `is ${formatTerm(value)}`}`;
}

function describeBinding({ name, value, during, isTrace, moment }: Binding): string {
  const stretch =
    during &&
    ` (${during.isPiece ? 'the interval' : 'and all of'} ${during.hasFrom ? '[' : '('}${during.from}, ${during.to}${during.hasTo ? ']' : ')'})`;
  return `${name} = ${isTrace ? value : formatTerm(value)}${moment ? ` at ${moment}` : ''}${stretch ?? ''}`;
}
