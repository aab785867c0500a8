import type { StateKey } from '../catalogue.js';
import type { LoweredRule } from '../query/compile-rule.js';

/** What earlier runs of a program have shown not to work in lockstep, each with a reason for `--profile`. */
export class Setbacks {
  readonly rules = new Map<LoweredRule, string>();
  /** These are not laid out as cells. */
  readonly states = new Map<StateKey, string>();
  /** The conditions of these are left to the event engine too. */
  readonly conditions = new Set<LoweredRule>();
  /** The last argument of these has turned out to be no value. */
  readonly keyed = new Set<StateKey>();
  /** These find their pairs by a changing distance, since what is steady rules few of them out. */
  readonly banded = new Set<LoweredRule>();

  get count(): number {
    return this.rules.size + this.states.size + this.conditions.size + this.keyed.size + this.banded.size;
  }
}

/**
 * Ends a run in lockstep, which is then made again from its start. With something to learn, less of it runs in
 * lockstep; otherwise none does. So all that is unusual, such as an error or a warning, is the event engine's alone.
 */
export class Departure extends Error {
  constructor(
    reason: string,
    readonly learn?: (setbacks: Setbacks) => void,
  ) {
    super(reason);
  }
}

export function withoutRules(rules: readonly LoweredRule[], reason: string): Departure {
  return new Departure(reason, (setbacks) => rules.forEach((rule) => setbacks.rules.set(rule, reason)));
}

export function withoutState(state: StateKey, fault: string): Departure {
  const reason = `${state.name} ${fault}`;
  return new Departure(reason, (setbacks) => setbacks.states.set(state, reason));
}
