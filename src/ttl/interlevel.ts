import { warning, type Diagnostic } from '../core/diagnostic.js';
import { abridgedList } from '../core/text.js';
import type { Property } from '../model/property.js';
import type { CheckResult } from './result.js';

/**
 * Gives the results of the `asked` properties, each with the verdicts under it. `all` are those of every level. It
 * warns of each relation that a trace refutes.
 */
export function withRelations(
  asked: readonly Property[],
  all: readonly CheckResult[],
): { results: CheckResult[]; warnings: Diagnostic[] } {
  const byName = new Map<string, CheckResult[]>();
  for (const result of all) if (!byName.get(result.property)?.push(result)) byName.set(result.property, [result]);
  const related = new Map<CheckResult, CheckResult>();
  const refuting = new Map<Property, CheckResult[]>();

  /** Under a property of several traces, one that is checked on each has to hold on all. */
  function resultUnder({ traceIndex }: CheckResult, { name }: Property): CheckResult | undefined {
    const own = byName.get(name) ?? [];
    if (traceIndex === undefined) return own.find(({ verdict }) => verdict === 'fails') ?? own[0];
    if (own[traceIndex]?.traceIndex === traceIndex) return own[traceIndex];
    return own.find((each) => (each.traceIndex ?? traceIndex) === traceIndex);
  }

  function relate(property: Property, result: CheckResult): CheckResult {
    if (!property.children || related.has(result)) return related.get(result) ?? result;
    const children = property.children.flatMap((child) => {
      const found = resultUnder(result, child);
      return found ? [relate(child, found)] : [];
    });
    // A child that could not be checked has its error, and leaves nothing to conclude.
    if (children.length < property.children.length) return result;
    const failing = result.verdict === 'fails' ? children.filter(({ verdict }) => verdict === 'fails') : [];
    const refuted = result.verdict === 'fails' && failing.length === 0;
    if (refuted && !refuting.get(property)?.push(result)) refuting.set(property, [result]);
    const lowest = refuted ? [property.name] : failing.flatMap((child) => child.relation?.atFault ?? [child.property]);
    const whole = { ...result, relation: { children, refuted, atFault: [...new Set(lowest)] } };
    related.set(result, whole);
    return whole;
  }

  const results = asked.flatMap((property) => (byName.get(property.name) ?? []).map((each) => relate(property, each)));
  return { results, warnings: [...refuting].map(([property, found]) => refutation(property, found)) };
}

function refutation({ name, relationSpan }: Property, results: readonly CheckResult[]): Diagnostic {
  const traces = abridgedList(results.map(({ trace }) => trace ?? 'these traces'));
  const message = `This relation is refuted by ${traces}: all that ${name} should follow from holds, and yet it fails.`;
  return warning('refuted-relation', message, {
    span: relationSpan,
    suggestion: results.every(({ cutShort }) => cutShort)
      ? 'It fails only because the trace ends too soon. Try a longer one.'
      : 'An assumption is missing among its children, or one of them is too weak.',
  });
}
