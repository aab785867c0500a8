import type { Time } from '../core/time.js';
import type { Bindings } from '../model/evaluate.js';
import type { SampledTiming } from '../model/model.js';
import { descendants } from '../model/walk.js';
import { readingsOf, type Ground } from './ground.js';
import { Snapshot } from './snapshot.js';
import { isReady } from './solutions.js';

/**
 * The last instant, up to the state's time, at which a rule sampled. A sample that finds its antecedent unmet leaves no
 * firing, so this is worked out from the clock. Nothing is given where the trigger does not hold, or the clock varies.
 */
export function lastSample(state: Snapshot, { trigger, period }: SampledTiming, bindings: Bindings): Time | undefined {
  const began = triggeredAt(state, trigger, bindings);
  if (began === undefined || !period) return began;
  const read: Ground[] = [];
  const length = state.valueOf(period, bindings, read);
  if (typeof length !== 'number' || read.length > 0) return undefined;
  const { resolution } = state.lookup.trace.data;
  const [from, to, ticks] = [began, state.time, length].map((time) => resolution.toTicks(time));
  return ticks > 0 ? resolution.fromTicks(to - ((to - from) % ticks)) : undefined;
}

/** Goes back through the changes of what the trigger reads, for as long as it holds. */
function triggeredAt(state: Snapshot, trigger: SampledTiming['trigger'], bindings: Bindings): Time | undefined {
  // These can change by an atom's absence, which is not among their grounds.
  const isOpaque = [...descendants(trigger)].some(({ kind }) => kind === 'aggregate' || kind === 'fallback');
  if (isOpaque || !isReady(trigger, bindings)) return undefined;
  const { lookup } = state;
  const { start, data } = lookup.trace;
  let began: Time | undefined;
  for (let time = state.time; time >= start; time = data.resolution.fromTicks(data.resolution.toTicks(began) - 1)) {
    const grounds: Ground[] = [];
    if (!new Snapshot(lookup, time).meets({ formula: trigger, truth: true }, bindings, grounds)) break;
    began = readingsOf(grounds).reduce(
      (latest, { atom }) =>
        Math.max(latest, lookup.at(atom, time).at(0)?.start ?? lookup.last(atom, time)?.end ?? start),
      start,
    );
  }
  return began;
}
