import { parentPort, workerData } from 'node:worker_threads';
import { diagnosticsOf } from '../../core/diagnostic.js';
import { BATCH_MILLISECONDS, WATCH, type Answer, type Batch } from './messages.js';

/**
 * The worker's side of a `Pool`. `prepare` is called once, and gives the function that does a task. A task that calls
 * `setDeadline` with a `Date.now()` is stopped soon after that time. Whatever a task throws ends the pool's work.
 */
export function serve<Setup, Task, Reply>(
  prepare: (setup: Setup, setDeadline: (time: number) => void) => (task: Task) => Reply,
): void {
  const { setup, watch } = workerData as { setup: Setup; watch: Float64Array };
  let perform: ((task: Task) => Reply) | undefined;

  function answer({ serial, tasks }: Batch<Task>): Answer<Reply> {
    perform ??= prepare(setup, (time) => (watch[WATCH.deadline] = time));
    const started = performance.now();
    const replies: Reply[] = [];
    let milliseconds = 0;
    while (replies.length < tasks.length && milliseconds < BATCH_MILLISECONDS) {
      watch[WATCH.serial] = serial + replies.length;
      replies.push(perform(tasks[replies.length]));
      watch[WATCH.deadline] = Infinity;
      milliseconds = performance.now() - started;
    }
    return { replies, milliseconds };
  }

  watch[WATCH.serial] = 0;
  parentPort?.on('message', (batch: Batch<Task>) => {
    try {
      parentPort?.postMessage(answer(batch));
    } catch (thrown) {
      parentPort?.postMessage({ fatal: diagnosticsOf(thrown) });
    }
  });
}
