import { LIST, type Term } from '../../core/term.js';
import { BUILTIN_SORTS } from '../../language/syntax/keywords.js';
import { childrenOf, ungroup, type Binder, type NameNode, type Node } from '../../language/syntax/tree.js';
import type { Sort } from '../../model/formula.js';
import { applied, COLON, COMMA, commas, DOTS, fenced, row, run, scripted, sign, word, type Box } from '../math/box.js';
import { numeral, SIGNS } from '../math/signs.js';
import { SUM, valueIn, type Scope } from './scope.js';

/** A name is quoted where it could be taken for a number, or for several things. */
export function nameBox(name: string): Box {
  if (/^[\p{L}_][\p{L}\p{M}\p{N}_:?!.'-]*$/u.test(name)) return withPrimes(name, word);
  return word(`‘${name}’`);
}

/** In italics, and `t1` with an index. */
export function variableBox(name: string): Box {
  if (name === '_') return word(name);
  return withPrimes(name, (stem) => {
    const [, letter, index] = /^(\p{L})(\d+)$/u.exec(stem) ?? [];
    return letter ? scripted(word(letter, 'variable'), '_', numeral(index)) : word(stem, 'variable');
  });
}

function withPrimes(name: string, print: (stem: string) => Box): Box {
  const stem = name.replace(/'+$/, '');
  const primes = row(...Array<Box>(name.length - stem.length).fill(SIGNS.prime));
  return stem === name ? print(name) : row(print(stem), primes);
}

/** A name with its arguments, which a few names stand between or around. */
export function compoundBox(name: string, args: readonly Box[], head: Box = nameBox(name)): Box {
  if (name === LIST) return fenced(commas(args), 'square');
  if (name === '|' && args.length === 2) return run([args[0], row(sign('{\\mid}', 0.28), args[1])], { hangs: true });
  return name === ':' && args.length === 2 ? row(args[0], COLON, args[1]) : applied(head, args);
}

/** A value that was computed or set, and so has no text in the file. */
export function termBox(term: Term): Box {
  if (typeof term === 'number') return numeral(String(Number(term.toPrecision(14))));
  return typeof term === 'string' ? nameBox(term) : compoundBox(term.name, term.args.map(termBox));
}

/** A sort, or one of the members in a sort's list. */
export function sortBox(written: Node, scope: Scope, isInList = false): Box {
  const node = ungroup(written);
  if (node.kind === 'range') {
    const [low, high] = node.operands.map((bound) => valueIn(scope, bound, SUM));
    return isInList ? commas([low, DOTS, high]) : fenced(commas([low, DOTS, high]), 'curly');
  }
  if (node.kind !== 'name' || typeof scope.meanings.of(node) === 'object') return valueIn(scope, node, SUM);
  if (node.spelling === 'name' && node.args.length === 0 && BUILTIN_SORTS.has(node.name))
    return word(node.name.toUpperCase());
  return compoundBox(
    node.name,
    node.args.map((arg) => sortBox(arg, scope)),
  );
}

/** The sort that a variable was found to have, if it has a name. */
function foundSort({ name, kind }: Sort): Box | undefined {
  if (name !== undefined) return nameBox(name);
  return kind !== 'any' && BUILTIN_SORTS.has(kind) ? word(kind.toUpperCase()) : undefined;
}

/** `A:Agent`, `K ∈ {1, ..., 3}`, `u:TIME < t`. A sort that is not written is shown only if `showsFound`. */
export function binderBox(binder: Binder, scope: Scope, showsFound: boolean): Box {
  const { name, sort, bound } = binder;
  const meaning = scope.meanings.of(binder);
  const found = showsFound && typeof meaning === 'object' ? foundSort(meaning.sort) : undefined;
  const shown = sort ? sortBox(sort, scope) : found;
  const isRange = sort && ungroup(sort).kind === 'range';
  return row(
    meaning === 'term' ? word(name) : variableBox(name),
    shown && row(isRange ? SIGNS.member : COLON, shown),
    bound && isRange ? row(COMMA, variableBox(name)) : undefined,
    bound && row(SIGNS[bound.operator], valueIn(scope, bound.limit, SUM)),
  );
}

export function isVariable(node: Node, { meanings }: Pick<Scope, 'meanings'>): node is NameNode {
  if (node.kind !== 'name' || node.args.length > 0) return false;
  return node.spelling === 'variable' || typeof meanings.of(node) === 'object';
}

export function* nodesIn(node: Node): Generator<Node> {
  yield node;
  for (const child of childrenOf(node)) yield* nodesIn(child);
}

/** Every name in some nodes, with those that their binders declare, or `only` some. */
export function namesIn(nodes: readonly Node[], only?: (node: NameNode) => boolean): Set<string> {
  const names = new Set<string>();
  for (const node of nodes.flatMap((each) => [...nodesIn(each)])) {
    if (node.kind === 'name' && (only?.(node) ?? true)) names.add(node.name);
    if ('binders' in node && !only) for (const { name } of node.binders) names.add(name);
  }
  return names;
}

/** `t`, or else `t'`, and so on. The name is then taken too. */
export function freshName(stem: string, taken: Set<string>): string {
  let name = stem;
  while (taken.has(name)) name += "'";
  taken.add(name);
  return name;
}
