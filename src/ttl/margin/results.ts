import type { Property } from '../../model/property.js';
import type { Examples } from '../evidence/examples.js';
import type { Context } from '../lower/context.js';
import { lower } from '../lower/formulas.js';
import type { Example, Margins } from '../result.js';
import { isMet } from '../verdict/query.js';
import { grade, marginOf, type Margin } from './margin.js';

/** What `check --margins` adds to a verdict. Without `examples` it does not say where the margins are decided. */
export function marginsOf({ formula, span }: Property, holds: boolean, context: Context, examples?: Examples): Margins {
  const placeOf = (margin: Margin): Example | undefined => {
    const found = examples && margin.decider?.();
    if (!found) return undefined;
    const { gap, fixed, stretches } = found;
    const isTrue = isMet(context, lower(gap.statement), fixed) === true;
    const reason = { fixed, stretches, place: gap.place, statement: gap.statement, isMet: isTrue, grounds: [] };
    return examples.example(reason, false);
  };
  const ofValues = marginOf(grade(formula, span, context, false), context, () => holds);
  const margins = { margin: ofValues.value ?? null, marginAt: placeOf(ofValues), marginRemark: ofValues.remark };
  const deadlines = grade(formula, span, context, true);
  if (!deadlines.blocks) return margins;
  const inTime = marginOf(deadlines, context, () => holds);
  return { ...margins, timeMargin: inTime.value ?? null, timeMarginAt: placeOf(inTime) };
}
