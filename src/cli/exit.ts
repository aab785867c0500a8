import { isTerminal } from './output.js';

/** An action sets `process.exitCode` to one of these. What it throws sets the code for it. */
export const EXIT = {
  done: 0,
  /** A property failed, or an expectation was not met. */
  failed: 1,
  /** Bad input or usage, or a model that went wrong. */
  badInput: 2,
  interrupted: 130,
} as const;

/** Spares a short command the garbage collection that Node would do first. Only a terminal may have output waiting. */
export function exitAtOnce(): void {
  if (!isTerminal('out') && !isTerminal('err')) process.exit();
}
