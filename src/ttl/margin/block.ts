import type { Comparison } from '../../model/formula.js';
import { freeVariables, type Goal } from '../logic/goal.js';
import { variablesOfLinear, type Linear } from '../logic/linear.js';
import type { Var } from '../logic/value.js';
import type { Statement } from '../lower/context.js';
import type { Place } from '../verdict/claims.js';

/**
 * `exists u: t <= u and x at u > 3`, taken apart. What is simply true or false stays a goal, for the checker to solve.
 * The margin of a block is the greatest, over those solutions, of the least margin of its parts; without one it is -∞.
 */
export interface Block {
  readonly variables: readonly Var[];
  readonly goals: readonly Goal[];
  readonly parts: readonly Part[];
  /** In the block of one comparison, whose goals look up its two sides. */
  readonly gap?: Gap;
  /** The margins of the parts are added, where each is one side of a comparison. */
  readonly isSum?: boolean;
}

/** The greatest margin of some blocks, or its negative. */
export interface Part {
  readonly sign: 1 | -1;
  readonly blocks: readonly Block[];
  /** Of an inequality, or a sum in one: the same with only the left side or term, and with only the right. */
  readonly halves?: readonly [Part, Part];
  readonly since?: Since;
}

/** Nothing has breached a state since an opening, or will until one. */
export interface Since {
  readonly isPast: boolean;
  /** Each is about its own time alone. */
  readonly opening: { readonly time: Var; readonly blocks: readonly Block[] };
  readonly breach: { readonly time: Var; readonly blocks: readonly Block[] };
  /** Whether the opening may be at the very time in question, and whether a breach counts at either of those two. */
  readonly mayOpenNow: boolean;
  readonly countsOpening: boolean;
  readonly countsNow: boolean;
}

export interface Gap {
  readonly operator: Comparison;
  readonly left: Linear;
  readonly right: Linear;
  /** It is between times, and counted in ticks. */
  readonly isTime: boolean;
  readonly statement: Statement;
  readonly place: Place;
}

export const EMPTY: Block = { variables: [], goals: [], parts: [] };

export function variablesOfGoal(goal: Goal): readonly Var[] {
  return goal.kind === 'default-range' ? [goal.variable] : freeVariables(goal);
}

/** The variables that the margin of a solution depends on. */
export function gradedVariables({ parts, gap }: Block): Var[] {
  return [...parts.flatMap(freeInPart), ...(gap ? [gap.left, gap.right].flatMap(variablesOfLinear) : [])];
}

const FREE = new WeakMap<Part, Var[]>();

export function freeInPart(part: Part): Var[] {
  const freeIn = (block: Block): Var[] =>
    [...block.goals.flatMap(variablesOfGoal), ...gradedVariables(block)].filter(
      (each) => !block.variables.includes(each),
    );
  if (!FREE.has(part)) FREE.set(part, [...new Set(part.blocks.flatMap(freeIn))]);
  return FREE.get(part) as Var[];
}

/** Whether its margin at a time depends on other times than that one. */
export function looksAround({ blocks }: Part): boolean {
  return blocks.some(({ variables, parts }) => variables.some(({ isTime }) => isTime) || parts.some(looksAround));
}

/** The conjunction of two blocks. */
export function joined(one: Block, other: Block): Block {
  return {
    variables: [...one.variables, ...other.variables],
    goals: [...one.goals, ...other.goals],
    parts: [...one.parts, ...other.parts],
    gap: one.gap ?? other.gap,
  };
}
