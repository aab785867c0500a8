import { warning, type Diagnostic } from '../../core/diagnostic.js';
import { fixedValue } from '../../model/evaluate.js';
import type { Formula } from '../../model/formula.js';
import type { Consequent, Fact, Model, Rule } from '../../model/model.js';
import { descendants, literalsOf, nodesOfConsequent, type Node } from '../../model/walk.js';
import { originOf } from '../layout.js';
import type { Consequence } from '../rules/consequence.js';
import type { Runtime } from '../runtime.js';

const NOWS = new WeakMap<Rule, Node | undefined>();

function findNow(consequent: Consequent): Node | undefined {
  return nodesOfConsequent(consequent)
    .flatMap((node) => [...descendants(node)])
    .find(({ kind }) => kind === 'now');
}

/** The `now` of a rule that fires once for a whole interval. */
function nowIn(rule: Rule): Node | undefined {
  if (rule.timing.kind !== 'interval' || rule.timing.eachStep) return undefined;
  if (!NOWS.has(rule)) NOWS.set(rule, findNow(rule.consequent));
  return NOWS.get(rule);
}

function frozenWarning(rule: Rule, since: number, until: number): Diagnostic {
  const message = `now stays ${since} from time ${since} to ${until}: in ${originOf(rule).label} it is the time at which the antecedent began to hold`;
  return warning('frozen-now', message, {
    span: nowIn(rule)?.span ?? rule.span,
    suggestion:
      'For a clock that moves, write: rule each step: ... ->> x = now. To note when something began, make x persistent and write: rule when ...: x = now',
  });
}

/** Warns, once, when a firing whose effect uses `now` lasts for more than a step. */
export class FrozenNowAlarm {
  private hasWarned = false;

  private constructor(
    private readonly runtime: Runtime,
    private readonly rule: Rule,
    /** Setting a persistent state to `now` notes a time, and is seldom meant as a clock. */
    private readonly isStamp: boolean,
  ) {}

  static for({ compiled, context, transient }: Consequence): FrozenNowAlarm | undefined {
    const { runtime } = context.support;
    const rule = compiled.origin as Rule;
    return runtime.options.onWarning && nowIn(rule) ? new FrozenNowAlarm(runtime, rule, !transient) : undefined;
  }

  /** A binding that fired at `due` has held from `since` until now. */
  held(since: number, due: number): void {
    const { resolution, model, options, now, start, end } = this.runtime;
    if (this.hasWarned || now <= Math.max(due, since + resolution.toTicks(model.step ?? 1))) return;
    if (this.isStamp && (since > start || now < end)) return;
    this.hasWarned = true;
    options.onWarning?.(frozenWarning(this.rule, resolution.fromTicks(since), resolution.fromTicks(now)));
  }
}

/** The same without a run, for a rule that reads only what is given throughout. */
export function frozenThroughout({ rules, facts, parameters, start, end, step = 1 }: Model): Diagnostic[] {
  const makes = (name: string) => (origin: Pick<Rule, 'consequent'>) =>
    literalsOf(origin.consequent).some(({ atom }) => atom.name === name);
  const isSteady = (name: string): boolean =>
    !rules.some(makes(name)) &&
    facts.some(makes(name)) &&
    facts
      .filter(makes(name))
      .every(
        ({ from, to }) => Number(fixedValue(from, parameters)) <= start && Number(fixedValue(to, parameters)) >= end,
      );
  const neverChanges = (antecedent: Formula): boolean =>
    [...descendants(antecedent)].every((node) => !('atom' in node) || isSteady(node.atom.name));
  return rules
    .filter((rule) => end - start > step && nowIn(rule) && neverChanges(rule.antecedent))
    .map((rule) => frozenWarning(rule, start, end));
}

/** A fact that lasts for more than a step keeps the `now` of its start. For a persistent state, that notes a time. */
export function frozenFacts(facts: readonly Fact[], { states, parameters, start, end, step = 1 }: Model): Diagnostic[] {
  return facts.flatMap(({ consequent, from, to, period }) => {
    const now = findNow(consequent);
    if (!now || period) return [];
    const since = Math.max(start, Number(fixedValue(from, parameters)));
    const until = Math.min(end, Number(fixedValue(to, parameters)));
    const isStamp = literalsOf(consequent).every(({ atom }) =>
      states.some(({ name, persistent }) => persistent && name === atom.name),
    );
    if (!(until - since > 1.5 * step) || (isStamp && since > start)) return [];
    const message = `now stays ${since} from time ${since} to ${until}: in a fact it is the time at which the fact begins`;
    const suggestion = 'For a clock that moves, write: rule each step: true ->> x = now';
    return warning('frozen-now', message, { span: now.span, suggestion });
  });
}
