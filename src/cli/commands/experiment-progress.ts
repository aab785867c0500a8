import type { Schedule, Shard } from '../../experiment/schedule.js';
import type { Listener } from '../../node/experiment/execute.js';
import { counted, inform, isTerminal, report } from '../output.js';
import { startProgress } from '../progress.js';

export interface Watcher extends Listener {
  /** Shows how far a schedule has come. */
  readonly show: (schedule: Schedule) => void;
  /** Takes the bar away, until a schedule is followed or shown again. */
  readonly clear: () => void;
}

const SHORTEST_PAUSE_MILLISECONDS = 200;

/** Follows the runs of one shard, or of all, on a bar. */
export async function startListening(shard?: Shard): Promise<Watcher> {
  const bar = await startProgress('Running', 1);
  let timer: NodeJS.Timeout | undefined;
  const show = (schedule: Schedule): void => {
    // The total falls as claims are decided, so the bar shows a share of it.
    const { done, total } = schedule.progress(shard);
    bar.update(done / (total || 1), `${done} of ${total} runs`);
  };
  const follow = (schedule: Schedule): void => {
    const started = Date.now();
    show(schedule);
    // Counting millions of runs takes a while, and the workers wait meanwhile.
    const pause = Math.max(SHORTEST_PAUSE_MILLISECONDS, 50 * (Date.now() - started));
    timer = setTimeout(() => follow(schedule), pause).unref();
  };
  const say = (line: string): void => {
    bar.clear();
    inform(line);
  };
  return {
    show,
    clear() {
      clearTimeout(timer);
      bar.clear();
    },
    onStart(schedule) {
      const { done, total } = schedule.progress(shard);
      if (done > 0 && done < total)
        say(`Resuming: ${counted(done, 'run')} done, ${counted(total - done, 'run')} to go.`);
      if (isTerminal('err')) follow(schedule);
    },
    onAcross() {
      clearTimeout(timer);
      bar.update(1, 'checking across runs');
    },
    onWarning(warning) {
      bar.clear();
      report([warning]);
    },
    onWait: (rival) => say(`Waiting for another command that is using the folder: ${rival}.`),
  };
}
