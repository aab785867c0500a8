import { isGround, matches, type Pattern } from '../core/pattern.js';
import { argsOf, compareTerms, equalTerms, type Atom, type Term } from '../core/term.js';
import { isFiniteSort, isMember, membersOf, type Bindings } from '../model/evaluate.js';
import type { AtomExpr, Expr, Variable } from '../model/formula.js';
import type { Node } from '../model/walk.js';
import { freeNames } from '../model/walk.js';
import { conjunctsOf, operandGoals, type Goal } from './goal.js';

/** What a search asks of the state. */
export interface Reader {
  atoms(pattern: Pattern): Atom[];
  patternOf(atom: AtomExpr, bindings: Bindings): Pattern;
  meets(goal: Goal, bindings: Bindings): boolean;
  valueOf(expr: Expr, bindings: Bindings): Term | undefined;
}

/** The distinct bindings of some variables under which all goals are met, in the order of terms. */
export function solutions(
  reader: Reader,
  variables: readonly Variable[],
  goals: readonly Goal[],
  outer: Bindings,
): Bindings[] {
  const start = new Map(outer);
  for (const { name } of variables) start.delete(name);
  const order = (a: Bindings, b: Bindings): number => {
    const differing = variables.find(({ name }) => !equalTerms(a.get(name) ?? 0, b.get(name) ?? 0));
    return differing ? compareTerms(a.get(differing.name) ?? 0, b.get(differing.name) ?? 0) : 0;
  };
  const found = [...search(reader, variables, goals.flatMap(conjunctsOf), start)].sort(order);
  return found.filter((bindings, i) => i === 0 || order(bindings, found[i - 1]) !== 0);
}

/** Extends the bindings in every way that meets the goals. */
export function* search(
  reader: Reader,
  variables: readonly Variable[],
  goals: readonly Goal[],
  bindings: Bindings,
): Generator<Bindings> {
  const waiting = goals.filter(({ formula }) => !isReady(formula, bindings));
  if (!goals.every((goal) => waiting.includes(goal) || reader.meets(goal, bindings))) return;
  const step = nextBinder(reader, waiting, bindings);
  if (step) {
    const rest = waiting.filter((goal) => goal !== step.goal);
    for (const next of step.options()) yield* search(reader, variables, rest, next);
    return;
  }
  const choice = waiting.find((goal) => operandGoals(goal).length > 0);
  const open = variables.find(
    ({ name, sort }) => !bindings.has(name) && isFiniteSort(sort) && hasBounds(sort, bindings),
  );
  const inner = waiting.find(({ formula, truth }) => formula.kind === (truth ? 'exists' : 'forall'));
  const without = (goal: Goal): Goal[] => waiting.filter((other) => other !== goal);
  if (choice) {
    for (const part of operandGoals(choice))
      yield* search(reader, variables, [...conjunctsOf(part), ...without(choice)], bindings);
  } else if (inner && 'body' in inner.formula && 'variables' in inner.formula) {
    const { variables: locals, body } = inner.formula;
    const reached = variables.filter(({ name }) => !bindings.has(name) && freeNames(inner.formula).includes(name));
    for (const found of solutions(reader, [...reached, ...locals], [{ formula: body, truth: inner.truth }], bindings)) {
      const gained = reached.flatMap(({ name }) => (found.has(name) ? [[name, found.get(name) as Term] as const] : []));
      yield* search(reader, variables, without(inner), new Map([...bindings, ...gained]));
    }
  } else if (open) {
    for (const member of membersOf(open.sort, bindings)) {
      yield* search(reader, variables, waiting, new Map(bindings).set(open.name, member));
    }
  } else if (waiting.length === 0 && fitSorts(variables, bindings)) {
    yield bindings;
  }
}

export function isReady(node: Node, bindings: Bindings): boolean {
  return freeNames(node).every((name) => bindings.has(name));
}

export function fitSorts(variables: readonly Variable[], bindings: Bindings): boolean {
  return variables.every(
    ({ name, sort }) =>
      !bindings.has(name) || !hasBounds(sort, bindings) || isMember(bindings.get(name) as Term, sort, bindings),
  );
}

export function hasBounds(sort: Variable['sort'], bindings: Bindings): boolean {
  return sort.kind !== 'range' || (isReady(sort.low, bindings) && isReady(sort.high, bindings));
}

export interface Binder {
  readonly goal: Goal;
  /** How many of its arguments have no value yet. */
  readonly open: number;
  options(): Bindings[];
}

/** Of the goals that can give variables their values, the one that leaves least open. */
export function nextBinder(reader: Reader, goals: readonly Goal[], bindings: Bindings): Binder | undefined {
  return goals.flatMap((goal) => binderOf(reader, goal, bindings) ?? []).sort((a, b) => a.open - b.open)[0];
}

function binderOf(reader: Reader, goal: Goal, bindings: Bindings): Binder | undefined {
  const { formula, truth } = goal;
  const canMatch = (expr: Expr): boolean =>
    expr.kind === 'variable' || isReady(expr, bindings) || (expr.kind === 'compound' && expr.args.every(canMatch));
  const join = ({ name, args }: AtomExpr): Binder | undefined => {
    if (!args.every(canMatch)) return undefined;
    const options = (): Bindings[] =>
      reader
        .atoms(reader.patternOf({ name, args }, bindings))
        .flatMap((atom) => unify(reader, args, argsOf(atom), bindings) ?? []);
    return { goal, options, open: args.filter((arg) => !isReady(arg, bindings)).length / args.length };
  };
  if (!truth) return undefined;
  if (formula.kind === 'atom') return join(formula.atom);
  if (formula.kind !== 'compare' || formula.operator !== '=') return undefined;
  for (const [side, other] of [
    [formula.left, formula.right],
    [formula.right, formula.left],
  ]) {
    if (side.kind === 'value' && canMatch(other))
      return join({ name: side.atom.name, args: [...side.atom.args, other] });
    if (!isReady(side, bindings) || !canMatch(other)) continue;
    const options = (): Bindings[] => {
      const value = reader.valueOf(side, bindings);
      const next = value === undefined ? undefined : unify(reader, [other], [value], bindings);
      return next ? [next] : [];
    };
    return { goal, options, open: 0 };
  }
  return undefined;
}

/** Matches expressions with terms. A hole matches anything, and so does an expression that has no value yet. */
export function unify(
  reader: Reader,
  exprs: readonly Expr[],
  terms: readonly Pattern[],
  bindings: Bindings,
): Bindings | undefined {
  const next = new Map(bindings);
  const fits = (expr: Expr, term: Pattern): boolean => {
    if (typeof term === 'object' && 'variable' in term) return true;
    if (expr.kind === 'compound') {
      if (typeof term !== 'object' || term.name !== expr.name || term.args.length !== expr.args.length) return false;
      return expr.args.every((arg, i) => fits(arg, term.args[i]));
    }
    if (expr.kind === 'variable' && !next.has(expr.name)) {
      if (isGround(term)) next.set(expr.name, term as Term);
      return true;
    }
    const value = reader.valueOf(expr, next);
    return value === undefined || matches(term, value);
  };
  return exprs.every((expr, i) => fits(expr, terms[i])) ? next : undefined;
}
