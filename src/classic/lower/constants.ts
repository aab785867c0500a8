import { fail } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { didYouMean } from '../../core/suggest.js';
import { formatTerm, type Term } from '../../core/term.js';
import type { Settings } from '../../model/experiment.js';
import type { Parameter } from '../../model/specification.js';
import { descendants, isName, leaf, nodeOf, termOf, type Node } from '../syntax/node.js';
import { Scope, type Context } from './context.js';
import { Expressions } from './expressions.js';

export function keyOf(name: Node): string {
  return name.kind === 'compound' ? formatTerm(termOf(name)) : name.name;
}

/** Enters a file's `constant(Name, Value)` statements, with `settings` in place of the values that they name. */
export function defineConstants(file: Context, statements: readonly Node[], settings: Settings): Parameter[] {
  const declared = new Map<string, Node>();
  for (const statement of statements) {
    const [name, value] = statement.args;
    checkName(file, name);
    const earlier = declared.get(keyOf(name));
    if (earlier) checkSame(file, earlier, statement, `The constant ${file.show(name)}`);
    else declared.set(keyOf(name), statement);
    file.constants.set(keyOf(name), value);
    if (name.kind === 'compound') file.constantFunctors.add(name.name);
  }
  for (const [name, value] of Object.entries(settings)) {
    const { from, to } = declared.get(name) ?? { from: 0, to: 0 };
    file.constants.set(name, nodeOf(value, from, to));
  }
  computeConstants(file);
  const scope = new Scope(file);
  return [...declared].map(([name, statement]) => ({
    name,
    value: termOf(scope.close(file.constants.get(name) as Node)),
    span: file.span(statement),
  }));
}

/** Saying a thing twice is harmless, unless the two differ. */
export function checkSame(file: Context, earlier: Node, later: Node, subject: string): void {
  if (formatTerm(termOf(earlier)) === formatTerm(termOf(later))) return;
  fail('duplicate', `${subject} is given two different values.`, {
    span: file.span(later),
    notes: [{ message: 'The other is here.', span: file.span(earlier) }],
    suggestion: 'Remove one of them.',
  });
}

export function checkSettings(file: Context, settings: Readonly<Record<string, Term>>, names: readonly string[]): void {
  const unknown = Object.keys(settings).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const listed = names.length > 0 ? `Its constants are ${names.slice(0, 20).join(', ')}.` : undefined;
  fail('unknown-parameter', `${file.source.name} has no constant named ${unknown}.`, {
    suggestion: didYouMean(unknown, names) ?? listed,
  });
}

function checkName(file: Context, name: Node): void {
  const wildcard = descendants(name).find(({ kind }) => kind === 'wildcard');
  if (wildcard) file.fail(wildcard, 'wildcard', 'A wildcard cannot name a constant.', `Write '${wildcard.name}'.`);
  if (!isName(name) && name.kind !== 'compound')
    file.fail(name, 'constant', `${file.show(name)} cannot name a constant.`);
}

/** Refuses cycles, and computes each numeric constant once. */
function computeConstants(file: Context): void {
  const scope = new Scope(file);
  const expressions = new Expressions(file);
  const depths = new Map<string, number>();
  const path: string[] = [];

  function visit(key: string, use: Node): number {
    const known = depths.get(key);
    if (known !== undefined) return known;
    if (path.includes(key)) {
      const cycle = [...path.slice(path.indexOf(key)), key].join(' -> ');
      file.fail(use, 'constant-cycle', `The constant ${key} is defined in terms of itself: ${cycle}.`);
    }
    const value = file.constants.get(key) as Node;
    checkDepth(path.push(key), use);
    let depth = depthOf(value);
    path.pop();
    checkDepth(depth / 4, use);
    const expr = expressions.yieldOf(value, scope, false) === 'number' ? expressions.term(value, scope) : undefined;
    if (expr?.kind === 'constant') {
      file.constants.set(key, leaf('number', '', expr.value as number, value.from, value.to));
      depth = 0;
    }
    depths.set(key, depth);
    return depth;
  }

  function depthOf(node: Node): number {
    const mayBeConstant = node.kind === 'name' || file.constantFunctors.has(node.name);
    if (mayBeConstant && file.constants.has(keyOf(node))) return 1 + visit(keyOf(node), node);
    return node.args.reduce((deepest, arg) => Math.max(deepest, 1 + depthOf(arg)), 0);
  }

  function checkDepth(depth: number, use: Node): void {
    const { nesting } = file.limits;
    if (depth > nesting)
      file.fail(use, 'limit', `Constants are nested more than ${nesting} deep.`, raiseLimit('nesting'));
  }

  for (const [key, value] of file.constants) visit(key, value);
}
