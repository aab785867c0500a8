import type { Span } from '../../core/diagnostic.js';
import type { Origin } from '../layout.js';
import type { Goal, Slot, Test, Value } from './goal.js';
import type { Step } from './plan.js';
import type { Writer } from './writer.js';

/** Values hold goals and goals hold values, so the writers of each know the other through these. */
export interface Coder {
  readonly out: Writer;
  readonly values: Values;
  readonly origin: Origin;
  readonly expansionLimit: number;
  /** Whether some states are derived as they are asked for. */
  readonly onDemand: boolean;
  /** Names for the run's `Support` and its table of terms. */
  readonly support: string;
  readonly terms: string;
  solve(goals: readonly Goal[], locals: readonly Slot[], wanted?: readonly Slot[]): void;
  plan(goals: readonly Goal[], locals: readonly Slot[], wanted: readonly Slot[]): Step[];
  follow(steps: readonly Step[]): void;
  compare(test: Test, refusals: string[]): string;
  holds(goal: Goal): string;
  match(pattern: Value, code: string): void;
  gather(cells: string, record: readonly string[]): void;
  spend(counter: string, most?: number): void;
}

export interface Values {
  checked(value: Value): string;
  unchecked(value: Value): string;
  number(value: Value): string;
  refusal(method: 'refuseNotFinite' | 'refuseAbsent' | 'refuseWeights', span?: Span): string;
}
