import { didYouMean } from '../../core/suggest.js';
import { isFiniteSort } from '../../model/evaluate.js';
import { TRUE, type Expr, type Formula, type Variable } from '../../model/formula.js';
import type { Rule } from '../../model/model.js';
import { childrenOf, type Node } from '../../model/walk.js';
import { contentsOf } from '../declare/sort-algebra.js';
import { present, type RuleSyntax } from '../syntax/tree.js';
import { withBinders } from './binders.js';
import { lowerEffect } from './consequent.js';
import { baseContext, reading, type Context, type Namespace } from './context.js';
import { variablesIn } from './dependence.js';
import { lowerFormula } from './descend.js';
import { splitFirings } from './firings.js';
import { Hoister, type Site } from './hoist.js';
import type { Slot } from './slot.js';
import { checkTiming, lowerTiming } from './timing.js';
import { conjoin, settleFree } from './variables.js';

/** Mostly one rule: see `splitFirings`. A rule in a property takes states as properties do. */
export function lowerRule(syntax: RuleSyntax, namespace: Namespace, temporal = false): Rule[] | undefined {
  return reading({ ...baseContext(namespace), temporal }, (base) => {
    const free = new Map<string, Slot>();
    const period = syntax.timing.kind === 'sampled' && syntax.timing.period !== undefined;
    const scoped = withBinders(syntax.binders, { ...base, free }, (context) => {
      const timing = lowerTiming(syntax.timing, context);
      const antecedent = syntax.antecedent ? lowerFormula(syntax.antecedent, { ...context, period }) : TRUE;
      return {
        timing,
        antecedent,
        effect: lowerEffect(syntax.consequent, { ...context, period, now: true, draws: true }),
      };
    });
    const all = [...settleFree(free, base), ...scoped.variables];
    const hoister = new Hoister(base.pass, new Set(all.map(({ name }) => name)));
    const site: Site = { path: [], optional: false, late: new Set() };
    const timing = hoistTiming(scoped.result.timing, all, (expr) => hoister.expr(expr, site));
    const clocked = timing.kind === 'sampled' ? timing.variables : [];
    const variables = all.filter((variable) => !clocked.includes(variable));
    const written = conjoin([...scoped.bounds, scoped.result.antecedent]);
    checkTiming(timing, syntax, base);
    refuseEscapes(
      variables.filter(({ name }) => free.has(name)),
      written,
      base,
    );
    if (base.pass.faults === 0) refuseUnbound(variables, written, all, base, 'antecedent');
    return splitFirings(scoped.result.effect, hoister, site).map((part) => ({
      name: syntax.name?.name,
      span: syntax.span,
      variables: [...variables, ...part.variables],
      antecedent: conjoin([written, ...part.conditions]),
      consequent: part.consequent,
      timing,
    }));
  });
}

function hoistTiming(timing: Rule['timing'], all: readonly Variable[], hoist: (expr: Expr) => Expr): Rule['timing'] {
  if (timing.kind === 'interval') {
    const [e, f, g, h] = [timing.e, timing.f, timing.g, timing.h].map(hoist);
    return { ...timing, e, f, g, h };
  }
  const variables = variablesIn(present([timing.trigger, timing.period]), all);
  return { ...timing, variables, delay: hoist(timing.delay), duration: hoist(timing.duration) };
}

/** In `exists A: busy(A) ->> sings(A)` the second A is another variable, and everybody would sing. */
function refuseEscapes(variables: readonly Variable[], antecedent: Formula, { pass }: Context): void {
  const bound = variablesIn([antecedent], variables);
  for (const { name, span } of variables.filter((variable) => !bound.includes(variable))) {
    const declares = (node: Node): boolean =>
      node.kind !== 'call' &&
      (('variables' in node && node.variables.some((inner) => inner.name === name)) || childrenOf(node).some(declares));
    if (!declares(antecedent)) continue;
    const suggestion = `Leave out the quantifier, and the rule fires for each ${name}. If this is another variable, rename it.`;
    pass.error('out-of-scope', `${name} is declared inside the antecedent, and is not known here.`, span, suggestion);
  }
}

/** A variable that the condition leaves out ranges over its sort, which must then be finite. */
export function refuseUnbound(
  variables: readonly Variable[],
  condition: Formula,
  all: readonly Variable[],
  { pass, namespace }: Context,
  where: string,
): void {
  const infinite = variables.filter(({ sort }) => !isFiniteSort(sort));
  const bound = variablesIn([condition], infinite);
  for (const { name, span, sort } of infinite.filter((variable) => !bound.includes(variable))) {
    // A sort that could not be read stands as any, which is no fault of this line.
    if (contentsOf(sort).hasAny && namespace.report.has('unknown-sort')) {
      pass.faults++;
      continue;
    }
    const others = [...all.map((variable) => variable.name), ...namespace.parameters.names()].filter(
      (other) => other.length > 1,
    );
    const suggestion =
      didYouMean(name, name.length > 1 ? others : []) ?? `Bind it in the ${where}, or give it a finite sort.`;
    pass.error('unbound', `Nothing gives ${name} a value.`, span, suggestion);
  }
}
