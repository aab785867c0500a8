import { fail, warning, type Diagnostic, type Span } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import type { Claim, Experiment } from '../model/experiment.js';
import type { Property } from '../model/property.js';
import { isAcrossTraces } from '../ttl/check.js';
import type { Plan, PlannedClaim, PlannedExpectation } from './plan.js';
import type { ExperimentRequest } from './request.js';

type PlannedProperties = Pick<Plan, 'properties' | 'across' | 'expectations' | 'claims'>;

/**
 * An experiment checks the properties that it names, or all of its file's if it names none, and all of a further
 * file's. Those that nothing names are expected to hold. Unfinished classic properties go to `diagnostics`.
 */
export function planProperties(
  own: readonly Property[],
  further: readonly Property[],
  experiment: Experiment | undefined,
  request: ExperimentRequest,
  diagnostics: Diagnostic[],
): PlannedProperties {
  const known = checkable([...own, ...further]);
  const { checks = [], expectations = [] } = experiment ?? {};
  const claims = [...(experiment?.claims ?? []), ...(request.claims ?? [])];
  const named = new Set([...checks, ...[...expectations, ...claims].map(({ property }) => property)]);
  for (const name of [...named, ...(request.properties ?? [])]) findProperty(known, name);

  const namesNone = checks.length + expectations.length + (experiment?.claims.length ?? 0) === 0;
  const asked = request.properties?.concat(request.claims?.map(({ property }) => property) ?? []);
  const isWanted = (property: Property): boolean =>
    asked?.includes(property.name) ?? (namesNone || named.has(property.name) || further.includes(property));
  const wanted = [...known.values()].filter(isWanted);
  diagnostics.push(...wanted.flatMap(({ errors = [] }) => errors));
  const chosen = wanted.filter(({ errors }) => !errors?.length);
  const isChosen = ({ property }: { property: string }): boolean => chosen.some(({ name }) => name === property);
  if (request.check && checkable(further).size === 0)
    diagnostics.push(warning('no-properties', `${request.check.name} holds no property to check.`));

  const across = chosen.filter(isAcrossTraces).map(({ name }) => name);
  for (const { property, variants, where, span } of expectations) {
    if (across.includes(property) && (variants || where)) failAcross(property, 'be expected of some runs only', span);
  }
  return {
    properties: chosen.map(({ name }) => name).filter((name) => !across.includes(name)),
    across,
    expectations: [
      ...expectations
        .filter(isChosen)
        .map(({ property, verdict, variants, where }) => ({ property, verdict, variants, where })),
      ...chosen
        .filter(({ name }) => !named.has(name))
        .map(({ name }): PlannedExpectation => ({ property: name, verdict: 'holds' })),
    ],
    claims: claims.filter(isChosen).map((claim) => planClaim(claim, across)),
  };
}

/** The properties without parameters, by name. Of two with one name the later stands. */
export function checkable(properties: readonly Property[]): Map<string, Property> {
  return new Map(properties.filter(({ parameters }) => parameters.length === 0).map((each) => [each.name, each]));
}

export function findProperty(known: ReadonlyMap<string, Property>, name: string): Property {
  return (
    known.get(name) ??
    fail('unknown-property', `There is no property ${name} without parameters.`, {
      suggestion: didYouMean(name, known.keys()),
    })
  );
}

function planClaim({ property, bound, share, confidence, span }: Claim, across: readonly string[]): PlannedClaim {
  if (across.includes(property)) failAcross(property, 'hold in a share of them', span);
  if (!(confidence >= 0.5 && confidence < 1))
    fail('bad-claim', `The confidence of a claim must be at least 50% and below 100%.`, { span });
  if (!(share > 0 && share < 1)) {
    fail('bad-claim', `No number of runs can decide a claim about ${share * 100}% of runs.`, {
      span,
      suggestion: `Claim a share between 0% and 100%, such as 99%, or write: expect ${property}`,
    });
  }
  return { property, bound, share, confidence };
}

function failAcross(property: string, cannot: string, span?: Span): never {
  fail('across-runs', `${property} is checked once, on all runs together, so it cannot ${cannot}.`, { span });
}
