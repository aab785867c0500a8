import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { fail } from '../../core/diagnostic.js';
import type { SimulationOptions } from '../../engine/options.js';
import { Simulation } from '../../engine/simulation.js';
import type { RunLimits } from '../../experiment/manifest.js';
import { Runner } from '../../experiment/runner.js';
import { slicesOf } from '../../load/sliced-run.js';
import type { Model } from '../../model/model.js';
import { optionsOfInput } from '../../trace/reading-flags.js';
import type { Trace } from '../../trace/trace.js';
import { readInput } from '../inputs.js';
import { overMemory, overTime } from '../workers/messages.js';
import type { WorkerSetup } from './protocol.js';

/** A run is looked in on about this often. */
const SLICE_MILLISECONDS = 20;

/**
 * The last run, if it was short. V8 discards the machine code of a rule's function when it collects garbage and no
 * function that has been called is alive, and compiling it all again would keep half a core busy.
 */
const warm: { simulation?: Simulation } = {};
/** The span of the last run, if that took next to no time. The next one need not be looked in on before then. */
let quickSpan: number | undefined;
const QUICK_MILLISECONDS = 3;
const SHORT_MILLISECONDS = 2000;

/** Left to itself V8 lets the remains of small runs pile up to several times what is alive, over many thousands. */
const [RUNS_BETWEEN_LOOKS, MOST_REMAINS_MEGABYTES] = [500, 8];

/** Makes runs within the setup's limits. */
export function guardedRunner(
  { plan, limits, inputs, reading, traces }: WorkerSetup,
  onDeadline?: (deadline: number) => void,
): Runner {
  let runs = 0;
  let alive = lastingMegabytes();
  return new Runner(plan, {
    limits,
    keepsTraces: traces !== 'none',
    readInput: (name) => readInput(inputs[name], { ...optionsOfInput(name, reading), limits }),
    simulate: (model, options) => {
      if (++runs % RUNS_BETWEEN_LOOKS === 0 && lastingMegabytes() > alive + MOST_REMAINS_MEGABYTES) {
        collectGarbage();
        alive = lastingMegabytes();
      }
      // The clock starts here, so that the first run of a condition does not pay for loading the model.
      const deadline = Date.now() + (limits.seconds ?? Infinity) * 1000;
      onDeadline?.(deadline);
      return simulateWithin(limits, deadline, model, options);
    },
  });
}

/**
 * Simulates in slices of time, and checks the limits between them. A trace lies in typed arrays, which Node's own
 * limit on a worker's heap does not count. The pool stops a worker that does not come back from a slice.
 */
function simulateWithin(limits: RunLimits, deadline: number, model: Model, options: SimulationOptions): Trace {
  const simulation = new Simulation(model, options);
  const started = Date.now();
  let checked = started;
  for (const slices = slicesOf(simulation, model, SLICE_MILLISECONDS, quickSpan); !slices.next().done;) {
    const now = Date.now();
    if (now - checked < SLICE_MILLISECONDS) continue;
    checked = now;
    if (now > deadline) fail('time-limit', overTime(limits));
    checkMemory(limits);
  }
  const trace = simulation.finish();
  const ended = Date.now();
  quickSpan = ended - started < QUICK_MILLISECONDS ? model.end - model.start : undefined;
  if (ended - checked > 1) checkMemory(limits);
  warm.simulation = ended - started < SHORT_MILLISECONDS ? simulation : undefined;
  return trace;
}

function checkMemory(limits: RunLimits): void {
  if (megabytesInUse() <= limits.megabytes) return;
  // What earlier runs left behind must not count against this one. Buffers are released by the second collection.
  warm.simulation = undefined;
  collectGarbage();
  collectGarbage();
  if (megabytesInUse() > limits.megabytes) fail('memory-limit', overMemory(limits));
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
}

/** What has outlived the collections of young objects. */
function lastingMegabytes(): number {
  return getHeapSpaceStatistics().find(({ space_name: name }) => name === 'old_space')!.space_used_size / 1e6;
}

function megabytesInUse(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return (heap + buffers) / 1e6;
}
