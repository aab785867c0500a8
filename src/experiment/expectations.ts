import { equalTerms } from '../core/term.js';
import type { Settings } from '../model/experiment.js';
import {
  plainVerdict,
  type Condition,
  type KeptTraces,
  type Plan,
  type PlannedExpectation,
  type RunRecord,
} from './plan.js';

/** The values in force in a condition, of the parameters that are varied or that an expectation asks about. */
export function valuesOf(condition: Condition, defaults: Settings | undefined): Settings {
  return defaults ? { ...defaults, ...condition.settings } : condition.settings;
}

function appliesTo(
  { variants, where = {} }: PlannedExpectation,
  variant: string | undefined,
  values: Settings,
): boolean {
  if (variants && !variants.includes(variant as string)) return false;
  return Object.entries(where).every(([name, value]) => Object.hasOwn(values, name) && equalTerms(values[name], value));
}

/** What is expected of a property in a condition. Expectations that contradict each other give both verdicts. */
export function expectedOf(
  plan: Plan,
  property: string,
  variant?: string,
  values: Settings = {},
): ('holds' | 'fails')[] {
  const applying = plan.expectations.filter((each) => each.property === property && appliesTo(each, variant, values));
  return [...new Set(applying.map(({ verdict }) => verdict))];
}

/** The expectations that a run went against. */
export function surprisesOf(
  plan: Plan,
  condition: Condition,
  { verdicts, defaults }: RunRecord,
): { property: string; expected: 'holds' | 'fails' }[] {
  return verdicts.flatMap((verdict, i) =>
    expectedOf(plan, plan.properties[i], condition.variant, valuesOf(condition, defaults))
      .filter((expected) => verdict && expected !== plainVerdict(verdict))
      .map((expected) => ({ property: plan.properties[i], expected })),
  );
}

/** Whether a run's trace is one to keep. */
export function isKept(kept: KeptTraces, plan: Plan, condition: Condition, record: RunRecord): boolean {
  return kept === 'all' || (kept === 'failing' && isFailing(plan, condition, record));
}

/** A run went wrong, or a property did not do what was expected of it, or failed where nothing was. */
function isFailing(plan: Plan, condition: Condition, { error, verdicts, defaults }: RunRecord): boolean {
  if (error !== undefined) return true;
  const values = valuesOf(condition, defaults);
  return verdicts.some((verdict, i) => {
    const expected = expectedOf(plan, plan.properties[i], condition.variant, values);
    return verdict && (expected.length > 0 ? expected : ['holds']).some((each) => each !== plainVerdict(verdict));
  });
}
