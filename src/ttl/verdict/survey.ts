import type { Code } from '../../core/term-table.js';
import { atomsIn, freeVariables } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import type { Planned } from '../plan/step.js';
import type { Machine } from '../run/machine.js';
import { Solutions } from '../run/solutions.js';
import type { Fixed, Query } from './query.js';

/** One binding, with a maximal stretch of its first open time, in the bounds of a zone. */
export interface Occasion {
  readonly fixed: Fixed;
  readonly stretch?: { readonly time: Var; readonly low: number; readonly high: number };
  /** In ticks, to put occasions in order. */
  readonly when: number;
}

export interface Survey {
  readonly count: number;
  readonly isCapped: boolean;
  readonly earliest: readonly Occasion[];
}

/** Counting stops after this many solutions, or after twice as many as the states in question have rows. */
const MOST_COUNTED = 1_000_000;

/** Counts the occasions of a query, and gives the earliest few. */
export function survey(query: Query, few: number, cap = Infinity): Survey {
  if (query.isOverPairs && !query.hasSolution()) return { count: 0, isCapped: false, earliest: [] };
  const { variables, plan, fixed, environment } = query;
  const keys = variables.filter((each) => plan.bound.has(each) && !fixed.has(each));
  const time = variables.find((each) => !plan.bound.has(each));
  const rowCount = atomsIn(query.goal).reduce(
    (sum, { name, args }) => sum + environment.world.sizeOf(name, args.length),
    0,
  );
  const most = Math.min(cap, Math.max(MOST_COUNTED, 2 * rowCount * environment.world.runs.length));
  const earliest: Occasion[] = [];
  const isEarly = (when: number): boolean => earliest.length < few || (few > 0 && when < earliest[few - 1].when);
  const keep = (when: number, values: readonly Code[], low: number, high: number): void => {
    const bound = new Map([...fixed, ...keys.map((key, i) => [key, values[i]] as const)]);
    earliest.push({ fixed: bound, stretch: time && { time, low, high }, when });
    earliest.sort((a, b) => a.when - b.when).splice(few);
  };

  if (plan.steps.every((step) => isDistinct(step, keys, time))) {
    let count = 0;
    const isCapped = query.run((machine) => {
      const { zone, slots } = machine;
      const [dimension, when] = [time ? machine.dimensionOf(time) : 0, timing(keys, time, machine)];
      return () => {
        if (isEarly(when()))
          keep(
            when(),
            keys.map(({ id }) => slots[id]),
            zone.low(dimension),
            zone.high(dimension),
          );
        return ++count >= most;
      };
    }, time);
    return { count, isCapped, earliest };
  }

  const found = new Solutions(keys.length, 1);
  const isCapped = query.run((machine) => {
    const { zone, slots } = machine;
    const [dimension, when] = [time ? machine.dimensionOf(time) : 0, timing(keys, time, machine)];
    return () => {
      const row = found.add(zone.low(dimension), zone.high(dimension));
      for (let i = 0; i < keys.length; i++) found.set(row, i, slots[keys[i].id]);
      found.set(row, keys.length, when());
      return found.length >= most;
    };
  }, time);
  const rows = found.merged(environment.world.terms);
  for (const row of rows) {
    const when = found.get(row, keys.length);
    if (isEarly(when))
      keep(
        when,
        keys.map((_, i) => found.get(row, i)),
        found.low(row),
        found.high(row),
      );
  }
  return { count: rows.length, isCapped, earliest };
}

/** When a solution lies: by its open time, or else by its first variable that is a time of any kind. */
function timing(keys: readonly Var[], time: Var | undefined, machine: Machine): () => number {
  const { zone, slots, resolution, environment } = machine;
  if (time) {
    const dimension = machine.dimensionOf(time);
    return () => zone.low(dimension);
  }
  const key = keys.find(({ isTime, grid }) => isTime || grid);
  if (!key) return () => 0;
  const pieces = key.grid === 'pieces' ? environment.pieces() : undefined;
  return () => resolution.toTicks(pieces ? pieces.timeOf(slots[key.id]) : slots[key.id]);
}

/** Whether no two solutions of a step have the same keys and stretches that touch. Then none has to be kept. */
function isDistinct(
  { goal, bound, binds, isTest, between, nearest }: Planned,
  keys: readonly Var[],
  time: Var | undefined,
): boolean {
  const open = freeVariables(goal).filter((each) => each.isTime && !bound.has(each) && !binds.includes(each));
  if (between || nearest || open.some((each) => each !== time)) return false;
  if (isTest) return goal.kind === 'not' || open.length === 0;
  if (goal.kind === 'compare' || goal.kind === 'order') return true;
  const hasOneTruth = goal.kind === 'atom' && (goal.truths & (goal.truths - 1)) === 0;
  return (hasOneTruth || goal.kind === 'member') && binds.every((each) => keys.includes(each));
}
