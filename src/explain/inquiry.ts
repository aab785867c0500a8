import type { Atom } from '../core/term.js';
import type { Time } from '../core/time.js';
import type { Lead } from './explanation.js';
import type { Ground } from './ground.js';
import type { History } from './history.js';

/** How an account of what did not happen turns to what did. */
export interface Inquiry {
  readonly history: History;
  /** The absences that the lines above are accounting for, each with the time asked, so that a cycle shows. */
  readonly absences: ReadonlyMap<string, Time>;
  beneath(absence: string, time: Time): Inquiry;
  holds(atom: Atom, time: Time, truth?: boolean): Lead;
  leadsFor(grounds: readonly Ground[], time: Time): Lead[];
}
