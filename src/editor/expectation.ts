// What belongs at a place in a declaration that is being typed.
import type { Span } from '../core/diagnostic.js';
import { signature } from '../core/term.js';
import { contentsOf } from '../language/declare/sort-algebra.js';
import type { Namespace } from '../language/lower/context.js';
import type { Sort } from '../model/formula.js';
import type { Analysis } from './analysis.js';
import { commentOf } from './describe.js';
import type { Layout } from './layout.js';
import { writtenText } from '../language/syntax/tree.js';
import { BUILTIN_HELP } from './words.js';

/** How many of the terms around a place are looked at. */
const MOST_DEPTH = 20;

/** The sort that the token after this one should have, as an argument or on the right of `=`. */
export function sortAfter(layout: Layout, index: number, namespace: Namespace, depth: number = 0): Sort | undefined {
  const key = layout.key(index);
  if (key === '=' || key === '!=') {
    let name = index - 1;
    if (layout.key(name) === ')') {
      const outer = layout.openerOf(name);
      while (name > 0 && (layout.key(name) !== '(' || layout.openerOf(name) !== outer)) name--;
      name--;
    }
    if (!layout.isWord(name)) return undefined;
    const [{ text }, arity] = [layout.tokens[name], layout.arityOf(name)];
    const isParameter = arity === 0 && namespace.parameters.declared.has(text);
    return isParameter ? namespace.parameters.get(text)?.sort : namespace.states.find(text, arity)?.value;
  }
  const opener = layout.openerAfter(index);
  if ((key !== '(' && key !== ',') || layout.key(opener) !== '(' || !layout.isWord(opener - 1)) return undefined;
  const position = layout.commasIn(opener, index + 1);
  const lists = argumentSorts(layout, opener - 1, namespace, depth).filter(({ length }) => length > position);
  return (lists.find(({ length }) => length === layout.arityOf(opener - 1)) ?? lists[0])?.[position];
}

/** For each thing that the name could be. */
function argumentSorts(layout: Layout, index: number, namespace: Namespace, depth: number): (readonly Sort[])[] {
  const { text } = layout.tokens[index];
  const { states, functions, sorts } = namespace;
  const functorsIn = (sort: Sort | undefined): (readonly Sort[])[] =>
    [...(sort ? contentsOf(sort).functors : [])].flatMap(([key, args]) =>
      key === signature(text, args.length) ? [args] : [],
    );
  const found = [
    ...functorsIn(depth < MOST_DEPTH ? sortAfter(layout, index - 1, namespace, depth + 1) : undefined),
    ...states.all().flatMap(({ name, args }) => (name === text ? [args] : [])),
    ...[...functions.declared].flatMap(([key, { name }]) =>
      name === text ? [functions.get(key)?.expects.map(({ sort }) => sort) ?? []] : [],
    ),
  ];
  if (found.length > 0) return found;
  const anywhere = [...sorts.names().map((name) => sorts.named(name)), ...states.all().flatMap(({ args }) => args)];
  return anywhere.flatMap(functorsIn);
}

/** The arguments of the name whose brackets the cursor is in. */
export interface Signature {
  /** Such as `hears(Agent, Agent)`. */
  readonly label: string;
  /** Where each argument starts and ends in the label. */
  readonly arguments: readonly (readonly [from: number, to: number])[];
  /** The argument that the cursor is in, from 0. */
  readonly active: number;
  readonly comment: string;
}

export function signatureAt({ names }: Analysis, file: string, offset: number): Signature | undefined {
  const layout = names.layoutOf(file);
  const index = layout?.indexBefore(offset) ?? -1;
  if (!layout || index < 0) return undefined;
  for (let opener = layout.openerAfter(index); opener > 0; opener = layout.openerOf(opener)) {
    const active = layout.commasIn(opener, index + 1);
    if (layout.key(opener - 1) === '->>') return signatureOf('->>[e, f, g, h]', active, TIMING[active] ?? '');
    const used = names.atToken(layout.source, opener - 1);
    if (layout.key(opener) !== '(' || !used || used.role === 'declares') continue;
    const all = [...names.declarationsOf(used), ...names.declaredAs(used.name)].filter(({ place }) => place);
    const declared = all.find(({ arity }) => arity > active) ?? all.find(({ arity }) => arity > 0);
    const help = BUILTIN_HELP.get(used.name);
    if (declared) return signatureOf(writtenText(headOf(declared.place!)), active, commentOf(declared));
    if (help) return signatureOf(help[0], active, help[1]);
  }
  return undefined;
}

const TIMING = [
  'The least delay.',
  'The greatest delay.',
  'How long the antecedent must hold.',
  'How long the consequent holds.',
];

function headOf({ layout, index }: { layout: Layout; index: number }): Span {
  const closer = layout.closerOf(index + 1);
  return layout.span(index, layout.key(closer) === ')' ? closer + 1 : closer);
}

function signatureOf(label: string, active: number, comment: string): Signature {
  const ranges: [number, number][] = [];
  let [depth, from] = [0, 0];
  for (const { 0: sign, index } of label.matchAll(/'(?:[^'\\]|\\.)*'|[()[\]]|, ?/g)) {
    if (sign[0] === "'") continue;
    if (depth === 1 && !'(['.includes(sign)) ranges.push([from, index]);
    depth += '(['.includes(sign) ? 1 : ')]'.includes(sign) ? -1 : 0;
    if (depth === 1 && !')]'.includes(sign)) from = index + sign.length;
  }
  return { label, arguments: ranges, active, comment };
}
