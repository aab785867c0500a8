import { counted } from '../../core/text.js';
import type { Schedule, Shard } from '../../experiment/schedule.js';
import type { Conduct } from '../../node/experiment/execute.js';
import { follow } from '../../node/experiment/run-on-workers.js';
import { inform, isTerminal, report } from '../output.js';
import { startProgress } from '../progress.js';

export interface Watcher extends Conduct {
  /** Shows how far a schedule has come. */
  readonly show: (schedule: Schedule) => void;
  /** Takes the bar away, until a schedule is followed or shown again. */
  readonly clear: () => void;
}

/** Follows the runs of one shard, or of all, on a bar. */
export async function startWatching(shard?: Shard): Promise<Watcher> {
  const bar = await startProgress('Running', 1);
  let stopFollowing: (() => void) | undefined;
  const show = (schedule: Schedule): void => {
    // The total falls as claims are decided, so the bar shows a share of it.
    const { done, total } = schedule.progress(shard);
    bar.update(done / (total || 1), `${done} of ${total} runs`);
  };
  const say = (line: string): void => {
    bar.clear();
    inform(line);
  };
  return {
    show,
    clear() {
      stopFollowing?.();
      bar.clear();
    },
    onStart(schedule) {
      const { done, total } = schedule.progress(shard);
      if (done > 0 && done < total)
        say(`Resuming: ${counted(done, 'run')} done, ${counted(total - done, 'run')} to go.`);
      if (isTerminal('err')) stopFollowing = follow(() => show(schedule));
    },
    onAcross() {
      stopFollowing?.();
      bar.update(1, 'checking across runs');
    },
    onWarning(warning) {
      bar.clear();
      report([warning]);
    },
    onWait: (rival) => say(`Waiting for another command that is using the folder: ${rival}.`),
  };
}
