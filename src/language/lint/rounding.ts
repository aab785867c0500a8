import { signature } from '../../core/term.js';
import { BUILTINS } from '../../model/builtins.js';
import type { Expr, Formula } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import { conditionOf, literalsOf, type Node } from '../../model/walk.js';
import { conjunctsOf, readOf } from './parts.js';

/** Ascending: a whole number or a name; a fraction as it was written; a result that may have been rounded. */
export const [IS_WHOLE, IS_WRITTEN, IS_ROUNDED] = [0, 1, 2];

export type Variables = ReadonlyMap<string, number>;

/** Works out which arguments of which states can hold rounded numbers. */
export class Grader {
  private readonly states = new Map<string, number[]>();

  constructor(model: Model) {
    for (const fact of model.facts) this.record(fact, new Map());
    for (let changed = true; changed;) {
      changed = model.rules.map((rule) => this.record(rule, this.variablesOf(conditionOf(rule)).grades)).includes(true);
    }
  }

  /** The variables that a condition binds, and the equations that do so. */
  variablesOf(condition: Formula, outer: Variables = new Map()): { grades: Variables; binders: ReadonlySet<Node> } {
    const grades = new Map(outer);
    const binders = new Set<Node>();
    const conjuncts = conjunctsOf(condition);
    for (const node of conjuncts) {
      if (node.kind !== 'atom') continue;
      const known = this.states.get(readOf(node)!.key);
      node.atom.args.forEach((arg, i) => arg.kind === 'variable' && grades.set(arg.name, known?.[i] ?? IS_WHOLE));
    }
    for (const node of conjuncts) {
      if (node.kind !== 'compare' || node.operator !== '=') continue;
      const [target, source] =
        node.left.kind === 'variable' && !grades.has(node.left.name)
          ? [node.left, node.right]
          : [node.right, node.left];
      if (target.kind !== 'variable' || grades.has(target.name)) continue;
      grades.set(target.name, this.grade(source, grades));
      binders.add(node);
    }
    return { grades, binders };
  }

  grade(expr: Expr, variables: Variables): number {
    const worst = (parts: readonly Expr[]): number =>
      Math.max(IS_WHOLE, ...parts.map((part) => this.grade(part, variables)));
    const combined = (parts: readonly Expr[]): number => (worst(parts) === IS_WHOLE ? IS_WHOLE : IS_ROUNDED);
    switch (expr.kind) {
      case 'constant':
        if (typeof expr.value !== 'number' || Number.isInteger(expr.value)) return IS_WHOLE;
        return Number(expr.value.toPrecision(15)) === expr.value ? IS_WRITTEN : IS_ROUNDED;
      case 'variable':
        return variables.get(expr.name) ?? IS_WHOLE;
      case 'value':
        return this.states.get(readOf(expr)!.key)?.at(-1) ?? IS_WRITTEN;
      case 'builtin': {
        const { result } = BUILTINS[expr.name];
        if (result === 'whole') return IS_WHOLE;
        return result === 'picked' ? worst(expr.args) : result === 'exact' ? combined(expr.args) : IS_ROUNDED;
      }
      case 'call': {
        const { parameters, body } = expr.definition;
        return this.grade(body, new Map(parameters.map((name, i) => [name, this.grade(expr.args[i], variables)])));
      }
      case 'if':
        return worst([expr.then, expr.otherwise]);
      case 'fallback':
        return worst([expr.value, expr.fallback]);
      case 'aggregate':
        if (expr.operator === 'count' || expr.operator.startsWith('arg')) return IS_WHOLE;
        return expr.operator === 'avg'
          ? IS_ROUNDED
          : expr.operator === 'min' || expr.operator === 'max'
            ? worst([expr.value])
            : combined([expr.value]);
      case 'at':
      case 'statistic':
        return worst([expr.value]);
      default:
        return expr.kind === 'draw' ? IS_ROUNDED : IS_WHOLE;
    }
  }

  private record({ consequent }: Pick<Model['rules'][number], 'consequent'>, variables: Variables): boolean {
    let changed = false;
    for (const { atom } of literalsOf(consequent)) {
      const key = signature(atom.name, atom.args.length);
      const grades = this.states.get(key) ?? [];
      this.states.set(key, grades);
      atom.args.forEach((arg, i) => {
        const grade = this.grade(arg, variables);
        if (grade > (grades[i] ?? -1)) [grades[i], changed] = [grade, true];
      });
    }
    return changed;
  }
}
