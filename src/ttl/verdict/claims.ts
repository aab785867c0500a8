import type { Span } from '../../core/diagnostic.js';
import type { Formula } from '../../model/formula.js';
import type { Expanded } from '../expand/build.js';
import { and, freeVariables, not, type Goal } from '../logic/goal.js';
import type { Var } from '../logic/value.js';
import type { Statement } from '../lower/context.js';
import { connectiveOf, lower, stateOf, unwrap } from '../lower/formulas.js';
import { declare, type Declared } from '../lower/variables.js';

/** Where a statement lies: in which named properties, and in what text. */
export interface Place {
  readonly within: readonly string[];
  readonly span: Span;
  readonly text?: string;
}

/** The place of a formula that lies directly in another. One that nobody wrote keeps the other's. */
export function placeIn(outer: Place, formula: Expanded): Place {
  const within = formula.kind === 'named' && formula.name ? [...outer.within, formula.name] : outer.within;
  return formula.span ? { within, span: formula.span, text: formula.text } : { ...outer, within };
}

/** For all values of some variables that meet some premises, a conclusion. A property is a list of these. */
export interface Claim {
  readonly declared: readonly Declared[];
  /** The premises, and the guards of patterns. */
  readonly conditions: readonly Goal[];
  /** From the outermost, each with its position among the conditions. */
  readonly premises: readonly (Place & { readonly position: number })[];
  readonly conclusion: Statement;
  readonly place: Place;
  /** Claims that share this are vacuous only together. */
  readonly group?: Formula;
  readonly met: Goal;
}

type Frame = Omit<Claim, 'conclusion' | 'met'>;

export function wholeClaim(conclusion: Statement, span: Span): Claim {
  return {
    declared: [],
    conditions: [],
    premises: [],
    conclusion,
    place: { within: [], span },
    met: lower(conclusion),
  };
}

/** Takes a formula apart through its outer universals, implications and conjunctions. */
export function claimsOf(statement: Statement, span: Span): Claim[] {
  return splitClaims(statement, { declared: [], conditions: [], premises: [], place: { within: [], span } });
}

function splitClaims(statement: Statement, outer: Frame): Claim[] {
  const { truth, scope } = statement;
  const formula: Expanded = statement.formula;
  scope.context.spend(formula.span);
  const claim = { ...outer, place: placeIn(outer.place, formula), group: formula.isOneClaim ? formula : outer.group };
  const leaf = (): Claim[] => [{ ...outer, conclusion: statement, met: lower(statement) }];
  if (formula.isWhole) return leaf();
  const inner = unwrap(statement);
  if (inner) return splitClaims(inner, claim);
  if (formula.kind === (truth ? 'forall' : 'exists')) {
    const declared = declare(formula.variables, scope);
    return splitClaims(
      { formula: formula.body, truth, scope: declared.scope },
      { ...claim, declared: [...claim.declared, declared] },
    );
  }
  if (formula.kind === 'implies' && truth) {
    const condition = not(lower({ formula: formula.premise, truth: false, scope }));
    const written: Expanded = formula.premise;
    const premise = { ...placeIn(claim.place, written), within: claim.place.within, position: claim.conditions.length };
    const premises = written.isGuard ? claim.premises : [...claim.premises, premise];
    return splitClaims(
      { formula: formula.conclusion, truth, scope },
      { ...claim, premises, conditions: [...claim.conditions, condition] },
    );
  }
  const connective = connectiveOf(statement);
  const isBare = claim.declared.length + claim.conditions.length === 0;
  if (connective?.needsAll && (isBare || connective.parts.every((part) => isClaim(part.formula)))) {
    return connective.parts.flatMap((part) => splitClaims(part, claim));
  }
  const state = truth && formula.kind === 'holds' && isClaim(formula.state) ? stateOf(statement) : undefined;
  return state ? splitClaims(state, claim) : leaf();
}

function isClaim(formula: Formula): boolean {
  if (formula.kind === 'named') return isClaim(formula.body);
  if (formula.kind === 'and') return formula.operands.every(isClaim);
  return ['forall', 'implies', 'pattern', 'obeys'].includes(formula.kind);
}

/** Some goals within a claim's sorts, and those of its variables that they are about. */
export function searchFor({ declared }: Claim, ...goals: Goal[]): { goal: Goal; variables: Var[] } {
  const used = new Set(goals.flatMap(freeVariables));
  const variables = declared.flatMap((each) => each.variables).filter((each) => used.has(each));
  return { goal: and(...goals, ...declared.flatMap((each) => each.ranges())), variables };
}
