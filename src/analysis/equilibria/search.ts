import { fail, LeadstoError } from '../../core/diagnostic.js';
import { formatTerm } from '../../core/term.js';
import { listed } from '../../core/text.js';
import { withSettings, type LoadedFile, type Setting } from '../../load/settings.js';
import { fixedValue } from '../../model/evaluate.js';
import { type Note } from '../notes.js';
import { requireCount } from '../prepare.js';
import { sobolPoints } from '../sobol-sequence.js';
import { Collection, type Classified } from './classify.js';
import { problemOf, type Problem, type ProblemOptions } from './problem.js';
import type { EquilibriaResult, Equilibrium } from './result.js';
import { distance, newton, settle } from './solve.js';
import { stationaryPointsOf } from './stationary.js';
import { lagOf } from './step-model.js';
import type { Held, System, Vector } from './system.js';

export interface EquilibriaOptions extends ProblemOptions, Setting {
  /** How many starts to try besides the run's own state. */
  readonly starts?: number;
  /** Find the equilibria for each of these values of one parameter. */
  readonly vary?: { readonly name: string; readonly values: readonly number[] };
}

/** The equilibria that are found for one setting. */
interface Solved {
  readonly problem: Pick<Problem, 'system'>;
  readonly collection: Collection;
}

/** With more unknowns than this, each start gets only one of the two methods. */
const FEW = 30;

/** Finds the equilibria. It yields the share that is done, often enough for a progress bar. */
export function* searchEquilibria(given: LoadedFile, options: EquilibriaOptions): Generator<number, EquilibriaResult> {
  requireCount('starts', options.starts, 0);
  const file = withSettings(given, options);
  const problem = problemOf(file, options);
  const { system, trace, histories, at } = problem;
  const { vary } = options;
  const starts = options.starts ?? usualStarts(system.unknowns.length, vary !== undefined);
  const notes = notesOn(problem);
  let equilibria: Equilibrium[];
  if (vary) equilibria = yield* sweep(file, options, vary, starts, notes);
  else {
    const collection = new Collection(system);
    yield* explore({ problem, collection }, starts, options.seed ?? 1);
    equilibria = describe({ problem, collection });
  }
  const shown = [...system.stepper.keys.keys()].filter((i) => system.held.get(i) !== 'input');
  const stationaryPoints = stationaryPointsOf(
    trace,
    shown.flatMap((i) => histories[i] ?? []),
  );
  const run = valuesOf(system, system.present);
  return {
    version: 1,
    at,
    run,
    starts,
    vary,
    equilibria,
    stationaryPoints,
    notes: [...notes, ...notesOnFindings(equilibria)],
  };
}

function usualStarts(unknowns: number, isSweep: boolean): number {
  return (unknowns <= 4 ? 64 : unknowns <= FEW ? 32 : unknowns <= 200 ? 8 : 4) / (isSweep ? 4 : 1);
}

function* explore({ problem: { system }, collection }: Solved, starts: number, seed: number): Generator<number> {
  const { length } = system.unknowns;
  // If all that changes is a clock, nothing is ever at rest.
  if (length === 0) return;
  const spread = sobolPoints(starts, length, seed).map((shares) => system.pointAt((i) => shares[i]));
  const corners = starts > 0 ? [0, 1].map((share) => system.pointAt(() => share)) : [];
  const points = [system.present, ...corners, ...spread];
  for (const [i, point] of points.entries()) {
    if (length <= FEW || i === 0 || i % 4 === 3) collection.search(newton, point);
    if (length <= FEW || i % 4 !== 3) collection.search(settle, point);
    yield (i + 1) / (points.length + 1);
  }
  // Between two stable equilibria lies an unstable one.
  const stable = collection.found.filter((each) => each.stable).slice(0, starts > 0 ? (length <= FEW ? 8 : 3) : 0);
  for (const [i, a] of stable.entries()) {
    for (const b of stable.slice(0, i)) {
      for (const share of length <= FEW ? [0.25, 0.5, 0.75] : [0.5])
        collection.search(
          newton,
          a.point.map((value, j) => value + share * (b.point[j] - value)),
        );
    }
  }
}

/** Each value's equilibria are also starts for its neighbours, so that a branch that is found once is followed. */
function* sweep(
  file: LoadedFile,
  options: EquilibriaOptions,
  { name, values }: NonNullable<EquilibriaOptions['vary']>,
  starts: number,
  notes: Note[],
): Generator<number, Equilibrium[]> {
  if (values.length === 0 || !values.every(Number.isFinite))
    fail('bad-design', `The values of ${name} must be numbers.`);
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const files = sorted.map((value) => withSettings(file, { settings: { [name]: value } }));
  const solved: (Solved & { readonly value: number })[] = [];
  const failed: string[] = [];
  for (const [i, value] of sorted.entries()) {
    try {
      const { system } = problemOf(files[i], { ...options, onWarning: undefined });
      solved.push({ value, problem: { system }, collection: new Collection(system) });
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      failed.push(`${name} = ${value} (${thrown.diagnostics[0].message})`);
      continue;
    }
    for (const share of explore(solved.at(-1)!, starts, (options.seed ?? 1) + i)) yield (i + share) / sorted.length;
    follow(solved.at(-2), solved.at(-1)!);
  }
  for (let i = solved.length - 1; i > 0; i--) follow(solved[i], solved[i - 1]);
  if (failed.length > 0)
    notes.push({ code: 'failed-runs', message: `The run went wrong, so these are left out: ${listed(failed, 3)}.` });
  return solved.flatMap((each) => describe(each).map((found) => ({ settings: { [name]: each.value }, ...found })));
}

function follow(from: Solved | undefined, { problem: { system }, collection }: Solved): void {
  for (const { point } of from?.collection.found ?? []) {
    const known = valuesOf(from!.problem.system, point);
    const start = system.present.map((value, i) => known[nameAt(system, system.unknowns[i])] ?? value);
    if (start.length > 0) collection.search(newton, start);
  }
}

function nameAt({ stepper }: System, position: number): string {
  return formatTerm(stepper.keys[position]);
}

/** With those that no step changes, and without inputs and clocks. */
function valuesOf(system: System, point: Vector): Record<string, number> {
  const entries = [...system.complete(point).entries()].filter(
    ([at]) => (system.held.get(at) ?? 'constant') === 'constant',
  );
  const order = new Intl.Collator('en', { numeric: true });
  return Object.fromEntries(
    entries.map(([at, value]) => [nameAt(system, at), value] as const).sort(([a], [b]) => order.compare(a, b)),
  );
}

function describe({ problem: { system }, collection }: Solved): Equilibrium[] {
  const { present } = system;
  const describeOne = ({ point, change, stable, radius, marginal, dimension, free }: Classified): Equilibrium => ({
    // What is left of rounding would show as 1e-19 where 0 is meant.
    values: valuesOf(
      system,
      point.map((value, i) => (Math.abs(value) < 1e-14 * Math.min(1, system.sizes[i]) ? 0 : value)),
    ),
    stable,
    residual: Math.max(0, ...change.map(Math.abs)),
    radius,
    ...(marginal && { marginal }),
    ...(dimension > 0 && { continuum: { dimension, states: free.map((i) => nameAt(system, system.unknowns[i])) } }),
  });
  return collection.found
    .toSorted((a, b) => distance(system, present, a.point) - distance(system, present, b.point))
    .map(describeOne);
}

function notesOn({ model, step, system, stopped, at }: Problem): Note[] {
  const held = (reason: Held): string[] =>
    [...system.held].flatMap(([i, why]) => (why === reason ? nameAt(system, i) : []));
  const lags = new Set(step.equations.map((rule) => lagOf(rule, model)));
  const delays = step.equations.some(
    ({ timing }) => timing.kind === 'interval' && fixedValue(timing.f, model.parameters) !== 0,
  );
  const notes: [code: string, applies: boolean, message: string][] = [
    ['run-stopped', stopped !== undefined, `The run stopped: ${stopped}. All else is held as at time ${at}.`],
    [
      'constant-states',
      held('constant').length > 0,
      `No step changes ${listed(held('constant'))}, so the run's values are kept.`,
    ],
    [
      'clock-states',
      held('clock').length > 0,
      `Every step adds the same to ${listed(held('clock'))}, which can never be at rest and is held.`,
    ],
    ['chance', step.draws, 'Each random draw in the equations is replaced by its mean.'],
    [
      'mixed-timing',
      lags.size > 1 || delays,
      'Some equations have a delay or a step of their own. That does not move the equilibria, but stability is judged as if all took one step together.',
    ],
  ];
  return notes.flatMap(([code, applies, message]) => (applies ? { code, message } : []));
}

function notesOnFindings(equilibria: readonly Equilibrium[]): Note[] {
  const notes: [code: string, applies: boolean, message: string][] = [
    [
      'none-found',
      equilibria.length === 0,
      'No equilibrium was found, which does not prove that there is none. Try more --starts or another --range, and --hold a state that only adds up.',
    ],
    [
      'continuum',
      equilibria.some(({ continuum }) => continuum),
      'The equilibria form a continuum: there are infinitely many, and where a run ends depends on where it starts. One point stands for each.',
    ],
    [
      'marginal',
      equilibria.some(({ marginal }) => marginal),
      'At a marginal equilibrium the largest eigenvalue has modulus 1, which does not settle whether it is stable.',
    ],
  ];
  return notes.flatMap(([code, applies, message]) => (applies ? { code, message } : []));
}
