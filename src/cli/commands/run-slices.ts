import type { SimulationOptions } from '../../engine/options.js';
import { Simulation } from '../../engine/simulation.js';
import type { Model } from '../../model/model.js';
import { Interrupted, interruptibly } from '../../node/interrupt.js';
import type { Trace } from '../../trace/trace.js';
import type { Progress } from '../progress.js';

const SLICE_MILLISECONDS = 100;
const FIRST_SLICE = 1e-4;

/** Runs models one after another, each as one unit of `progress`. Ctrl-C ends a run at once, even within an instant. */
export function slicedRunner(progress: Progress): (model: Model, options: SimulationOptions) => Trace {
  let finished = 0;
  return (model, options) => {
    let now = model.start;
    try {
      return interruptibly(() => {
        const simulation = new Simulation(model, options);
        for (const share of slices()) {
          simulation.advance(model.start + share * (model.end - model.start));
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

/** Growing shares of a run, below 1, spaced so that the work between two takes about as long as a slice should. */
function* slices(): Generator<number> {
  for (let size = FIRST_SLICE, share = size; share < 1; share += size) {
    const started = Date.now();
    yield share;
    size *= Math.min(8, Math.max(0.5, SLICE_MILLISECONDS / (Date.now() - started + 1)));
    size = Math.max(size, FIRST_SLICE);
  }
}
