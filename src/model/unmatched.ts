import { signature } from '../core/term.js';
import type { AtomExpr, Expr, Formula } from './formula.js';
import type { Fact, Rule } from './model.js';
import { conditionOf, literalsOf } from './walk.js';

/** For each argument of each state, the names at the head of the terms that are put there. */
type Heads = Map<string, Set<string | undefined>[]>;

/**
 * The rules that look for a term where the model never puts one of that name, as a library's rule for each of its
 * many options does. The states in `supplied` also get atoms from outside.
 */
export function unmatchedRules(
  rules: readonly Rule[],
  facts: readonly (Fact | Rule)[],
  supplied: ReadonlySet<string>,
): Set<Rule> {
  const heads: Heads = new Map();
  for (const { consequent } of [...facts, ...rules]) {
    for (const { atom } of literalsOf(consequent)) {
      const key = signature(atom.name, atom.args.length);
      const known = heads.get(key) ?? atom.args.map(() => new Set<string | undefined>());
      heads.set(key, known);
      atom.args.forEach((arg, i) => known[i].add(headOf(arg)));
    }
  }
  const isNever = ({ name, args }: AtomExpr): boolean =>
    !supplied.has(signature(name, args.length)) &&
    args.some((arg, i) => {
      const [sought, given] = [headOf(arg), heads.get(signature(name, args.length))?.[i]];
      return sought !== undefined && !given?.has(sought) && !given?.has(undefined);
    });
  return new Set(rules.filter((rule) => cannotHold(conditionOf(rule), isNever)));
}

/** There is none where only a run can tell. */
function headOf(expr: Expr): string | undefined {
  if (expr.kind === 'compound') return expr.name;
  if (expr.kind !== 'constant') return undefined;
  return typeof expr.value === 'object' ? expr.value.name : typeof expr.value === 'string' ? expr.value : '';
}

function cannotHold(formula: Formula, isNever: (atom: AtomExpr) => boolean): boolean {
  switch (formula.kind) {
    case 'atom':
      return isNever(formula.atom);
    case 'and':
      return formula.operands.some((operand) => cannotHold(operand, isNever));
    case 'or':
      return formula.operands.every((operand) => cannotHold(operand, isNever));
    case 'exists':
      return cannotHold(formula.body, isNever);
    case 'compare': {
      const { operator, left, right } = formula;
      return operator === '=' && left.kind === 'value' && isNever({ ...left.atom, args: [...left.atom.args, right] });
    }
    default:
      return false;
  }
}
