import type { Goal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import { EMPTY, freeInPart, joined, variablesOfGoal, type Block, type Part } from './block.js';

/**
 * Ways to write a block that have the same margin, the quickest first. `isVarying` tells the variables that take many
 * values while the block is swept, whether its own or those around it.
 */
export function* arrangementsOf(block: Block, isVarying: (each: Var) => boolean): Generator<Block> {
  const apart = withSidesApart(block, isVarying) ?? withLastTimeInside(block, isVarying);
  if (apart) yield apart;
  const isComparison = ({ sign, blocks }: Part): boolean => sign > 0 && blocks.length === 1 && !!blocks[0].gap;
  const at = block.gap || block.isSum ? -1 : block.parts.findIndex(isComparison);
  yield at < 0 ? block : joined({ ...block, parts: block.parts.toSpliced(at, 1) }, block.parts[at].blocks[0]);
}

/** The greatest `x at u - x at t` over u is the greatest `x at u`, which one sweep finds for every t, less `x at t`. */
function withSidesApart(block: Block, isVarying: (each: Var) => boolean): Block | undefined {
  const halves = block.parts.length === 1 ? block.parts[0].halves : undefined;
  const isOwn = (half: Part): boolean => freeInPart(half).some((each) => block.variables.includes(each));
  const [inner, outer] = [halves?.find(isOwn), halves?.find((half) => !isOwn(half))];
  const isAround = (each: Var): boolean => isVarying(each) && !block.variables.includes(each);
  if (!inner || !outer || !freeInPart(block.parts[0]).some(isAround)) return undefined;
  return { ...EMPTY, parts: [{ sign: 1, blocks: [{ ...block, parts: [inner] }] }, outer], isSum: true };
}

/** `exists t, u` as `exists t: exists u`, so that each time is swept once, and not each pair of them. */
function withLastTimeInside(block: Block, isVarying: (each: Var) => boolean): Block | undefined {
  const { variables, goals, parts } = block;
  const isOpenTime = (each: Var): boolean => each.isTime && isVarying(each);
  const last = variables.findLast(isOpenTime);
  if (!last || block.gap) return undefined;
  const binders = goals.filter(({ kind }) => kind !== 'member' && kind !== 'default-range').map(variablesOfGoal);
  const isBoundWithIt = (each: Var): boolean =>
    binders.some((free) => free.includes(each)) && binders.every((free) => !free.includes(each) || free.includes(last));
  const inner = variables.filter((each) => each === last || (!each.isTime && isBoundWithIt(each)));
  const isInner = (free: readonly Var[]): boolean => free.some((each) => inner.includes(each));
  const goalsOf = (inside: boolean): Goal[] => goals.filter((goal) => isInner(variablesOfGoal(goal)) === inside);
  const partsOf = (inside: boolean): Part[] => parts.filter((part) => isInner(freeInPart(part)) === inside);
  const outer = variables.filter((each) => !inner.includes(each));
  const left = [...outer, ...goalsOf(false).flatMap(variablesOfGoal), ...partsOf(false).flatMap(freeInPart)];
  if (!left.some(isOpenTime)) return undefined;
  const inside: Part = { sign: 1, blocks: [{ variables: inner, goals: goalsOf(true), parts: partsOf(true) }] };
  return { variables: outer, goals: goalsOf(false), parts: [...partsOf(false), inside] };
}
