import { TRUE, type Formula } from '../../model/formula.js';
import { is, isName, type Node } from '../syntax/node.js';
import { allOf, anyOf } from '../../model/build.js';
import type { Scope } from './context.js';
import { isComparison, type Vocabulary } from './vocabulary.js';

/** Lowers what is neither a connective nor a comparison: an atom in a state, or `holds(...)` in a property. */
export type LeafLowering = (node: Node, scope: Scope) => Formula;

/** The editor saves a conjunction of nothing as `and`. */
export function isConjunction(node: Node): boolean {
  if (node.kind === 'list' || is(node, ',', 2)) return true;
  return node.name === 'and' && (node.kind === 'compound' || isName(node));
}

export function isNegation(node: Node): boolean {
  return is(node, 'not', 1) || is(node, '\\+', 1);
}

const SHAPES: ReadonlyMap<string, string> = new Map([
  ['not', 'not(Formula)'],
  ['implies', 'implies(Premise, Conclusion)'],
  ['forall', 'forall(Variables, Formula)'],
  ['exists', 'exists(Variables, Formula)'],
]);

/** A connective with parts missing is no atom, though `exists(door)` may well be one. */
export function checkShape(node: Node, { file }: Vocabulary): void {
  const shape = node.kind === 'compound' ? SHAPES.get(node.name) : undefined;
  if (shape && (node.name !== 'exists' || node.args[0].kind === 'list'))
    file.fail(node, 'bad-formula', `${node.name} has the wrong number of arguments.`, `Write ${shape}.`);
}

export function lowerFormula(root: Node, rootScope: Scope, vocabulary: Vocabulary, lowerLeaf: LeafLowering): Formula {
  function lower(unresolved: Node, scope: Scope): Formula {
    const node = scope.resolve(unresolved);
    const span = vocabulary.file.span(node);
    const parts = (): Formula[] => node.args.map((arg) => lower(arg, scope));
    if (isConjunction(node)) return allOf(parts(), span);
    if ((node.name === 'or' && node.kind === 'compound') || is(node, ';', 2)) return anyOf(parts(), span);
    if (isNegation(node)) return { kind: 'not', operand: parts()[0], span };
    if (is(node, 'implies', 2)) {
      const [premise, conclusion] = parts();
      return { kind: 'implies', premise, conclusion, span };
    }
    if (is(node, 'forall', 2) || is(node, 'exists', 2)) return quantified(node, scope);
    if (is(node, 'true', 0) || is(node, 'false', 0)) return { kind: 'truth', value: node.name === 'true', span };
    if (isComparison(node)) return allOf(vocabulary.comparisons(node, scope), span);
    checkShape(node, vocabulary);
    return lowerLeaf(node, scope);
  }

  function quantified(node: Node, scope: Scope): Formula {
    const kind = node.name as 'forall' | 'exists';
    const span = vocabulary.file.span(node);
    const declarations = vocabulary.declare(node.args[0], scope);
    const inner = lower(node.args[1], declarations.scope);
    const guard = allOf(declarations.guards);
    const body = kind === 'exists' ? allOf([guard, inner], inner.span) : underPremise(guard, inner);
    const variables = vocabulary.needed(declarations);
    return variables.length > 0 ? { kind, variables, body, span } : body;
  }

  return lower(root, rootScope);
}

/** A bound joins the premise that is there already, so that the two count as one premise in a verdict. */
export function underPremise(guard: Formula, body: Formula): Formula {
  if (guard === TRUE) return body;
  if (body.kind === 'implies') return { ...body, premise: allOf([guard, body.premise], body.premise.span) };
  return { kind: 'implies', premise: guard, conclusion: body, span: body.span };
}
