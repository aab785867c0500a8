import { fail } from '../../core/diagnostic.js';
import type { Property } from '../../model/property.js';
import { quotation, type Examples } from '../evidence/examples.js';
import { not } from '../logic/goal.js';
import type { Context } from '../lower/context.js';
import { lower } from '../lower/formulas.js';
import { Stuck } from '../plan/step.js';
import type { CheckResult, Premise } from '../result.js';
import { claimsOf, searchFor, wholeClaim, type Claim, type Place } from './claims.js';
import { isMet, Query } from './query.js';
import { refuse } from './refusal.js';
import { survey, type Survey } from './survey.js';

export type Judgement = Omit<CheckResult, 'property' | 'trace' | 'traceIndex'>;

/** One claim of a property, with the searches that decide it. Those for the remarks are planned when first needed. */
export class Case {
  private realViolations?: Query | Stuck | null;
  private applications?: Query | Stuck;

  constructor(
    readonly claim: Claim,
    readonly violations: Query,
    private readonly context: Context,
  ) {}

  /** Whether each violation is an obligation that the end of the trace left pending. */
  isCutShort(): boolean {
    const { claim, context } = this;
    if (this.realViolations === undefined) {
      const before = context.deadlines;
      const excused = lower({ ...claim.conclusion, scope: { ...claim.conclusion.scope, excusesPending: true } });
      const { goal } = searchFor(claim, ...claim.conditions, not(excused));
      this.realViolations = context.deadlines > before ? Query.of(context, goal) : null;
    }
    return this.realViolations instanceof Query && !this.realViolations.hasSolution();
  }

  /** Whether the premises ever held together. Nothing if that cannot be decided. */
  applies(): boolean | undefined {
    this.applications ??= Query.of(this.context, searchFor(this.claim, ...this.claim.conditions).goal);
    return this.applications instanceof Stuck ? undefined : this.applications.hasSolution();
  }
}

const NO_EVIDENCE = { vacuous: false, cutShort: false, premises: [], counterexamples: [], witnesses: [] };

/** The verdict on one property in one world. Without `examples`, every search stops at its first solution. */
export function judge(property: Property, cases: readonly Case[], context: Context, examples?: Examples): Judgement {
  const judgement =
    (examples ? failureWithEvidence(cases, examples) : failure(cases)) ?? success(cases, context, examples);
  const { notFinite } = context;
  if (notFinite.count > 0) {
    notFinite.isExcused = true;
    if (cases.some(({ violations }) => violations.hasSolution()) === (judgement.verdict === 'holds')) {
      fail('not-finite', `The verdict on ${property.name} depends on a number that is not finite.`, {
        span: notFinite.span ?? property.span,
        suggestion: 'Look for a division by zero, or the root or logarithm of a negative number.',
      });
    }
  }
  return judgement;
}

/** It throws if the property cannot be decided. */
export function compileProperty({ formula, span }: Property, context: Context): Case[] {
  const statement = { formula, truth: true, scope: context.root };
  let claims = claimsOf(statement, span);
  if (context.timesAmongReals.size > 0) claims = claimsOf(statement, span);
  const caseOf = (claim: Claim): Case | Stuck => {
    const { goal, variables } = searchFor(claim, ...claim.conditions, not(claim.met));
    const violations = Query.of(context, goal, variables);
    return violations instanceof Stuck ? violations : new Case(claim, violations, context);
  };
  const cases = claims.map(caseOf);
  const stuck = cases.find((each) => each instanceof Stuck);
  if (!stuck) return cases as Case[];
  // A verdict may be within reach even though the violations are too many to name.
  const whole = caseOf(wholeClaim(statement, span));
  return whole instanceof Stuck ? refuse(stuck, span) : [whole];
}

function failure(cases: readonly Case[]): Judgement | undefined {
  const broken = cases.filter(({ violations }) => violations.hasSolution());
  return broken.length === 0
    ? undefined
    : { verdict: 'fails', ...NO_EVIDENCE, cutShort: broken.every((each) => each.isCutShort()) };
}

function failureWithEvidence(cases: readonly Case[], examples: Examples): Judgement | undefined {
  const broken = cases
    .map((part) => ({ part, ...survey(part.violations, examples.few) }))
    .filter(({ count }) => count > 0);
  if (broken.length === 0) return undefined;
  // Each part that fails is shown before any is shown twice.
  const chosen = broken
    .flatMap((each) => each.earliest.map((occasion, rank) => ({ ...each, occasion, rank })))
    .sort((a, b) => Math.sign(a.rank) - Math.sign(b.rank) || a.occasion.when - b.occasion.when)
    .slice(0, examples.few)
    .sort((a, b) => a.occasion.when - b.occasion.when);
  const counterexamples = chosen.map(({ part, occasion }) =>
    examples.counterexample(part.claim, part.violations, occasion),
  );
  const cutShort = counterexamples.every((each) => each.cutShort) && broken.every(({ part }) => part.isCutShort());
  const violations = broken.reduce((sum, { count }) => sum + count, 0);
  const atLeast = broken.some(({ isCapped }) => isCapped) || undefined;
  return { verdict: 'fails', ...NO_EVIDENCE, cutShort, violations, atLeast, counterexamples };
}

function success(cases: readonly Case[], context: Context, examples?: Examples): Judgement {
  const applications = cases.flatMap((part): (Survey & { claim: Claim; query?: Query })[] => {
    const { claim } = part;
    if (claim.premises.length === 0) return [];
    if (examples) {
      const { goal, variables } = searchFor(claim, ...claim.conditions);
      const query = Query.of(context, goal, variables);
      if (!(query instanceof Stuck)) return [{ claim, query, ...survey(query, 1) }];
    }
    // The premise may be decidable though its bindings cannot be counted.
    const applies = part.applies();
    return applies === undefined ? [] : [{ claim, count: Number(applies), isCapped: applies, earliest: [] }];
  });
  const isIdle = ({ group }: Claim): boolean =>
    !group || applications.every(({ claim, count }) => claim.group !== group || count === 0);
  const vacuous = applications.some(({ claim, count }) => count === 0 && isIdle(claim));
  if (!examples) return { verdict: 'holds', ...NO_EVIDENCE, vacuous };
  const witnesses = cases.flatMap(({ claim }) => {
    if (claim.group) return [];
    const { query, earliest } = applications.find((each) => each.claim === claim) ?? {};
    return [
      query && earliest?.[0] ? () => examples.application(claim, query, earliest[0]) : () => examples.witness(claim),
    ];
  });
  return {
    ...{ verdict: 'holds', ...NO_EVIDENCE, vacuous, violations: 0 },
    applied: applications.length > 0 ? applications.reduce((sum, { count }) => sum + count, 0) : undefined,
    atLeast: applications.some(({ isCapped }) => isCapped) || undefined,
    premises: premisesOf(applications, context),
    witnesses: witnesses.reduce<CheckResult['witnesses']>(
      (found, next) => (found.length < examples.few ? [...found, ...next()] : found),
      [],
    ),
  };
}

/** Claims that never applied for the same reason give it once. */
function premisesOf(applications: readonly { claim: Claim; count: number }[], context: Context): Premise[] {
  const told = new Set<Place>();
  return applications.flatMap(({ claim, count }): Premise[] => {
    const { premises, conditions } = claim;
    const holds = (from: number, to: number): boolean | undefined =>
      isMet(context, searchFor(claim, ...conditions.slice(from, to)).goal);
    // An inner premise is not to blame where an outer one has already failed.
    const place =
      premises.slice(0, -1).find(({ position }) => count === 0 && holds(0, position + 1) === false) ??
      premises[premises.length - 1];
    const premise = { within: place.within, formula: quotation(place), applied: count };
    if (count > 0) return [premise];
    if (told.has(place)) return [];
    told.add(place);
    const heldOtherwise = conditions.length > 1 && holds(place.position, place.position + 1);
    return [heldOtherwise ? { ...premise, heldOtherwise } : premise];
  });
}
