import type { Schedule, Shard } from '../../experiment/schedule.js';
import type { Listener } from '../../node/experiment/execute.js';
import { counted, inform, isTerminal, report } from '../output.js';
import { startProgress } from '../progress.js';

export interface Watcher extends Listener {
  /** Takes the bar away. */
  readonly clear: () => void;
}

const SHORTEST_PAUSE_MILLISECONDS = 100;

/** Shows the runs of one shard, or of all, as they finish. */
export async function startListening(shard?: Shard): Promise<Watcher> {
  const bar = await startProgress('Running', 1);
  let due = 0;
  const say = (line: string): void => {
    bar.clear();
    inform(line);
  };
  return {
    clear: () => bar.clear(),
    onStart(schedule: Schedule) {
      const { done, total } = schedule.progress(shard);
      if (done > 0 && done < total)
        say(`Resuming: ${counted(done, 'run')} done, ${counted(total - done, 'run')} to go.`);
    },
    onRun(schedule: Schedule) {
      const started = Date.now();
      if (started < due || !isTerminal('err')) return;
      // The total falls as claims are decided, so the bar shows a share of it.
      const { done, total } = schedule.progress(shard);
      bar.update(done / total, `${done} of ${counted(total, 'run')}`);
      // Counting millions of runs takes a while, and the workers wait meanwhile.
      due = Date.now() + Math.max(SHORTEST_PAUSE_MILLISECONDS, 50 * (Date.now() - started));
    },
    onAcross: () => bar.update(1, 'checking across runs'),
    onWarning(warning) {
      bar.clear();
      report([warning]);
    },
    onWait: (rival) => say(`Waiting for another command that is using the folder: ${rival}.`),
  };
}
