import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { fail } from '../../core/diagnostic.js';
import type { SimulationOptions } from '../../engine/options.js';
import { Simulation } from '../../engine/simulation.js';
import type { Model } from '../../model/model.js';
import type { Trace } from '../../trace/trace.js';
import { overMemory, overTime, type RunLimits } from './protocol.js';

/** A run is looked in on about this often. */
const SLICE_MILLISECONDS = 20;
const FIRST_SLICE = 2 ** -24;

/**
 * Simulates in slices of time, and checks the limits between them. A trace lies in typed arrays, which Node's own
 * limit on a worker's heap does not count. The pool stops a worker that does not come back from a slice.
 */
export function simulateWithin(limits: RunLimits, deadline: number, model: Model, options: SimulationOptions): Trace {
  const simulation = new Simulation(model, options);
  let checked = Date.now();
  for (let done = FIRST_SLICE, slice = FIRST_SLICE; done < 1; done += slice) {
    const started = Date.now();
    simulation.advance(model.start + done * (model.end - model.start));
    const now = Date.now();
    slice *= now - started < 2 ? 4 : Math.min(2, SLICE_MILLISECONDS / (now - started));
    slice = Math.max(slice, FIRST_SLICE);
    if (now - checked < SLICE_MILLISECONDS) continue;
    checked = now;
    if (now > deadline) fail('time-limit', overTime(limits));
    checkMemory(limits);
  }
  const trace = simulation.finish();
  if (Date.now() - checked > 1) checkMemory(limits);
  return trace;
}

function checkMemory(limits: RunLimits): void {
  if (megabytesInUse() <= limits.megabytes) return;
  // What earlier runs left behind must not count against this one. Buffers are released by the second collection.
  setFlagsFromString('--expose-gc');
  runInNewContext('gc(); gc()');
  if (megabytesInUse() > limits.megabytes) fail('memory-limit', overMemory(limits));
}

function megabytesInUse(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return (heap + buffers) / 1e6;
}
