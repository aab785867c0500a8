import { fail, type Span } from '../core/diagnostic.js';
import { DEFAULT_LIMITS, raiseLimit } from '../core/limits.js';
import { isUsableNumber } from '../core/term-table.js';
import { compareTerms, equalTerms, formatTerm, type Term } from '../core/term.js';
import { BUILTINS, type BuiltinName } from './builtins.js';
import type { Comparison, Expr, Formula, Sort } from './formula.js';

export type Bindings = ReadonlyMap<string, Term>;

export const NO_BINDINGS: Bindings = new Map();

/** The values in force of a model's parameters. */
export type ParameterValues = Readonly<Record<string, Term>>;

/** Whether an expression has one value for a whole run: it is a constant, or follows from parameters alone. */
export function isFixed(expr: Expr): boolean {
  return expr.kind === 'constant' || expr.fixed === true;
}

/** That value, if there is one. */
export function fixedValue(expr: Expr, parameters: ParameterValues): Term | undefined {
  return isFixed(expr) ? compute(expr, NO_BINDINGS, parameters) : undefined;
}

/** The value of an expression that reads no state; nothing if it needs a state, a draw or an unbound variable. */
export function evaluate(expr: Expr, bindings: Bindings = NO_BINDINGS, parameters?: ParameterValues): Term | undefined {
  const value = compute(expr, bindings, parameters);
  if (expr.kind === 'builtin' && typeof value === 'number' && !isUsableNumber(value)) {
    fail('not-finite', 'this has no finite value', {
      span: expr.span,
      suggestion: 'Look for a division by zero, or the root or logarithm of a negative number.',
    });
  }
  return value;
}

function compute(expr: Expr, bindings: Bindings, parameters?: ParameterValues): Term | undefined {
  switch (expr.kind) {
    case 'constant':
      return expr.value;
    case 'variable':
      return bindings.get(expr.name);
    case 'parameter':
      return expr.fixed ? parameters?.[expr.name] : undefined;
    case 'compound': {
      const args = allDefined(expr.args.map((arg) => evaluate(arg, bindings, parameters)));
      return args && { name: expr.name, args };
    }
    case 'builtin': {
      const args = allDefined(expr.args.map((arg) => compute(arg, bindings, parameters)));
      return args && applyBuiltin(expr.name, args, expr.span);
    }
    case 'call': {
      const args = allDefined(expr.args.map((arg) => evaluate(arg, bindings, parameters)));
      const { parameters: names, body } = expr.definition;
      return args && evaluate(body, new Map(names.map((name, i) => [name, args[i]])), parameters);
    }
    case 'if': {
      const condition = decide(expr.condition, bindings, parameters);
      return condition === undefined
        ? undefined
        : evaluate(condition ? expr.then : expr.otherwise, bindings, parameters);
    }
    default:
      return undefined;
  }
}

function allDefined(terms: (Term | undefined)[]): Term[] | undefined {
  return terms.includes(undefined) ? undefined : (terms as Term[]);
}

export function applyBuiltin(name: BuiltinName, args: readonly Term[], span?: Span): number {
  const stray = args.find((arg) => typeof arg !== 'number');
  if (stray !== undefined) fail('not-a-number', `${formatTerm(stray)} is not a number`, { span });
  return BUILTINS[name].apply(...(args as number[])) + 0;
}

export function compare(operator: Comparison, left: Term, right: Term): boolean {
  if (operator === '=' || operator === '!=') return equalTerms(left, right) === (operator === '=');
  if (typeof left !== 'number' || typeof right !== 'number') return false;
  if (operator === '<' || operator === '>=') return left < right === (operator === '<');
  return left > right === (operator === '>');
}

/** The truth of a formula without quantifiers; nothing if it depends on a state or an unbound variable. */
export function decide(
  formula: Formula,
  bindings: Bindings = NO_BINDINGS,
  parameters?: ParameterValues,
): boolean | undefined {
  switch (formula.kind) {
    case 'truth':
      return formula.value;
    case 'compare': {
      const sides = allDefined([formula.left, formula.right].map((side) => evaluate(side, bindings, parameters)));
      return sides && compare(formula.operator, sides[0], sides[1]);
    }
    case 'member': {
      const value = evaluate(formula.value, bindings, parameters);
      return value === undefined ? undefined : isMember(value, formula.sort, bindings);
    }
    case 'not': {
      const operand = decide(formula.operand, bindings, parameters);
      return operand === undefined ? undefined : !operand;
    }
    case 'implies':
      return decide(
        { kind: 'or', operands: [{ kind: 'not', operand: formula.premise }, formula.conclusion] },
        bindings,
        parameters,
      );
    case 'and':
    case 'or': {
      const decisive = formula.kind === 'or';
      let open = false;
      for (const operand of formula.operands) {
        const value = decide(operand, bindings, parameters);
        if (value === decisive) return decisive;
        open ||= value === undefined;
      }
      return open ? undefined : !decisive;
    }
    default:
      return undefined;
  }
}

const finiteness = new WeakMap<Sort, boolean>();

/** A recursive sort, which contains itself, is not finite. */
export function isFiniteSort(sort: Sort): boolean {
  if (sort.kind !== 'compound' && sort.kind !== 'union') return sort.kind === 'range' || sort.kind === 'listed';
  if (!finiteness.has(sort)) {
    finiteness.set(sort, false);
    finiteness.set(sort, partsOfSort(sort).every(isFiniteSort));
  }
  return finiteness.get(sort) as boolean;
}

export function partsOfSort(sort: Sort): readonly Sort[] {
  return sort.kind === 'compound' ? sort.args : sort.kind === 'union' ? sort.sorts : [];
}

function boundsOf(sort: Sort & { kind: 'range' }, bindings: Bindings): [number, number] {
  const [low, high] = [sort.low, sort.high].map((bound) => {
    const value = evaluate(bound, bindings);
    return typeof value === 'number'
      ? value
      : fail('bad-range', 'a range needs numbers as bounds', { span: bound.span });
  });
  return [Math.ceil(low) + 0, Math.floor(high)];
}

const listedTexts = new WeakMap<readonly Term[], Set<string>>();

export function isMember(term: Term, sort: Sort, bindings: Bindings = NO_BINDINGS): boolean {
  switch (sort.kind) {
    case 'any':
    case 'trace':
      return true;
    case 'real':
    case 'time':
      return typeof term === 'number';
    case 'integer':
    case 'interval':
      return Number.isInteger(term);
    case 'range': {
      const [low, high] = boundsOf(sort, bindings);
      return typeof term === 'number' && Number.isInteger(term) && low <= term && term <= high;
    }
    case 'listed': {
      let texts = listedTexts.get(sort.members);
      if (!texts) listedTexts.set(sort.members, (texts = new Set(sort.members.map(formatTerm))));
      return texts.has(formatTerm(term));
    }
    case 'compound':
      return (
        typeof term === 'object' &&
        term.name === sort.functor &&
        term.args.length === sort.args.length &&
        sort.args.every((arg, i) => isMember(term.args[i], arg, bindings))
      );
    case 'union':
      return sort.sorts.some((part) => isMember(term, part, bindings));
  }
}

/** The members of a finite sort, each once, in the order of terms. */
export function membersOf(
  sort: Sort,
  bindings: Bindings = NO_BINDINGS,
  limit: number = DEFAULT_LIMITS.expansion,
  span?: Span,
): Term[] {
  const label = sort.name === undefined ? 'this sort' : `the sort ${sort.name}`;
  const allow = (count: number): void => {
    if (count <= limit) return;
    fail('limit-expansion', `${label} has more than ${limit} members`, { span, suggestion: raiseLimit('expansion') });
  };
  if (!isFiniteSort(sort)) fail('infinite-sort', `${label} is infinite, so its members cannot be listed`, { span });
  const list = (part: Sort): readonly Term[] => {
    switch (part.kind) {
      case 'listed':
        return part.members;
      case 'range': {
        const [low, high] = boundsOf(part, bindings);
        allow(high - low + 1);
        return Array.from({ length: Math.max(0, high - low + 1) }, (_, i) => low + i);
      }
      case 'union':
        return part.sorts.flatMap(list);
      case 'compound': {
        const columns = part.args.map(list);
        allow(columns.reduce((count, column) => count * column.length, 1));
        const rows = columns.reduce<Term[][]>(
          (done, next) => done.flatMap((row) => next.map((t) => [...row, t])),
          [[]],
        );
        return rows.map((args) => ({ name: part.functor, args }));
      }
      default:
        return [];
    }
  };
  const members = list(sort).toSorted(compareTerms);
  const distinct = members.filter((member, i) => i === 0 || !equalTerms(member, members[i - 1]));
  allow(distinct.length);
  return distinct;
}
