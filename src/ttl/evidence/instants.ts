import type { Var } from '../logic/value.js';
import { Stuck } from '../plan/step.js';
import { Query, type Fixed } from '../verdict/query.js';
import { survey, type Occasion } from '../verdict/survey.js';

/** Solutions that are looked at to find an early one. */
const ENOUGH = 20_000;

/** A solution with an instant for each time, and the stretch that the first of those was taken from. */
export interface Instance {
  readonly fixed: Fixed;
  readonly stretch?: Occasion['stretch'];
  /** It is not if some time can only lie between two ticks. */
  readonly isComplete: boolean;
}

export function instanceOf(query: Query, { fixed, stretch }: Occasion): Instance {
  if (!stretch) return { fixed, isComplete: true };
  const { resolution } = query.environment.world;
  const ticks = instantWithin(stretch.low, stretch.high, resolution.ticksPerUnit);
  const pinned = new Map<Var, number>(fixed).set(stretch.time, resolution.fromTicks(ticks ?? Math.floor(stretch.low)));
  if (ticks === undefined || query.variables.every((each) => pinned.has(each)))
    return { fixed: pinned, stretch, isComplete: ticks !== undefined };
  const rest = earliestInstance(Query.of(query.environment, query.goal, query.variables, pinned));
  return { fixed: rest?.fixed ?? pinned, stretch, isComplete: rest?.isComplete ?? false };
}

export function earliestInstance(query: Query | Stuck): Instance | undefined {
  if (query instanceof Stuck) return undefined;
  const [occasion] = survey(query, 1, ENOUGH).earliest;
  return occasion && instanceOf(query, occasion);
}

/** The first instant of a stretch or, if it has no first, an early one that is short to write. */
export function instantWithin(low: number, high: number, unit: number): number | undefined {
  if (Number.isInteger(low)) return low;
  for (let step = unit; step >= 1; step /= 10) {
    const instant = Math.ceil(low / step) * step;
    if (instant <= high && instant > low) return instant;
  }
  return undefined;
}
