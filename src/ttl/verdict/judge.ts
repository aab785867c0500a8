import { fail } from '../../core/diagnostic.js';
import type { Property } from '../../model/property.js';
import { quotation, type Examples } from '../evidence/examples.js';
import { not } from '../logic/goal.js';
import type { Context } from '../lower/context.js';
import { lower } from '../lower/formulas.js';
import { Stuck } from '../plan/step.js';
import type { CheckResult } from '../result.js';
import { claimsOf, searchFor, wholeClaim, type Claim, type Place } from './claims.js';
import { isMet, Query } from './query.js';
import { refuse } from './refusal.js';
import { survey, type Survey } from './survey.js';

export type Judgement = Omit<CheckResult, 'property' | 'trace' | 'traceIndex'>;

interface Case {
  readonly claim: Claim;
  readonly violations: Query;
}

const NO_EVIDENCE = { vacuous: false, cutShort: false, premises: [], counterexamples: [], witnesses: [] };

/** The verdict on one property in one world. Without `examples`, every search stops at its first solution. */
export function judge(property: Property, context: Context, examples?: Examples): Judgement {
  const cases = casesOf(property, context);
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

function casesOf({ formula, span }: Property, context: Context): Case[] {
  const statement = { formula, truth: true, scope: context.root };
  let claims = claimsOf(statement, span);
  if (context.timesAmongReals.size > 0) claims = claimsOf(statement, span);
  const caseOf = (claim: Claim): Case | Stuck => {
    const { goal, variables } = searchFor(claim, ...claim.conditions, not(claim.met));
    const violations = Query.of(context, goal, variables);
    return violations instanceof Stuck ? violations : { claim, violations };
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
    : { verdict: 'fails', ...NO_EVIDENCE, cutShort: broken.every(({ claim }) => isCutShort(claim)) };
}

function failureWithEvidence(cases: readonly Case[], examples: Examples): Judgement | undefined {
  const broken = cases
    .map((each) => ({ ...each, ...survey(each.violations, examples.few) }))
    .filter(({ count }) => count > 0);
  if (broken.length === 0) return undefined;
  // Each part that fails is shown before any is shown twice.
  const chosen = broken
    .flatMap((each) => each.earliest.map((occasion, rank) => ({ ...each, occasion, rank })))
    .sort((a, b) => Math.sign(a.rank) - Math.sign(b.rank) || a.occasion.when - b.occasion.when)
    .slice(0, examples.few)
    .sort((a, b) => a.occasion.when - b.occasion.when);
  const counterexamples = chosen.map(({ claim, violations, occasion }) =>
    examples.counterexample(claim, violations, occasion),
  );
  const cutShort = counterexamples.every((each) => each.cutShort) && broken.every(({ claim }) => isCutShort(claim));
  const violations = broken.reduce((sum, { count }) => sum + count, 0);
  const atLeast = broken.some(({ isCapped }) => isCapped) || undefined;
  return { verdict: 'fails', ...NO_EVIDENCE, cutShort, violations, atLeast, counterexamples };
}

function isCutShort(claim: Claim): boolean {
  const { context } = claim.conclusion.scope;
  const before = context.deadlines;
  const hoped = lower({ ...claim.conclusion, scope: { ...claim.conclusion.scope, isHopeful: true } });
  return context.deadlines > before && isMet(context, searchFor(claim, ...claim.conditions, not(hoped)).goal) === false;
}

function success(cases: readonly Case[], context: Context, examples?: Examples): Judgement {
  const applications = cases.flatMap(({ claim }): (Survey & { claim: Claim; query?: Query })[] => {
    if (!claim.premise) return [];
    const { goal, variables } = searchFor(claim, ...claim.conditions);
    const query = Query.of(context, goal, examples ? variables : []);
    if (!(query instanceof Stuck))
      return [{ claim, query, ...survey(query, examples ? 1 : 0, examples ? Infinity : 1) }];
    // The premise may be decidable though its bindings cannot be counted.
    const applies = examples && isMet(context, goal);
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
    premises: applications.map(({ claim, count }) => {
      const place = claim.premise as Place;
      return { within: place.within, formula: quotation(place), applied: count };
    }),
    witnesses: witnesses.reduce<CheckResult['witnesses']>(
      (found, next) => (found.length < examples.few ? [...found, ...next()] : found),
      [],
    ),
  };
}
