import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { Expr, Formula } from '../../model/formula.js';
import { descendants, type Node } from '../../model/walk.js';
import { minus, soleVariable, valueOf, variablesOfLinear, type Linear } from '../logic/linear.js';
import { isFiniteDomain, isTimed, type Var } from '../logic/value.js';

// Which comparisons have a margin. Each side is given as the values of its cases.

export type Compare = Formula & { kind: 'compare' };
export type Sides = readonly [readonly Linear[], readonly Linear[]];

export function isEquation({ operator }: Compare): boolean {
  return operator === '=' || operator === '!=';
}

function isTime(side: Linear): boolean {
  return side.times.length > 0 || isTimed(valueOf(side));
}

function isCounted(side: Linear): boolean {
  return variablesOfLinear(side).some(({ grid }) => grid);
}

function isListed({ declaration, domain }: Var): boolean {
  return !!declaration && !!domain && isFiniteDomain(domain);
}

/** Times and names are no values, and nor are numbered agents. An equation that gives a variable its value is exact. */
export function comparesValues(formula: Compare, sides: Sides, boundByEquation: ReadonlySet<Var>): boolean {
  const all = sides.flat();
  if (all.some((side) => isTime(side) || isCounted(side))) return false;
  const isName = ({ rest }: Linear): boolean =>
    rest.kind === 'compound' || (rest.kind === 'code' && rest.code >= FIRST_SYMBOL);
  if (sides.some((cases) => cases.every(isName))) return false;
  const isAgent = (side: Linear): boolean =>
    variablesOfLinear(side).length > 0 && variablesOfLinear(side).every(isListed);
  if (all.every(isAgent)) return false;
  const isPicked = (sole: Var | undefined): boolean => !!sole && (isListed(sole) || boundByEquation.has(sole));
  return !(isEquation(formula) && all.map(soleVariable).some(isPicked));
}

/**
 * A bound that the property sets on how late something may be, as in `u <= t + 5`, or on a measured time, as in
 * `duration of p < 5`. `isAsked` says whether the property is helped by the comparison, or by its opposite, and
 * `sought` are the times of which it asks for one. A bound on any other only says which times are meant.
 */
export function isDeadline(formula: Compare, sides: Sides, isAsked: boolean, sought: ReadonlySet<Var>): boolean {
  const [all, written] = [sides.flat(), [formula.left, formula.right]];
  if (isEquation(formula) || !all.some(isTime) || all.some(isCounted)) return false;
  const isScopeEnd = (side: Expr): boolean => side.kind === 'variable' && side.name.startsWith('#_');
  if (written.some((side) => side.kind === 'edge' || isScopeEnd(side))) return false;
  if (all.every(({ times }) => times.length === 0)) return formula.span !== undefined;
  const isOrderOfTimes = written.every(({ kind }) => kind === 'variable') && all.every((side) => soleVariable(side));
  const difference = minus(sides[0][0], sides[1][0]);
  const [innermost] = difference.times.toSorted(([a], [b]) => b.id - a.id);
  if (isOrderOfTimes || !innermost || (formula.span && !sought.has(innermost[0]))) return false;
  return innermost[1] > 0 === (formula.operator.startsWith('<') === isAsked);
}

/** What compares values inside a count, a duration or the like, where a margin cannot follow it. */
export function buriedIn(node: Node): Formula[] {
  const inside = [...descendants(node)];
  const reals = inside.flatMap((each) => ('variables' in each ? each.variables : []));
  const isValue = (part: Node): boolean =>
    part.kind === 'value' ||
    (part.kind === 'variable' && reals.some(({ name, sort }) => name === part.name && sort.kind === 'real'));
  const isNumber = (side: Expr): boolean => side.kind === 'constant' && typeof side.value === 'number';
  return inside.filter((each): each is Formula => {
    if (each.kind !== 'compare' || each === node || !each.span) return each.kind === 'obeys';
    return [...descendants(each)].some(isValue) && (!isEquation(each) || [each.left, each.right].some(isNumber));
  });
}
