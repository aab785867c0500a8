import { commandLine } from '../../core/command-line.js';
import { counted } from '../../core/text.js';
import type { Plan, PlannedClaim } from '../../experiment/plan.js';
import { conditionCount, runCount } from '../../library/study.js';

export function commandOn(folder: string, ...flags: readonly string[]): string {
  return commandLine('experiment', folder, ...flags);
}

/** `150 runs: 5 conditions, 30 repeats of each.` */
export function describeDesign({ design, claims }: Plan): string {
  const upTo = claims.length > 0 ? 'at most ' : '';
  const repeats = design.repeat > 1 ? `, ${upTo}${counted(design.repeat, 'repeat')} of each` : '';
  const runs = `${upTo && 'At most '}${counted(runCount(design), 'run')}`;
  return `${runs}: ${counted(conditionCount(design), 'condition')}${repeats}.`;
}

/** `survives in at least 90%` */
export function describeClaim({ property, bound, share }: PlannedClaim): string {
  return `${property} in ${bound} ${percent(share)}`;
}

export function describeSurprise(property: string, expected: 'holds' | 'fails'): string {
  return `${property} ${expected === 'holds' ? 'should hold, but fails' : 'should fail, but holds'}`;
}

export function percent(share: number): string {
  return `${Number((share * 100).toPrecision(12))}%`;
}

/** As much of a long list as is shown. */
export function firstOf<Item>(items: Iterable<Item>, most: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) === most) break;
  return taken;
}
