import { argsOf, nameOf } from '../../core/term.js';
import { constant, type AtomExpr, type Expr, type Formula, type Sort, type Variable } from '../../model/formula.js';
import { isName, isTyped, leaf, type Node } from '../syntax/node.js';
import { allOf, anyOf, equal, reference, some } from '../../model/build.js';
import type { Scope } from './context.js';
import type { Vocabulary } from './vocabulary.js';

/** One of the atoms that a variable may stand for: it is this one where `condition` holds, for some `variables`. */
export interface AtomCase {
  readonly variables: readonly Variable[];
  readonly condition: Formula;
  readonly atom: AtomExpr;
}

/** The node is resolved, and no variable. */
export function lowerAtom(node: Node, scope: Scope, { file, expressions }: Vocabulary): AtomExpr {
  const span = file.span(node);
  if (isTyped(node) || node.kind === 'wildcard') {
    const term = expressions.term(node, scope);
    if (term.kind === 'constant' && typeof term.value === 'string') return { name: term.value, args: [], span };
  }
  if (node.kind !== 'compound' && !isName(node))
    file.fail(node, 'bad-formula', `Expected an atom, but found ${file.show(node)}.`);
  return { name: node.name, args: node.args.map((arg) => expressions.term(arg, scope)), span };
}

/** An atom in a condition, where `_` stands for anything and a variable may stand for the whole atom. */
export function atomFormula(
  node: Node,
  outer: Scope,
  vocabulary: Vocabulary,
  place: (atom: AtomExpr) => AtomExpr = (atom) => atom,
): Formula {
  const span = vocabulary.file.span(node);
  const holds = (atom: AtomExpr): Formula => ({ kind: 'atom', atom: place(atom), span });
  if (node.kind === 'variable') {
    const cases = atomCases(node, outer, vocabulary);
    return anyOf(
      cases.map(({ variables, condition, atom }) => some(variables, allOf([condition, holds(atom)]))),
      span,
    );
  }
  const scope = outer.inner();
  const variables: Variable[] = [];
  const named = (arg: Node): Node => {
    if (arg.args.length > 0) return isTyped(arg) ? arg : { ...arg, args: arg.args.map(named) };
    if (arg.kind !== 'wildcard' || arg.name !== '_') return arg;
    const variable = scope.declare('any', { kind: 'any' }, arg);
    variables.push(variable);
    return leaf('variable', variable.name, variable, arg.from, arg.to);
  };
  const filled = node.kind === 'compound' ? named(node) : node;
  return some(variables, holds(lowerAtom(filled, outer, vocabulary)), span);
}

/** The forms that the members of a variable's sort take as atoms. */
export function atomCases(node: Node, outer: Scope, { file }: Vocabulary): AtomCase[] {
  const span = file.span(node);
  const value: Expr = { kind: 'variable', name: node.name, span };
  const refuse = (): never => file.fail(node, 'bad-formula', `${file.show(node)} may be a number, and so is no atom.`);

  function casesOf(sort: Sort): AtomCase[] {
    if (sort.kind === 'union') return sort.sorts.flatMap(casesOf);
    if (sort.kind === 'listed') {
      file.countExpansion(node, sort.members.length);
      return sort.members.map((member) => {
        if (typeof member === 'number') return refuse();
        const atom = { name: nameOf(member), args: argsOf(member).map((arg) => constant(arg)), span };
        return { variables: [], condition: equal(value, constant(member)), atom };
      });
    }
    if (sort.kind !== 'compound') return refuse();
    const scope = outer.inner();
    const variables = sort.args.map((arg) => scope.declare('part', arg, node));
    const atom = { name: sort.functor, args: variables.map(reference), span };
    return [{ variables, condition: equal(value, { kind: 'compound', ...atom }), atom }];
  }

  return casesOf((node.value as Variable).sort);
}
