import type { SimulationOptions } from '../engine/options.js';
import { runInSlices } from '../load/sliced-run.js';
import type { Model } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import { Interrupted, interruptibly } from './interrupt.js';
import { memoryShortage } from './memory.js';

/** No run fills memory this soon, and the first look at it is not free. */
const UNWATCHED_MILLISECONDS = 500;

/**
 * Runs models one after another, and tells `onProgress` how many are done, with the share of the present one.
 * Ctrl-C ends a run at once, even within an instant. A run stops before it fills the machine's memory.
 */
export function watchedRunner(
  onProgress: (done: number, detail: string) => void,
): (model: Model, options: SimulationOptions) => Trace {
  let finished = 0;
  return (model, options) => {
    const { start, end } = model;
    const started = Date.now();
    let reached = start;
    const watch = (now: number): string | undefined => {
      // A round time, since the user may be asked to type it.
      reached = Number((start + Number((now - start).toPrecision(4))).toPrecision(15));
      const shown = Math.abs(now) < 100 ? +now.toPrecision(3) : Math.floor(now);
      onProgress(finished + (now - start) / (end - start), `time ${shown}`);
      return Date.now() - started > UNWATCHED_MILLISECONDS ? memoryShortage() : undefined;
    };
    try {
      return interruptibly(() => runInSlices(model, options, watch));
    } catch (thrown) {
      if (!(thrown instanceof Interrupted)) throw thrown;
      const hint = reached > start ? ` To get the trace up to there, add --until ${reached}` : '';
      throw new Interrupted(`Interrupted after time ${reached} of ${end}; nothing was written.${hint}`);
    } finally {
      finished++;
    }
  };
}
