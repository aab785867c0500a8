// `exists u: u <= t and q at u and forall z: u < z <= t implies p at z`, and its mirror image, "until". The margin at
// each t follows from that just before it, so one pass along the margins of p and q gives them all.
import type { Goal } from '../logic/goal.js';
import { isCode, type Var } from '../logic/value.js';
import { freeInPart, variablesOfGoal, type Block, type Part, type Since } from './block.js';
import { Signal } from './signal.js';
import { OPEN } from '../run/zone.js';

/** `earlier < later`, or `<=`, perhaps with an offset. */
interface Link {
  readonly goal: Goal;
  readonly earlier: Var;
  readonly isStrict: boolean;
  readonly hasOffset: boolean;
}

/** The goals that mention both times. Nothing if one of them is no such comparison. */
function linksOf(goals: readonly Goal[], one: Var, other: Var): Link[] | undefined {
  const both = goals.filter((goal) => [one, other].every((time) => variablesOfGoal(goal).includes(time)));
  const links = both.flatMap((goal): Link[] => {
    if (goal.kind !== 'order' || goal.operator === '=' || goal.sum.times.length !== 2) return [];
    const [[a, factor], [b, opposite]] = goal.sum.times;
    if (factor !== -opposite || ![a, b].every((time) => time === one || time === other)) return [];
    const [earlier, isStrict] = [factor > 0 === !goal.negated ? a : b, (goal.operator === '<') === !goal.negated];
    return [{ goal, earlier, isStrict, hasOffset: !isCode(goal.sum.rest, 0) }];
  });
  return links.length === both.length ? links : undefined;
}

/** The block, with a part that stands for such a formula about the time `t`. Nothing if it has another shape. */
export function withSince({ variables, goals, parts, gap }: Block, t: Var): Block | undefined {
  const isOwn = (free: readonly Var[]): boolean => free.some((each) => variables.includes(each));
  const [held, ...more] = parts.filter((part) => freeInPart(part).includes(t) && isOwn(freeInPart(part)));
  if (gap || !held || more.length > 0 || held.sign > 0) return undefined;
  const [u, ...others] = freeInPart(held).filter((each) => variables.includes(each));
  const z = held.blocks[0].variables.find(({ isTime }) => isTime);
  const links = u.isTime && others.length === 0 && linksOf(goals, u, t);
  const near = links && links.find(({ hasOffset }) => !hasOffset);
  if (!z || !near || links.some((link) => link !== near && link.earlier === near.earlier)) return undefined;

  const isPast = near.earlier === u;
  const sides = held.blocks.map((block) => [linksOf(block.goals, z, u) ?? [], linksOf(block.goals, z, t) ?? []]);
  const [[[atU], [atT]]] = sides;
  const isShared = sides.every(
    ([us, ts]) => us.length * ts.length === 1 && us[0].goal === atU.goal && ts[0].goal === atT.goal,
  );
  if (!isShared || atU.hasOffset || atT.hasOffset || (atU.earlier === u) !== isPast || (atT.earlier === z) !== isPast)
    return undefined;

  const own: Block = {
    variables,
    goals: goals.filter((goal) => isOwn(variablesOfGoal(goal))),
    parts: parts.filter((part) => isOwn(freeInPart(part))),
  };
  const unheld = { ...own, parts: own.parts.filter((part) => part !== held) };
  const about = (time: Var, blocks: readonly Block[], dropped: readonly Link[]): Part => ({
    sign: 1,
    blocks: blocks.map((block) => ({
      ...block,
      variables: block.variables.filter((each) => each !== time),
      goals: block.goals.filter((goal) => !dropped.some((link) => link.goal === goal)),
    })),
  });
  const [opening, breach] = [about(u, [unheld], links), about(z, held.blocks, [atU, atT])];
  if (freeInPart(opening).includes(t) || [t, u].some((time) => freeInPart(breach).includes(time))) return undefined;

  const since: Since = {
    ...{ isPast, opening: { time: u, blocks: opening.blocks }, breach: { time: z, blocks: breach.blocks } },
    ...{ mayOpenNow: !near.isStrict, countsOpening: !atU.isStrict, countsNow: !atT.isStrict },
  };
  // Where u has to lie within a window, it is enough that some opening does: the nearer of the two then serves.
  const window: Part[] = links.length > 1 ? [{ sign: 1, blocks: [unheld] }] : [];
  return {
    variables: [],
    goals: goals.filter((goal) => !own.goals.includes(goal)),
    parts: [...parts.filter((part) => !own.parts.includes(part)), { sign: 1, blocks: [own], since }, ...window],
  };
}

/** Fills a signal with the margin at each time, given the margins of an opening and of a breach. */
export function sweepSince(since: Since, opening: Signal, breach: Signal, result: Signal): Signal {
  const { isPast, mayOpenNow, countsOpening, countsNow } = since;
  const starts = Float64Array.from([opening, breach].flatMap((each) => [...each.starts.subarray(1, each.length)]));
  const ticks = starts.map(Math.floor).sort();
  // Time is cut into instants, at the even places, and the open stretches between them.
  const cuts = ticks.filter((tick, i) => tick !== ticks[i - 1]);
  const startOf = (place: number): number => cuts[place >> 1] + (place & 1) * OPEN;
  const [opens, holds, margins] = [0, 1, 2].map(() => new Float64Array(2 * cuts.length));
  for (let place = 0; place < margins.length; place++) {
    opens[place] = opening.values[opening.stepAt(startOf(place))];
    holds[place] = 0 - breach.values[breach.stepAt(startOf(place))];
  }
  /** The best that an opening already passed still gives. */
  let carried = -Infinity;
  for (let i = 0; i < margins.length; i++) {
    const place = isPast ? i : margins.length - 1 - i;
    const [q, p] = [opens[place], holds[place]];
    const now = mayOpenNow ? Math.min(q, countsOpening && countsNow ? p : Infinity) : -Infinity;
    if (place & 1) carried = Math.min(Math.max(carried, q), p);
    margins[place] = Math.max(now, Math.min(carried, countsNow ? p : Infinity));
    if (!(place & 1)) carried = Math.max(Math.min(carried, p), Math.min(q, countsOpening ? p : Infinity));
  }
  result.reset(margins.length + 1);
  // Before the first cut there is neither an opening nor a breach.
  if (!isPast) result.values[0] = carried;
  margins.forEach((margin, place) => result.step(startOf(place), margin));
  return result;
}
