import { constant, TRUE, type Expr } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { is, type Node } from '../syntax/node.js';
import { atomCases, lowerAtom } from './atoms.js';
import { allOf } from '../../model/build.js';
import type { Scope } from './context.js';
import { checkShape, isConjunction, isNegation } from './formulas.js';
import { isComparison, type Vocabulary } from './vocabulary.js';

const NOTHING: Consequent = { kind: 'all', parts: [] };
/** Chances such as 0.1, 0.2 and 0.7 add up to 1 only nearly. */
const SLACK = 1e-9;

export function lowerConsequent(unresolved: Node, scope: Scope, vocabulary: Vocabulary): Consequent {
  const node = scope.resolve(unresolved);
  if (isConjunction(node)) {
    const parts = node.args.map((arg) => lowerConsequent(arg, scope, vocabulary));
    if (parts.length === 0) return NOTHING;
    return parts.length === 1 ? parts[0] : { kind: 'all', parts, span: vocabulary.file.span(node) };
  }
  if (is(node, 'forall', 2)) {
    const declarations = vocabulary.declare(node.args[0], scope);
    const body = lowerConsequent(node.args[1], declarations.scope, vocabulary);
    const [variables, guard] = [vocabulary.needed(declarations), allOf(declarations.guards)];
    if (variables.length === 0 && guard === TRUE) return body;
    return { kind: 'each', variables, guard, body, span: vocabulary.file.span(node) };
  }
  if (node.name === 'pxor' && node.kind === 'compound') return lowerChoice(node, scope, vocabulary);
  return is(node, 'true', 0) ? NOTHING : lowerLiteral(node, true, scope, vocabulary);
}

function lowerLiteral(node: Node, truth: boolean, scope: Scope, vocabulary: Vocabulary): Consequent {
  const { file } = vocabulary;
  if (isNegation(node)) return lowerLiteral(scope.resolve(node.args[0]), !truth, scope, vocabulary);
  if (node.kind === 'variable') {
    const parts = atomCases(node, scope, vocabulary).map(({ variables, condition, atom }): Consequent => {
      return { kind: 'each', variables, guard: condition, body: { kind: 'literal', atom, truth, span: atom.span } };
    });
    return { kind: 'all', parts, span: file.span(node) };
  }
  if (isCondition(node)) {
    const suggestion = 'Use atoms, not(Atom), and(...), forall(...) and pxor(...).';
    const message = `${file.show(node)} cannot be made ${truth}: it does not say which atoms hold.`;
    file.fail(node, 'bad-consequent', message, suggestion);
  }
  checkShape(node, vocabulary);
  const atom = lowerAtom(node, scope, vocabulary);
  return { kind: 'literal', atom, truth, span: atom.span };
}

function isCondition(node: Node): boolean {
  if (isConjunction(node) || isComparison(node) || is(node, 'false', 0) || is(node, 'true', 0)) return true;
  if (node.kind === 'compound' && (node.name === 'or' || node.name === 'pxor' || node.name === ';')) return true;
  return is(node, 'exists', 2) || is(node, 'forall', 2) || is(node, 'implies', 2);
}

/** `pxor([pxe(0.1, a), pxe(@nil, b)])`. What the chances leave over goes to `@nil`, or else to nothing. */
function lowerChoice(node: Node, scope: Scope, vocabulary: Vocabulary): Consequent {
  const { file, expressions } = vocabulary;
  const first = scope.resolve(node.args[0]);
  const options: { weight: Expr; body: Consequent }[] = [];
  let rest: Consequent | undefined;
  for (const written of node.args.length === 1 && first.kind === 'list' ? first.args : node.args) {
    const option = scope.resolve(written);
    if (!is(option, 'pxe', 2))
      file.fail(option, 'bad-choice', `Expected pxe(Chance, Consequent), but found ${file.show(option)}.`);
    const chance = scope.resolve(option.args[0]);
    const body = lowerConsequent(option.args[1], scope, vocabulary);
    if (isRest(chance)) {
      if (rest) file.fail(chance, 'bad-choice', 'Only one option can take the rest with @nil.');
      rest = body;
      continue;
    }
    const weight = expressions.number(chance, scope, 'A chance');
    if (weight.kind === 'constant' && (weight.value as number) < 0)
      file.fail(chance, 'bad-choice', `A chance cannot be negative, and this one is ${weight.value}.`);
    options.push({ weight, body });
  }
  const left = options.reduce((sum, { weight }) => expressions.builtin('-', [sum, weight], node), constant(1));
  const fixed = options.reduce(
    (sum, { weight }) => sum + (weight.kind === 'constant' ? (weight.value as number) : 0),
    0,
  );
  if (fixed > 1 + SLACK)
    file.fail(node, 'bad-choice', `These chances add up to ${Number(fixed.toPrecision(12))}, which is more than 1.`);
  if (rest || fixed < 1 - SLACK)
    options.push({ weight: expressions.builtin('max', [constant(0), left], node), body: rest ?? NOTHING });
  return { kind: 'choice', options, span: file.span(node) };
}

function isRest(chance: Node): boolean {
  return (is(chance, '@', 1) && is(chance.args[0], 'nil', 0)) || is(chance, '@nil', 0);
}
