import type { SimulationOptions } from '../../engine/options.js';
import { Simulation } from '../../engine/simulation.js';
import type { Model } from '../../model/model.js';
import { Interrupted, interruptibly } from '../../node/interrupt.js';
import { slices } from '../../node/slices.js';
import type { Trace } from '../../trace/trace.js';
import type { Progress } from '../progress.js';

const SLICE_MILLISECONDS = 100;

/** Runs models one after another, each as one unit of `progress`. Ctrl-C ends a run at once, even within an instant. */
export function slicedRunner(progress: Progress): (model: Model, options: SimulationOptions) => Trace {
  let finished = 0;
  return (model, options) => {
    let now = model.start;
    try {
      return interruptibly(() => {
        const simulation = new Simulation(model, options);
        for (const share of slices(SLICE_MILLISECONDS)) {
          // A round time, since the user may be asked to type it.
          simulation.advance(model.start + Number((share * (model.end - model.start)).toPrecision(4)));
          now = Number(simulation.now.toPrecision(15));
          progress.update(finished + share, `time ${Math.abs(now) < 100 ? +now.toPrecision(3) : Math.floor(now)}`);
        }
        return simulation.finish();
      });
    } catch (thrown) {
      if (!(thrown instanceof Interrupted)) throw thrown;
      const hint = now > model.start ? ` To get the trace up to there, add --until ${now}` : '';
      throw new Interrupted(`Interrupted after time ${now} of ${model.end}; nothing was written.${hint}`);
    } finally {
      finished++;
    }
  };
}
