import { fail } from '../../core/diagnostic.js';
import { parsePattern } from '../../core/parse-term.js';
import { matches } from '../../core/pattern.js';
import { didYouMean } from '../../core/suggest.js';
import { argsOf, formatTerm, nameOf, signature, type Atom } from '../../core/term.js';
import { abridgedList } from '../../core/text.js';
import { SimulationError, type SimulationOptions } from '../../engine/options.js';
import { modelsOf } from '../../load/run.js';
import { withSettings, type LoadedFile } from '../../load/settings.js';
import { runInSlices } from '../../load/sliced-run.js';
import type { Model } from '../../model/model.js';
import { groupHistories, type History } from '../../trace/histories.js';
import { TRUTHS } from '../../trace/table.js';
import type { Interval, Trace } from '../../trace/trace.js';
import { Draws } from '../draws.js';
import { valuesIn } from './stationary.js';
import { stepModelOf, type StepModel } from './step-model.js';
import { Stepper } from './stepper.js';
import { System, type Bounds } from './system.js';

export interface ProblemOptions extends Pick<SimulationOptions, 'seed' | 'inputs' | 'onWarning'> {
  /** The moment of the run at which all other states are held. The end, unless given. */
  readonly at?: number;
  /** Where to spread the starts, by state: `level(x1)`, `level(_)` or `level`. */
  readonly ranges?: Readonly<Record<string, Bounds>>;
  /** States to hold too, although they follow difference equations. */
  readonly hold?: readonly string[];
}

/** The equations of one setting of a model, at one moment of its run. */
export interface Problem {
  readonly model: Model;
  readonly step: StepModel;
  readonly trace: Trace;
  readonly at: number;
  readonly system: System;
  /** Those of the stepper's keys that the run has. */
  readonly histories: readonly (History | undefined)[];
  /** Why the run did not get as far as it should. */
  readonly stopped?: string;
}

/** Dense linear algebra takes minutes beyond this. */
const MOST_UNKNOWNS = 1000;

/** A state that grows to this many times its start has run away. */
const RUNAWAY = 1e12;

/** So that the values of a sweep share one compiled program. */
const STEP_MODELS = new WeakMap<Model['rules'], Map<string, StepModel>>();

export function problemOf(file: LoadedFile, options: ProblemOptions): Problem {
  const model = modelReaching(file, options.at);
  const { seed, inputs, onWarning } = options;
  const { limits } = file.options;
  const { trace, stopped } = runAsFarAsPossible(model, { seed, inputs, onWarning, limits });
  const wanted = options.at ?? model.end;
  // No step can be taken from the last values of a run that stopped.
  const at = stopped !== undefined && wanted >= trace.end - (model.step ?? 1) ? model.start : wanted;
  const now = Math.min(at, Math.max(model.start, model.end - (model.step ?? 0)));
  const supplied = (inputs ?? []).flatMap(({ data }) => data.tables.map(({ name, arity }) => signature(name, arity)));
  const [known, key] = [STEP_MODELS.get(model.rules) ?? new Map<string, StepModel>(), [now, ...supplied].join()];
  const step = known.get(key) ?? stepModelOf(model, now, new Set(supplied));
  STEP_MODELS.set(model.rules, known.set(key, step));
  const stepper = new Stepper(model, step, momentOf(trace, at), limits);
  const { keys, values } = stepper;
  if (keys.length === 0) {
    fail('no-equations', `No state follows a difference equation at time ${at}.`, {
      file: file.sources[0].name,
      suggestion:
        'That takes a real value that a rule computes from its own past, as in: x = X ->> x = X + rate * (1 - X) * dt',
    });
  }
  if (keys.length > MOST_UNKNOWNS)
    fail(
      'too-many-equations',
      `${keys.length} values follow difference equations, and the most that can be solved for is ${MOST_UNKNOWNS}.`,
    );

  const tables = trace.data.tables.filter(({ name, arity }) => step.stepped.has(signature(name, arity)));
  const byKey = new Map(
    tables.flatMap((table) => groupHistories(trace, table, true)).map((each) => [formatTerm(each.key), each]),
  );
  const histories = keys.map((key) => byKey.get(formatTerm(key)));
  // What a run reaches on its way to infinity says nothing of where the equilibria lie.
  const extents = histories.map((history, i) =>
    extentOf(history ? valuesIn(history) : [values[i]], stopped !== undefined),
  );
  const bounds = extents.map(({ low, high }): Bounds => ({ low: Math.min(0, low), high: Math.max(1, high) }));
  const sizes = extents.map(({ low, high }) => Math.max(-low, high));
  for (const [state, range] of Object.entries(options.ranges ?? {})) {
    if (!(range.low < range.high)) fail('bad-range', `The range of ${state} must have its lower end first.`);
    for (const i of positionsOf(state, keys)) [bounds[i], sizes[i]] = [range, Math.max(-range.low, range.high)];
  }
  const held = (options.hold ?? []).flatMap((state) => positionsOf(state, keys));
  const usable = sizes.map((size, i) => Math.max(size, 1e-3 * (bounds[i].high - bounds[i].low)));
  return {
    model,
    step,
    trace,
    at,
    system: new System(stepper, bounds, usable, held, new Draws(1, 'equilibria')),
    histories,
    stopped,
  };
}

function modelReaching(file: LoadedFile, at: number | undefined): Model {
  const [model, ...others] = modelsOf(file);
  if (others.length > 0)
    fail('several-runs', `${file.sources[0].name} is a family of runs, and equilibria are those of one.`);
  if (at !== undefined && !(at >= model.start && at < Infinity))
    fail('bad-time', `The run starts at ${model.start}, so it has no time ${at}.`);
  return at === undefined || at <= model.end
    ? model
    : modelsOf(withSettings(file, { until: at + (model.step ?? 1) }))[0];
}

/** A run that leaves an unstable equilibrium may overflow, and its equilibria are still of interest. */
function runAsFarAsPossible(model: Model, options: SimulationOptions): { trace: Trace; stopped?: string } {
  try {
    return { trace: runInSlices(model, options) };
  } catch (thrown) {
    const isOverflow = thrown instanceof SimulationError && thrown.diagnostics[0].code === 'not-finite';
    if (!isOverflow || thrown.traceSoFar.end <= model.start) throw thrown;
    return { trace: thrown.traceSoFar, stopped: thrown.diagnostics[0].message };
  }
}

/** At the end, what held last. */
function momentOf(trace: Trace, at: number): Interval[] {
  return trace.data.tables.flatMap((table) => {
    const rows: Interval[] = [];
    for (let row = 0; row < table.length && table.start[row] <= at; row++) {
      const [start, end] = [table.start[row], table.end[row]];
      if (end > at || end === trace.end)
        rows.push({ atom: trace.atomOf(table, row), start, end, truth: TRUTHS[table.truth[row]] });
    }
    return rows;
  });
}

function extentOf(values: ArrayLike<number>, onlyFirst: boolean): Bounds {
  let [low, high] = [values[0], values[0]];
  const farthest = RUNAWAY * Math.max(1, Math.abs(values[0]));
  for (let i = 1; i < values.length; i++) [low, high] = [Math.min(low, values[i]), Math.max(high, values[i])];
  const ranAway = onlyFirst || Math.max(-low, high) > farthest;
  return ranAway ? { low: -2 * Math.abs(values[0]), high: 2 * Math.abs(values[0]) } : { low, high };
}

export function positionsOf(state: string, keys: readonly Atom[]): number[] {
  const pattern = parsePattern(state);
  const found = [...keys.keys()].filter(
    (i) => matches(pattern, keys[i]) || (nameOf(keys[i]) === pattern && argsOf(keys[i]).length > 0),
  );
  if (found.length > 0) return found;
  const names = keys.map(formatTerm);
  return fail('unknown-state', `${state} is not among the states that follow difference equations.`, {
    suggestion: didYouMean(state, names) ?? `Those are ${abridgedList(names)}`,
  });
}
