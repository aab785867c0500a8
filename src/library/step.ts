import { fail } from '../core/diagnostic.js';
import type { Pattern } from '../core/pattern.js';
import { didYouMean } from '../core/suggest.js';
import { argsOf, formatTerm, nameOf, signature, type Atom, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { SimulationError } from '../engine/options.js';
import { Simulation, type FeedOptions } from '../engine/simulation.js';
import { replayOf } from '../load/replay.js';
import type { Model } from '../model/model.js';
import { TraceBuilder } from '../trace/builder.js';
import { selectRows } from '../trace/rows.js';
import type { Interval, Trace } from '../trace/trace.js';
import { withSettings, type LoadedFile } from '../load/settings.js';
import { simulationOptionsOf, soleModelOf, type RunOptions } from './simulate.js';
import { anyValueOf, toAtom, toPattern, valueIn } from './text.js';

/** A run under outside control. However it is advanced, it gives the trace of a whole run with the same facts. */
export interface Run {
  /** Everything before this time is settled. Observations can still be fed from it on. */
  readonly now: Time;
  readonly end: Time;
  /** The model's step. A classic model has none. */
  readonly dt: Time | undefined;
  readonly done: boolean;
  /** Makes an atom a fact: for one step from now, unless the options say otherwise. */
  feed(atom: Atom, options?: FeedOptions): void;
  /** `feedValue('x(blue)', 3)` is `feed('x(blue) = 3')`. */
  feedValue(state: Atom, value: Term, options?: FeedOptions): void;
  /** Settles everything before a time. */
  advance(to: Time): void;
  /** Advances by the model's step, or by this much. */
  step(duration?: Time): void;
  /** The atoms that are true just before now. */
  read(pattern?: Pattern): Atom[];
  /** A state's value just before now, if it has one. */
  value(state: Atom): Term | undefined;
  /** A copy of the trace up to now. */
  trace(): Trace;
  /** Runs to the end, and gives the whole trace. */
  finish(): Trace;
}

/** Begins a run that the caller advances. */
export function start(file: LoadedFile, options: RunOptions = {}): Run {
  const loaded = withSettings(file, options);
  const model = soleModelOf(loaded);
  const simulationOptions = simulationOptionsOf(loaded, options);
  const simulation = new Simulation(model, simulationOptions);
  const fed: Interval[] = [];

  /** What was fed travels with the trace as an input, so that the run can be made again and explained. */
  const withReplay = (trace: Trace): Trace => {
    const inputs = [...(options.inputs ?? []), ...tracesOf(fed, trace)];

    return trace.with({ replay: replayOf(loaded, loaded.options, { ...simulationOptions, inputs }) });
  };
  const settling = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (thrown) {
      throw thrown instanceof SimulationError
        ? new SimulationError(thrown.diagnostics, withReplay(thrown.traceSoFar))
        : thrown;
    }
  };

  const run: Run = {
    get now() {
      return simulation.now;
    },
    get done() {
      return simulation.now >= model.end;
    },
    end: model.end,
    dt: model.step,
    feed(given, { from = simulation.now, to = from + (model.step ?? Infinity), truth = true } = {}) {
      const atom = toAtom(given);
      simulation.feed(atom, { from, to, truth });
      fed.push({ atom, start: from, end: to, truth: truth ? 'true' : 'false' });
    },
    feedValue(state, value, feedOptions) {
      const key = toAtom(state);
      if (typeof value !== 'number' && typeof value !== 'string' && !value?.args) {
        fail('bad-observation', `cannot feed ${formatTerm(key)} the value ${value}, which is not a term`);
      }
      run.feed({ name: nameOf(key), args: [...argsOf(key), value] }, feedOptions);
    },
    advance: (to) => settling(() => simulation.advance(to)),
    step(duration = model.step ?? fail('no-step', 'A classic model has no step, so give step() a duration.')) {
      const from = simulation.now;
      run.advance(from + duration);
      if (simulation.now === from && !run.done) fail('no-step', `A step of ${duration} does not advance the run.`);
    },
    read: (pattern) => simulation.read(pattern === undefined ? undefined : toPattern(pattern)),
    value(state) {
      const key = toAtom(state);
      checkHasValue(model, key);
      return valueIn(simulation.read(anyValueOf(key))[0]);
    },
    trace: () => withReplay(copyOf(simulation.traceSoFar())),
    finish: () => withReplay(settling(() => simulation.finish())),
  };
  return run;
}

/** A slip in a name would otherwise read as an absent value for ever. */
function checkHasValue({ states }: Model, key: Atom): void {
  const valued = states.filter((state) => state.valued).map(({ name, arity }) => signature(name, arity - 1));
  const wanted = signature(nameOf(key), argsOf(key).length);
  if (states.length === 0 || valued.includes(wanted)) return;
  fail('unknown-state', `the model has no state ${wanted} with a value`, { suggestion: didYouMean(wanted, valued) });
}

function copyOf(trace: Trace): Trace {
  const allRows = (length: number): Int32Array => Int32Array.from({ length }, (_, row) => row);
  return trace.with({ tables: trace.data.tables.map((table) => selectRows(table, allRows(table.length))) });
}

/**
 * A trace joins an atom's intervals where they touch, but to a persistent state each is an effect of its own.
 * So an interval that touches an earlier one of its atom goes into a further trace.
 */
export function tracesOf(fed: readonly Interval[], { data: { start, end, resolution } }: Trace): Trace[] {
  const builders: TraceBuilder[] = [];
  const endsByAtom = new Map<string, Time[]>();
  for (const interval of fed.filter((each) => each.start < end).sort((a, b) => a.start - b.start)) {
    const key = formatTerm(interval.atom);
    const ends = endsByAtom.get(key) ?? [];
    const free = ends.findIndex((last) => last < resolution.round(interval.start));
    const layer = free < 0 ? ends.length : free;
    ends[layer] = resolution.round(interval.end);
    endsByAtom.set(key, ends);
    (builders[layer] ??= new TraceBuilder()).add(interval.atom, interval.start, interval.end, interval.truth);
  }
  return builders.map((builder) => builder.build({ name: 'that was fed in', start, end, resolution }));
}
