import { runInThisContext } from 'node:vm';
import { errorCode } from './file-errors.js';

/** Ctrl-C, a scheduler's or a user's request to end, and a terminal that has closed. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A signal stopped the work, which has been tidied up. */
export class Interrupted extends Error {
  constructor(
    message = 'Interrupted.',
    readonly signal: NodeJS.Signals = 'SIGINT',
  ) {
    super(message);
  }
}

let isCatching = false;

/** Only the command's main thread asks for this: a worker, or a program that uses the library, does not own signals. */
export function catchInterrupts(): void {
  isCatching = true;
}

/** Runs asynchronous work that has to tidy up. A signal aborts it with `Interrupted`, rather than end the process. */
export async function stoppable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals): void => controller.abort(new Interrupted(undefined, signal));
  if (isCatching) for (const signal of SIGNALS) process.on(signal, stop);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}

/** Lets Node deliver the signals that have arrived, and throws if one aborted the work. */
export async function heedSignals(signal?: AbortSignal): Promise<void> {
  // The first may come before the event loop has looked for signals.
  await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
  signal?.throwIfAborted();
}

/** A signal that arrives during the short synchronous work that follows ends the process only after it. */
export function postponeSignals(): void {
  if (!isCatching || process.listenerCount('SIGTERM') > 0) return;
  stoppable(heedSignals).catch(({ signal }: Interrupted) => process.kill(process.pid, signal));
}

/**
 * Runs synchronous work that Ctrl-C ends at once by throwing `Interrupted`, where a signal handler would have to wait
 * for it. The work's own `finally` blocks are skipped, so the caller does the tidying.
 */
export function interruptibly<T>(work: () => T): T {
  if (!isCatching) return work();
  const slot = globalThis as { leadstoWork?: () => T };
  slot.leadstoWork = work;
  try {
    return runInThisContext('leadstoWork()', { breakOnSigint: true, displayErrors: false }) as T;
  } catch (thrown) {
    throw errorCode(thrown) === 'ERR_SCRIPT_EXECUTION_INTERRUPTED' ? new Interrupted() : thrown;
  } finally {
    delete slot.leadstoWork;
  }
}
