// The timing and the size of inputs, as further dimensions of a search.
import { fail, type Span } from '../../core/diagnostic.js';
import { parsePattern } from '../../core/parse-term.js';
import { isGround, isPatternVariable, matches, WILDCARD, type Pattern } from '../../core/pattern.js';
import { didYouMean } from '../../core/suggest.js';
import { argsOf, makeAtom, nameOf, type Atom } from '../../core/term.js';
import { Resolution } from '../../core/time.js';
import type { Settings } from '../../model/experiment.js';
import { misfitOf } from '../../model/misfit.js';
import type { Model } from '../../model/model.js';
import { statesOf } from '../../model/walk.js';
import { TraceBuilder } from '../../trace/builder.js';
import type { Interval, Trace } from '../../trace/trace.js';
import type { FreeParameter, FreeRequest } from '../free.js';

export interface InputOptions {
  /** States of the recorded inputs, each with the range of times by which it may be moved. */
  readonly shift?: readonly FreeRequest[];
  /** States of the recorded inputs, each with the range of factors by which its values may be multiplied. */
  readonly scale?: readonly FreeRequest[];
  /** Atoms to make true for a while. With a range, states that are given a value in it for a while. */
  readonly pulse?: readonly FreeRequest[];
  /** How many pulses each of those gets. 1 unless given. */
  readonly pulses?: number;
  /** The longest that a pulse may last. */
  readonly lasting?: number;
}

/** One way to change the inputs. The start of each of its dimensions leaves them as they are. */
export interface InputChange {
  readonly kind: 'shift' | 'scale' | 'pulse';
  /** Of a pulse, the atom without its value. */
  readonly pattern: Pattern;
  readonly isValued: boolean;
  /** Of each pulse its length, its start and, if it has one, its size. */
  readonly dimensions: readonly FreeParameter[];
}

export function inputChanges(options: InputOptions, model: Model, inputs: readonly Trace[]): InputChange[] {
  return [
    ...(options.shift ?? []).map((request) => recordedChange('shift', request, model, inputs)),
    ...(options.scale ?? []).map((request) => recordedChange('scale', request, model, inputs)),
    ...(options.pulse ?? []).map((request) => pulseChange(request, options, model, inputs)),
  ];
}

function keyOf(text: string, model: Model, span?: Span): { name: string; args: readonly Pattern[] } {
  const pattern = parsePattern(text);
  const key = typeof pattern === 'object' && !isPatternVariable(pattern) ? pattern : { name: text.trim(), args: [] };
  const names = statesOf(model).map(({ name }) => name);
  const name = typeof pattern === 'string' ? pattern : key.name;
  if (names.includes(name)) return { name, args: key.args };
  return fail('unknown-state', `The model has no state ${name}.`, { span, suggestion: didYouMean(name, names) });
}

function dimension(name: string, { low, high, span }: Omit<FreeRequest, 'name'>, usual: number): FreeParameter {
  if (low === undefined || high === undefined || !(low < high)) {
    fail('no-range', `The ${name} needs a range, with its lower end first.`, {
      span,
      suggestion: 'Give one, as in: gust=0:5 on the command line, or: gust in 0 to 5 in a file.',
    });
  }
  return { name, low, high, start: Math.max(low, Math.min(usual, high)) };
}

function recordedChange(
  kind: 'shift' | 'scale',
  request: FreeRequest,
  model: Model,
  inputs: readonly Trace[],
): InputChange {
  const { name, args } = keyOf(request.name, model, request.span);
  const table = inputs
    .flatMap(({ data }) => data.tables)
    .find((each) => each.name === name && each.arity >= args.length);
  const rest = Array<Pattern>(table ? table.arity - args.length : 0).fill(WILDCARD);
  const pattern = args.length + rest.length > 0 ? { name, args: [...args, ...rest] } : name;
  const [row] = inputs.flatMap((input) => [...input.intervals(pattern)].slice(0, 1));
  if (!row) {
    fail('unknown-input', `No input holds ${request.name}, so there is nothing to ${kind}.`, {
      span: request.span,
      suggestion: 'Give a recorded trace with --input, or let the search make an input with --pulse.',
    });
  }
  const isNumber = typeof argsOf(row.atom).at(-1) === 'number';
  const isValued = model.states.find((state) => state.name === name)?.valued ?? isNumber;
  if (kind === 'scale' && !(isValued && isNumber))
    fail('not-a-number', `${request.name} has no number as its value, so it cannot be scaled.`, { span: request.span });
  return {
    kind,
    pattern,
    isValued,
    dimensions: [dimension(`${kind} of ${request.name}`, request, Number(kind === 'scale'))],
  };
}

function pulseChange(request: FreeRequest, options: InputOptions, model: Model, inputs: readonly Trace[]): InputChange {
  const { span } = request;
  const { name, args } = keyOf(request.name, model, span);
  const declared = model.states.find(
    (state) => state.name === name && state.arity - Number(state.valued) === args.length,
  );
  const isValued = declared?.valued ?? request.low !== undefined;
  if (!args.every(isGround))
    fail('bad-design', `A pulse is of one atom, and ${request.name} has a variable.`, { span });
  if (!isValued && request.low !== undefined)
    fail('bad-design', `${request.name} is true or false, so its pulse takes no range.`, { span });
  const key = makeAtom(name, args as Atom[]);
  const misfit = misfitOf(model, isValued ? withValue(key, request.low ?? 0) : key);
  if (misfit)
    fail('bad-design', `${request.name} cannot get a pulse: ${misfit.cause}.`, { span, suggestion: misfit.suggestion });
  const whole = isValued ? { name, args: [...args, WILDCARD] } : key;
  if (inputs.some((input) => !input.intervals(whole).next().done)) {
    fail('bad-design', `An input holds ${request.name} already.`, {
      span,
      suggestion: 'Vary it with --shift or --scale.',
    });
  }
  const { pulses = 1, lasting = model.end - model.start } = options;
  const dimensions = Array.from({ length: pulses }, (_, i) => {
    const of = `of ${request.name}${pulses > 1 ? ` (${i + 1})` : ''}`;
    return [
      dimension(`length ${of}`, { low: 0, high: lasting }, 0),
      dimension(`start ${of}`, { low: model.start, high: model.end }, model.start),
      ...(isValued ? [dimension(`size ${of}`, request, 0)] : []),
    ];
  });
  return { kind: 'pulse', pattern: key, isValued, dimensions: dimensions.flat() };
}

function withValue(key: Atom, value: number): Atom {
  return makeAtom(nameOf(key), [...argsOf(key), value]);
}

/** The inputs under the values that `settings` gives to the dimensions of some changes. */
export function changedInputs(
  inputs: readonly Trace[],
  changes: readonly InputChange[],
  settings: Settings,
  { start, end }: Model,
): readonly Trace[] {
  const resolution = Resolution.suiting(start, end);
  const valuesOf = ({ dimensions }: InputChange): number[] =>
    dimensions.map(({ name, start: usual }) => (settings[name] as number | undefined) ?? usual);
  const recorded = changes.filter(({ kind }) => kind !== 'pulse');
  const changed = inputs.map((input) => {
    if (recorded.length === 0) return input;
    const builder = new TraceBuilder();
    for (let row of input.intervals()) {
      for (const change of recorded.filter(({ pattern }) => matches(pattern, row.atom)))
        row = changedRow(row, change, valuesOf(change)[0], input, resolution);
      if (row.start < row.end) builder.add(row.atom, row.start, row.end, row.truth);
    }
    const { name, closed, open, valued } = input.data;
    return builder.build({ name, closed, open, valued, start, end, resolution });
  });
  const pulsed = changes.filter(({ kind }) => kind === 'pulse');
  if (pulsed.length === 0) return changed;
  const builder = new TraceBuilder();
  for (const change of pulsed) addPulses(builder, change, valuesOf(change), { start, end }, resolution);
  return [...changed, builder.build({ name: 'pulses', start, end, resolution })];
}

/** A series of values that is moved keeps its first and its last value at the ends, and so gets no gap. */
function changedRow(row: Interval, change: InputChange, by: number, input: Trace, resolution: Resolution): Interval {
  const args = argsOf(row.atom);
  if (change.kind === 'scale') {
    const value = args.at(-1);
    return typeof value === 'number'
      ? { ...row, atom: makeAtom(nameOf(row.atom), args.with(-1, value * by + 0)) }
      : row;
  }
  const [start, end] = [row.start, row.end].map((time) => resolution.round(time + by));
  const extendsTo = (side: 'start' | 'end'): boolean => change.isValued && row[side] === input[side];
  return {
    ...row,
    start: extendsTo('start') ? Math.min(start, row.start) : start,
    end: extendsTo('end') ? Math.max(end, row.end) : end,
  };
}

/** Between its pulses a value is as near to 0 as its range allows. Where two overlap, the later one counts. */
function addPulses(
  builder: TraceBuilder,
  { pattern, isValued, dimensions }: InputChange,
  values: readonly number[],
  span: Pick<Model, 'start' | 'end'>,
  resolution: Resolution,
): void {
  const width = isValued ? 3 : 2;
  const pulses = Array.from({ length: values.length / width }, (_, i) => {
    const [length, from, size] = values.slice(i * width);
    return { from: resolution.round(from), to: resolution.round(from + length), size };
  });
  const cuts = [span.start, span.end, ...pulses.flatMap(({ from, to }) => [from, to])].sort((a, b) => a - b);
  for (let i = 1; i < cuts.length; i++) {
    const pulse = pulses.findLast(({ from, to }) => from <= cuts[i - 1] && cuts[i - 1] < to);
    const atom = isValued ? withValue(pattern as Atom, pulse?.size ?? dimensions[2].start) : pulse && (pattern as Atom);
    if (atom && cuts[i - 1] < cuts[i]) builder.add(atom, cuts[i - 1], cuts[i]);
  }
}
