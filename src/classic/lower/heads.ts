import { equalTerms } from '../../core/term.js';
import { isMember } from '../../model/evaluate.js';
import type { Expr, Formula, Variable } from '../../model/formula.js';
import { descendants, isTyped, leaf, type Node } from '../syntax/node.js';
import { equal } from '../../model/build.js';
import { isOpen, Scope } from './context.js';
import type { Expressions } from './expressions.js';

/** How the head of a sort's or a property's definition fits a use of it. */
export interface Fit {
  /** Holds the head's parameters. */
  readonly scope: Scope;
  /** What has to hold of the use's variables, for some values of `variables`. */
  readonly conditions: Formula[];
  readonly variables: Variable[];
  /** What each typed parameter was given. */
  readonly typed: { readonly arg: Node; readonly sort: Node }[];
}

export function isParameter(node: Node): boolean {
  return node.kind === 'wildcard' || isTyped(node);
}

export function parameterName(node: Node): string {
  return (node.kind === 'wildcard' ? node : node.args[0]).name;
}

/** Matches a head against closed arguments. Gives nothing where no value of their variables could fit. */
export function fitHead(head: Node, args: readonly Node[], caller: Scope, expressions: Expressions): Fit | undefined {
  const outside = new Scope(caller.file);
  const fit: Fit = { scope: new Scope(caller.file, undefined, caller), conditions: [], variables: [], typed: [] };

  function match(part: Node, arg: Node): boolean {
    if (isParameter(part)) return bind(part, arg);
    const fixed = outside.resolve(part);
    if (!descendants(fixed).some(isParameter)) return same(arg, outside.close(fixed));
    if (arg.kind === 'variable') return same(arg, withVariables(fixed));
    const alike = arg.name === fixed.name && arg.args.length === fixed.args.length;
    return alike && fixed.args.every((inner, i) => match(inner, arg.args[i]));
  }

  function bind(parameter: Node, arg: Node): boolean {
    const name = parameterName(parameter);
    const earlier = name === '_' ? undefined : fit.scope.lookup(name);
    if (earlier) return same(arg, earlier);
    if (name !== '_') fit.scope.alias(name, arg);
    if (isTyped(parameter)) fit.typed.push({ arg, sort: parameter.args[1] });
    return true;
  }

  /** `sent(m:message)` against a variable: the variable is `sent(m)` for some m. */
  function withVariables(part: Node): Node {
    if (!isParameter(part)) return { ...part, args: part.args.map(withVariables) };
    const variable = fit.scope.declare(parameterName(part), { kind: 'any' }, part);
    fit.variables.push(variable);
    const node = leaf('variable', variable.name, variable, part.from, part.to);
    if (isTyped(part)) fit.typed.push({ arg: node, sort: part.args[1] });
    return node;
  }

  function same(arg: Node, other: Node): boolean {
    const [left, right] = [arg, other].map((node) => expressions.term(node, outside));
    if (left.kind === 'constant' && right.kind === 'constant') return equalTerms(left.value, right.value);
    if (isOpen(arg) && cannotBe(arg, right)) return false;
    fit.conditions.push(equal(left, right));
    return true;
  }

  return head.args.every((part, i) => match(part, args[i])) ? fit : undefined;
}

function cannotBe(arg: Node, value: Expr): boolean {
  if (arg.kind !== 'variable' || value.kind !== 'constant') return false;
  const { sort } = arg.value as Variable;
  return sort.kind === 'listed' && !isMember(value.value, sort);
}
