import { warning, type Diagnostic } from '../../core/diagnostic.js';
import type { Expr, Formula } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import type { Property } from '../../model/property.js';
import { childrenOf, conditionOf, nodesOfConsequent, type Node } from '../../model/walk.js';
import { writtenText } from '../syntax/tree.js';
import { Grader, IS_ROUNDED, type Variables } from './rounding.js';

/** `=` between reals of which one is computed: 0.1 + 0.2 is not 0.3. */
export function exactComparisons(model: Model, properties: readonly Property[]): Diagnostic[] {
  const grader = new Grader(model);
  const binders = new Set<Node>();
  const visited = new Map<Node, Set<string>>();
  const warnings: Diagnostic[] = [];

  const bind = (condition: Formula, outer?: Variables): Variables => {
    const found = grader.variablesOf(condition, outer);
    for (const binder of found.binders) binders.add(binder);
    return found.grades;
  };

  const visit = (node: Node, grades: Variables): void => {
    if (node.kind === 'named') return;
    if (node.kind === 'call') {
      const { parameters, body } = node.definition;
      const passed = node.args.map((arg) => grader.grade(arg, grades));
      const seen = visited.get(body) ?? new Set();
      if (!seen.has(passed.join())) visit(body, new Map(parameters.map((name, i) => [name, passed[i]])));
      visited.set(body, seen.add(passed.join()));
      return node.args.forEach((arg) => visit(arg, grades));
    }
    if ('variables' in node) {
      const outer = new Map([...grades].filter(([name]) => !node.variables.some((variable) => variable.name === name)));
      const body = node.kind === 'aggregate' ? node.where : node.body;
      grades = bind(body.kind === 'implies' ? body.premise : body, outer);
    }
    if (node.kind === 'compare' && !binders.has(node) && isFragile(node, grader, grades))
      warnings.push(warnOf(node, model));
    for (const part of childrenOf(node)) visit(part, grades);
  };

  for (const rule of model.rules) {
    const condition = conditionOf(rule);
    const grades = bind(condition);
    for (const node of [condition, ...nodesOfConsequent(rule.consequent)]) visit(node, grades);
  }
  for (const { formula } of properties) visit(formula, new Map());
  return warnings;
}

function isFragile(
  { operator, left, right }: Formula & { kind: 'compare' },
  grader: Grader,
  grades: Variables,
): boolean {
  // One value in two runs, or at two times, is meant to be the very same.
  if (operator !== '=' || !left.span || !right.span || (left.kind === 'at' && right.kind === 'at')) return false;
  // An unknown variable is being bound, and 0 is what a value is set or clamped to.
  const isSafe = (side: Expr): boolean =>
    side.kind === 'variable'
      ? !grades.has(side.name)
      : side.kind === 'constant' && (side.value === 0 || typeof side.value !== 'number');
  return ![left, right].some(isSafe) && [left, right].some((side) => grader.grade(side, grades) === IS_ROUNDED);
}

function warnOf({ left, right, span }: Formula & { kind: 'compare' }, { step }: Model): Diagnostic {
  const isClassic = step === undefined;
  const suggestion = isClassic
    ? 'Compare their difference with a small number.'
    : `Write near(${writtenText(left.span!)}, ${writtenText(right.span!)}).`;
  return warning('exact-comparison', 'This compares computed reals with =, so rounding may make it false.', {
    span,
    suggestion,
  });
}
