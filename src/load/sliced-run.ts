import { error } from '../core/diagnostic.js';
import type { Time } from '../core/time.js';
import { SimulationError, type SimulationOptions } from '../engine/options.js';
import { Simulation } from '../engine/simulation.js';
import type { Model } from '../model/model.js';
import type { Trace } from '../trace/trace.js';

/** Looks in on a run between two slices. If it gives a reason why memory is short, the run stops there. */
export type Watcher = (now: Time) => string | undefined;

const SLICE_MILLISECONDS = 100;
const FIRST_SHARE = 2 ** -24;
/** A trace of this many bytes, on its way to more than any machine holds, is given up. */
const LARGE = 250e6;
const HOPELESS = 2e12;

/**
 * Advances a run to its end in slices of about so many milliseconds, and gives the time after each. The first is very
 * short, unless a `size` is known to be safe.
 */
export function* slicesOf(
  simulation: Simulation,
  { start, end, step }: Model,
  milliseconds: number,
  size: Time = Math.min((end - start) * FIRST_SHARE, step ?? 1),
): Generator<Time> {
  for (let to = start + size; to < end; to = simulation.nextChange + size) {
    const started = Date.now();
    simulation.advance(to);
    yield simulation.now;
    size *= Math.min(8, Math.max(0.5, milliseconds / (Date.now() - started + 1)));
  }
}

/** Runs a model. Before memory is full it stops, with a SimulationError that holds the trace so far. */
export function runInSlices(model: Model, options: SimulationOptions, watcher?: Watcher): Trace {
  const simulation = new Simulation(model, options);
  let lookedIn = Date.now();
  try {
    for (const now of slicesOf(simulation, model, SLICE_MILLISECONDS)) {
      if (Date.now() - lookedIn < SLICE_MILLISECONDS / 2) continue;
      lookedIn = Date.now();
      const shortage = watcher?.(now) ?? hopelessGrowth(simulation.traceSoFar(), model);
      if (!shortage) continue;
      // Nothing happens up to there, and it is a rounder time.
      simulation.advance(simulation.nextChange);
      throw outOfMemory(simulation, model, shortage);
    }
    return simulation.finish();
  } catch (thrown) {
    const isFull = thrown instanceof RangeError && /allocation failed|array length/i.test(thrown.message);
    throw isFull ? outOfMemory(simulation, model, 'the system gives it no more memory') : thrown;
  }
}

function hopelessGrowth({ data, start, end: now }: Trace, { end }: Model): string | undefined {
  const bytes = data.tables.reduce((sum, { length, arity }) => sum + length * (8 * arity + 17), 0);
  const atEnd = (bytes * (end - start)) / (now - start);
  if (bytes < LARGE || atEnd < HOPELESS) return undefined;
  return `its trace takes ${Math.round(bytes / 1e6)} MB, and at this pace would need ${Number((atEnd / 1e12).toPrecision(2))} terabytes of memory`;
}

function outOfMemory(simulation: Simulation, { end }: Model, cause: string): SimulationError {
  const message = `the run was stopped at time ${simulation.now} of ${end}: ${cause}`;
  const suggestion = 'End sooner with --until, or record less with --only.';
  return new SimulationError([error('out-of-memory', message, { suggestion })], simulation.traceSoFar());
}
