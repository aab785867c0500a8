import { formatPattern, type Pattern } from '../core/pattern.js';
import { formatTerm, type Term } from '../core/term.js';
import type { Bindings } from '../model/evaluate.js';
import type { Aggregate } from '../model/formula.js';

/** What an answer rests on. */
export type Ground = Reading | Tally;

/** An atom that is true, or a pattern of which no atom is. */
export interface Reading {
  readonly atom: Pattern;
  readonly truth: boolean;
  /** It had to be false, and was only unknown. */
  readonly notFalse?: boolean;
}

/** An aggregate counts as one ground, so that its members do not crowd out the others. */
export interface Tally {
  readonly aggregate: Aggregate;
  readonly value: Term;
  readonly members: readonly Member[];
}

export interface Member {
  readonly bindings: Bindings;
  readonly item: number;
  readonly grounds: readonly Ground[];
}

export function isReading(ground: Ground): ground is Reading {
  return 'atom' in ground;
}

/** With those inside aggregates. */
export function readingsOf(grounds: readonly Ground[]): Reading[] {
  return grounds.flatMap((ground) =>
    isReading(ground) ? [ground] : ground.members.flatMap((member) => readingsOf(member.grounds)),
  );
}

export function keyOf(ground: Ground): string {
  if (isReading(ground)) return formatPattern(ground.atom);
  const { aggregate, value, members } = ground;
  const first = members[0].grounds.map(keyOf).join();
  return `${aggregate.operator} ${aggregate.span?.from} ${formatTerm(value)} ${first}`;
}

export function distinct(grounds: readonly Ground[]): Ground[] {
  return [...new Map(grounds.map((ground) => [keyOf(ground), ground])).values()];
}
