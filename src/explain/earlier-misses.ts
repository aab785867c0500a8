import { WILDCARD } from '../core/pattern.js';
import type { Time } from '../core/time.js';
import type { Bindings } from '../model/evaluate.js';
import type { Rule } from '../model/model.js';
import { conditionOf, descendants, variablesOf } from '../model/walk.js';
import { atomPattern, type Lookup } from './lookup.js';
import { nearestMiss, type NearestMiss } from './obstacles.js';
import { Snapshot } from './snapshot.js';

/** Of each atom that a rule reads, only this many of the latest intervals are tried. */
const MOST_INTERVALS = 500;

interface TimedMiss extends NearestMiss {
  readonly time: Time;
}

export function missAt(state: Snapshot, rule: Rule, given: Bindings): NearestMiss {
  return nearestMiss(state, variablesOf(rule), { formula: conditionOf(rule), truth: true }, given);
}

/**
 * Where a firing at any time from `from` to `to` would have done, the times at which the rule came nearest: with the
 * fewest conjuncts unmet, and then with its comparisons closest. Two misses as near, for other reasons, both count.
 */
export function nearestTimes(lookup: Lookup, rule: Rule, given: Bindings, from: Time, to: Time): Time[] {
  if (from >= to) return [to];
  const [latest, ...earlier] = [to, ...changesOfInputs(lookup, rule, given, from, to)].map((time) => ({
    time,
    ...missAt(new Snapshot(lookup, time), rule, given),
  }));
  const fewest = earlier.reduce((least, { unmet }) => Math.min(least, unmet), latest.unmet);
  const nearest = new Map<string, TimedMiss>();
  for (const miss of [latest, ...earlier].filter(({ unmet }) => unmet === fewest)) {
    const reasons = miss.obstacles.map(({ goal }) => goal.span?.from).join();
    const rival = nearest.get(reasons);
    if (!rival || gapOf(lookup, miss) < gapOf(lookup, rival)) nearest.set(reasons, miss);
  }
  return [...nearest.values()].slice(0, 2).map(({ time }) => time);
}

/** The latest first. */
function changesOfInputs(lookup: Lookup, rule: Rule, given: Bindings, from: Time, to: Time): Time[] {
  const times = new Set([from]);
  for (const node of descendants(conditionOf(rule))) {
    if (node.kind !== 'atom' && node.kind !== 'value') continue;
    const args = node.atom.args.map((arg) =>
      arg.kind === 'constant' ? arg.value : ((arg.kind === 'variable' ? given.get(arg.name) : undefined) ?? WILDCARD),
    );
    const pattern = atomPattern(node.atom.name, node.kind === 'value' ? [...args, WILDCARD] : args);
    for (const time of lookup.boundsUpTo(pattern, to, MOST_INTERVALS)) if (time > from && time < to) times.add(time);
  }
  return [...times].sort((a, b) => b - a);
}

/** How far apart the sides of the unmet comparisons are. */
function gapOf(lookup: Lookup, { time, obstacles, bindings }: TimedMiss): number {
  const state = new Snapshot(lookup, time);
  return obstacles.reduce((sum, { goal: { formula } }) => {
    if (formula.kind !== 'compare' || formula.operator === '=' || formula.operator === '!=') return sum;
    const [left, right] = [formula.left, formula.right].map((side) => state.valueOf(side, bindings));
    return sum + (typeof left === 'number' && typeof right === 'number' ? Math.abs(left - right) : Infinity);
  }, 0);
}
