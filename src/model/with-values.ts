import { fixedValue, type ParameterValues } from './evaluate.js';
import { constant, type Expr } from './formula.js';
import type { Fact, Model, Rule } from './model.js';
import { mapChildren, mapConsequent, type Change, type Node } from './walk.js';

/**
 * Puts a constant in the place of all that follows from the parameters alone. It serves what looks at one setting and
 * need not be quick: lint, why, and the rules that a property obeys.
 */
export function withValues(model: Model): Model {
  if (Object.keys(model.parameters).length === 0) return model;
  const change = valuePutter(model.parameters);
  return {
    ...model,
    facts: model.facts.map((fact) => mapFact(fact, change)),
    rules: model.rules.map((rule) => mapRule(rule, change)),
  };
}

/** The same for formulas and expressions. The body of a function is changed once, however often it is called. */
export function valuePutter(parameters: ParameterValues): Change {
  const changed = new Map<Node, Node>();
  const change = (node: Node): Node => {
    if (node.kind === 'constant' || node.kind === 'variable') return node;
    if ('fixed' in node && node.fixed) return constant(fixedValue(node as Expr, parameters)!, node.span);
    if (!changed.has(node)) changed.set(node, mapChildren(node, change as Change));
    return changed.get(node)!;
  };
  return change as Change;
}

function mapFact(fact: Fact, change: Change): Fact {
  const { guard, from, to, period, consequent } = fact;
  const times = { from: change(from), to: change(to), period: period && change(period) };
  return { ...fact, ...times, guard: change(guard), consequent: mapConsequent(consequent, change) };
}

export function mapRule(rule: Rule, change: Change): Rule {
  const { antecedent, consequent, timing } = rule;
  const times =
    timing.kind === 'interval'
      ? { e: change(timing.e), f: change(timing.f), g: change(timing.g), h: change(timing.h) }
      : {
          trigger: change(timing.trigger),
          period: timing.period && change(timing.period),
          delay: change(timing.delay),
          duration: change(timing.duration),
        };
  return {
    ...rule,
    antecedent: change(antecedent),
    consequent: mapConsequent(consequent, change),
    timing: { ...timing, ...times },
  };
}
