import { runInThisContext } from 'node:vm';
import { errorCode } from './file-errors.js';

/** The user pressed Ctrl-C, and the work has been tidied up. */
export class Interrupted extends Error {
  constructor(message = 'Interrupted.') {
    super(message);
  }
}

let isCatching = false;

/** Only the command's main thread asks for this: a worker, or a program that uses the library, does not own Ctrl-C. */
export function catchInterrupts(): void {
  isCatching = true;
}

/**
 * Runs synchronous work that Ctrl-C ends at once by throwing `Interrupted`, where a signal handler would have to wait
 * for it. The work's own `finally` blocks are skipped, so the caller does the tidying.
 */
export function interruptibly<T>(work: () => T): T {
  if (!isCatching || process.listenerCount('SIGINT') > 0) return work();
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
