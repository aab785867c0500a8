import type { Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Lead } from './explanation.js';
import type { History } from './history.js';
import type { Ground } from './snapshot.js';

/** How an account of what did not happen turns to what did. */
export interface Inquiry {
  readonly history: History;
  holds(atom: Atom, time: Time, truth?: boolean): Lead;
  leadsFor(grounds: readonly Ground[], time: Time): Lead[];
}
