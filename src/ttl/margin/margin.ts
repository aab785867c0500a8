import { placeOf, type Span } from '../../core/diagnostic.js';
import { shortened } from '../../core/text.js';
import type { Formula } from '../../model/formula.js';
import { quote } from '../expand/build.js';
import type { Context } from '../lower/context.js';
import { lower } from '../lower/formulas.js';
import { NOTHING_FIXED } from '../verdict/query.js';
import type { Block } from './block.js';
import { Grader } from './grade.js';
import { Solver, type Best, type Decider } from './solve.js';

/** A formula taken apart for its margin, which is `sign` times the greatest margin of the blocks. */
export interface Graded {
  readonly sign: number;
  /** Absent if the formula is simply true or false. */
  readonly blocks?: readonly Block[];
  readonly isTime: boolean;
  readonly buried: readonly Formula[];
}

export interface Margin {
  /** Absent where none can be given. */
  readonly value?: number;
  /** Why there is none, or what it leaves out. */
  readonly remark?: string;
  /** Works out where it is decided. */
  readonly decider?: () => Decider | undefined;
}

export function grade(formula: Formula, span: Span, context: Context, isTime: boolean): Graded {
  const statement = { formula, truth: true, scope: context.root };
  // This shows which of its reals are times.
  if (context.isClassic) lower(statement);
  const grader = new Grader(isTime ? 'deadlines' : 'values');
  let blocks: readonly Block[] | undefined = grader.grade({
    ...{ statement, sign: -1, isAsked: true },
    place: { within: [], span },
  });
  let sign = -1;
  while (blocks?.length === 1 && blocks[0].parts.length === 1) {
    const [{ variables, goals, parts }]: readonly Block[] = blocks;
    if (variables.length + goals.length > 0) break;
    sign *= parts[0].sign;
    blocks = parts[0].blocks;
  }
  return { sign, blocks, isTime, buried: isTime ? [] : [...grader.buried] };
}

/** `holds` gives the exact verdict. It is asked only of a formula in which nothing has a margin. */
export function marginOf({ sign, blocks, isTime, buried }: Graded, context: Context, holds: () => boolean): Margin {
  const solver = new Solver(context, isTime);
  const best: Best | undefined = blocks
    ? solver.best(blocks, NOTHING_FIXED)
    : { margin: holds() ? sign * Infinity : -sign * Infinity, fixed: NOTHING_FIXED };
  if (!best) return { remark: 'it can be decided only while its comparisons are exact' };
  const value = sign * (isTime ? context.world.resolution.fromTicks(best.margin) : best.margin) + 0;
  const [first] = buried;
  const what = first?.span && `${shortened(quote(first))} (${placeOf(first.span)})`;
  if (!Number.isFinite(value)) {
    if (!what) return { value };
    const why = first.kind === 'obeys' ? 'is simply met or not' : 'lies inside a count, a measure, a choice or a scope';
    return { remark: `${what} ${why}, and no other comparison of values decides the verdict` };
  }
  const others = buried.length > 1 ? ` and ${buried.length - 1} more` : '';
  return { value, remark: what && `this takes ${what}${others} as fixed`, decider: () => solver.decider(best) };
}
