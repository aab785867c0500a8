import { fail } from '../core/diagnostic.js';
import { variablesOf, type Link, type PatternStatement } from './syntax.js';

const MOST_GROUPS = 500;

/**
 * Maximal unification, worked out ahead of the run. A context has an instance for each way in which active instances
 * of its cues agree on their shared slots and fill every slot. Further cues that agree cannot change a full binding,
 * so it is enough to join the smallest groups of cues that fill every slot. A group also needs one positive cue,
 * without which the instance could not become active.
 */
export function unifyingGroups({ name, slots, links, span }: PatternStatement): Link[][] {
  const needs = slots.map((slot) => links.filter((link) => variablesOf(link).some(({ text }) => text === slot.text)));
  needs.push(links.filter((link) => link.weight.value > 0));
  let groups: Link[][] = [[]];
  for (const need of needs) {
    const grown = groups.flatMap((group) =>
      need.some((link) => group.includes(link)) ? [group] : need.map((link) => [...group, link]),
    );
    if (grown.length > MOST_GROUPS && groups.length > 1) {
      fail('scream-too-wide', `The cues of ${name.text} can fill its slots in more than ${MOST_GROUPS} ways.`, {
        span,
        suggestion: 'Gather the cues of each slot in a context of their own.',
      });
    }
    groups = groups.length > 1 ? smallest(grown) : grown;
  }
  return groups;
}

function smallest(groups: readonly Link[][]): Link[][] {
  const kept: Link[][] = [];
  for (const group of groups.toSorted((a, b) => a.length - b.length)) {
    if (!kept.some((smaller) => smaller.every((link) => group.includes(link)))) kept.push(group);
  }
  return kept;
}
