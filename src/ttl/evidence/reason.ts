import type { Formula } from '../../model/formula.js';
import { and, freeVariables, not, type Goal } from '../logic/goal.js';
import type { Statement } from '../lower/context.js';
import { connectiveOf, lower, stateOf, unwrap } from '../lower/formulas.js';
import { declare, type Declared } from '../lower/variables.js';
import { placeIn, type Place } from '../verdict/claims.js';
import { isMet, Query, type Fixed } from '../verdict/query.js';
import type { Occasion } from '../verdict/survey.js';
import { earliestInstance, type Instance } from './instants.js';

/** How far an explanation has come. */
export interface Trail {
  readonly fixed: Fixed;
  readonly stretches: readonly NonNullable<Occasion['stretch']>[];
  readonly place: Place;
  /** What else the verdict rests on, such as the premises, so that a view shows their atoms too. */
  readonly grounds: readonly Goal[];
}

export interface Reason extends Trail {
  readonly statement: Statement;
  readonly isMet: boolean;
}

export function extended(trail: Trail, { fixed, stretch }: Instance): Trail {
  return { ...trail, fixed, stretches: stretch ? [...trail.stretches, stretch] : trail.stretches };
}

/** Follows a statement that is known to be met, or known not to be, down to the part that makes it so. */
export function reasonFor(statement: Statement, met: boolean, outer: Trail): Reason {
  const { formula, truth, scope } = statement;
  const trail = { ...outer, place: placeIn(outer.place, formula) };
  const here = { ...trail, statement, isMet: met };
  // The words of an expansion say more than any part of it would.
  const isQuoted = 'text' in formula;
  const inner = unwrap(statement);
  if (inner) return isQuoted && formula.kind === 'not' ? here : reasonFor(inner, met, trail);
  const state = stateOf(statement);
  if (state) return keepingWords(reasonFor(state, met === truth, trail), here);
  if (formula.kind === 'forall' || formula.kind === 'exists') {
    const isExistential = (formula.kind === 'exists') === truth;
    if (isExistential !== met) return (isExistential && firstUnmetStep(formula, here)) || here;
    const declared = declare(formula.variables, scope);
    const body = { formula: formula.body, truth, scope: declared.scope };
    const instance = instanceWith(met ? lower(body) : not(lower(body)), declared, trail);
    if (!instance?.isComplete) return here;
    const reason = reasonFor(body, met, extended(trail, instance));
    return isQuoted ? { ...reason, place: trail.place } : reason;
  }
  const connective = connectiveOf(statement);
  if (!connective || (isQuoted && !met)) return here;
  const { parts, needsAll } = connective;
  if (formula.kind === 'implies' && truth && !met)
    return reasonFor(parts[1], met, { ...trail, grounds: [...trail.grounds, lower(parts[0])] });
  if (needsAll !== met) {
    const decisive = parts.find((part) => isMet(scope.context, lower(part), trail.fixed) === met);
    return decisive ? reasonFor(decisive, met, trail) : here;
  }
  // Every part counts, and each may have witnesses or counterexamples of its own.
  const last = parts.reduce<Trail>((before, part) => {
    const reason = reasonFor(part, met, before);
    return { ...reason, place: trail.place, grounds: [...reason.grounds, lower(reason.statement)] };
  }, trail);
  return { ...last, statement: { ...statement, formula: { kind: 'truth', value: truth === met } }, isMet: met };
}

/** `p at t + 1` says more than `p`. */
function keepingWords(inner: Reason, outer: Reason): Reason {
  const isSame = outer.statement.formula.kind === 'holds' && inner.statement.formula === outer.statement.formula.state;
  return isSame && outer.statement.formula.truth === 'true' && !inner.place.text
    ? { ...inner, place: outer.place }
    : inner;
}

function instanceWith(goal: Goal, { variables, scope, ranges }: Declared, { fixed }: Trail): Instance | undefined {
  const used = variables.filter((each) => freeVariables(goal).includes(each));
  return earliestInstance(Query.of(scope.context, and(goal, ...ranges()), used, fixed));
}

/** Of `in order p, q, r`, how far the trace gets. */
function firstUnmetStep(
  { variables, body }: Formula & { kind: 'forall' | 'exists' },
  here: Reason,
): Reason | undefined {
  if (body.kind !== 'and' || !body.operands.every((step) => 'text' in step)) return undefined;
  const declared = declare(variables, here.statement.scope);
  let trail: Trail = here;
  for (const step of body.operands) {
    const statement: Statement = { formula: step, truth: true, scope: declared.scope };
    const goal = lower(statement);
    const instance = instanceWith(goal, declared, trail);
    if (!instance) return { ...trail, place: placeIn(trail.place, statement.formula), statement, isMet: false };
    trail = { ...extended(trail, instance), grounds: [...trail.grounds, goal] };
  }
  return undefined;
}
