import { anyAtomOf, WILDCARD, type Pattern } from '../../core/pattern.js';
import { is, isName, isTyped, type Node } from '../syntax/node.js';
import type { Scope } from './context.js';
import { Expressions } from './expressions.js';

/** More arguments than any atom has. */
const MOST_ARGUMENTS = 1000;

/** `on(lamp, _)`. `own` may give the pattern of a part. */
export function lowerPattern(unresolved: Node, scope: Scope, own?: (node: Node) => Pattern | undefined): Pattern {
  const node = scope.resolve(unresolved);
  const given = own?.(unresolved);
  if (given !== undefined) return given;
  if (node.kind === 'wildcard') return node.name === '_' ? WILDCARD : { variable: node.name };
  if (node.kind === 'number') return node.value as number;
  if (node.args.length === 0) return node.name;
  const expressions = new Expressions(scope.file);
  const number = expressions.yieldOf(node, scope, false) === 'number' ? expressions.term(node, scope) : undefined;
  if (number?.kind === 'constant') return number.value;
  return { name: node.name, args: node.args.map((arg) => lowerPattern(arg, scope, own)) };
}

/** A pattern of whole atoms, which may also be `name/arity`. */
export function atomPattern(unresolved: Node, scope: Scope, own?: (node: Node) => Pattern | undefined): Pattern {
  const { file } = scope;
  const node = scope.resolve(unresolved);
  if (node.kind === 'number' || node.kind === 'list')
    file.fail(node, 'bad-pattern', `Expected a pattern such as on(lamp, _), but found ${file.show(node)}.`);
  if (!is(node, '/', 2) || !isName(node.args[0]) || node.args[1].kind !== 'number')
    return lowerPattern(node, scope, own);
  const arity = node.args[1].value as number;
  if (!Number.isInteger(arity) || arity < 0 || arity > MOST_ARGUMENTS)
    file.fail(node.args[1], 'bad-pattern', `${arity} is not a number of arguments.`);
  return anyAtomOf(node.args[0].name, arity);
}

/** In a pattern that only picks what to draw, `a:agent` is as good as a wildcard. */
export function typedAsWildcard(node: Node): Pattern | undefined {
  return isTyped(node) ? { variable: node.args[0].name } : undefined;
}
