import { signature } from '../core/term.js';
import type { AtomExpr, Expr, Formula, Variable } from './formula.js';
import type { Consequent, Model, Rule } from './model.js';

export type Node = Expr | Formula;

type FieldsOf<Kind> = readonly (Node extends infer Each
  ? Each extends { kind: infer Own }
    ? Kind extends Own
      ? keyof Each
      : never
    : never
  : never)[];

/** The fields of each kind of node that hold further nodes. Their order is that in which draws are numbered. */
const FIELDS: { readonly [Kind in Node['kind']]: FieldsOf<Kind> } = {
  constant: [],
  variable: [],
  truth: [],
  now: [],
  period: [],
  compound: ['args'],
  builtin: ['args'],
  draw: ['args'],
  call: ['args', 'definition'],
  if: ['condition', 'then', 'otherwise'],
  value: ['atom'],
  atom: ['atom'],
  fallback: ['value', 'fallback'],
  aggregate: ['where', 'value'],
  compare: ['left', 'right'],
  member: ['value'],
  not: ['operand'],
  and: ['operands'],
  or: ['operands'],
  implies: ['premise', 'conclusion'],
  forall: ['body'],
  exists: ['body'],
  holds: ['trace', 'time', 'state'],
  named: ['trace', 'args', 'body'],
  pattern: ['trace', 'pattern', 'after', 'length', 'before'],
  obeys: ['trace'],
  episode: ['trace', 'state'],
  tick: ['from', 'to', 'period'],
  becomes: ['operand'],
  recently: ['operand', 'notBefore', 'within'],
  since: ['left', 'right'],
  rises: ['value'],
  falls: ['value'],
  at: ['trace', 'value', 'time'],
  parameter: ['trace'],
  bound: ['trace'],
  measure: ['trace', 'state', 'from', 'to'],
  statistic: ['trace', 'value', 'from', 'to'],
  edge: ['trace', 'state', 'time'],
  margin: ['formula'],
  piece: ['arg'],
  'last-piece': [],
};

/** The fields whose object is no node itself, but holds some. */
const HOLDERS: Readonly<Record<string, readonly string[] | undefined>> = {
  atom: ['args'],
  definition: ['body'],
  pattern: 'state states trigger response left right value heldFor notBefore within lasting band target by'.split(' '),
};

type Fields = Readonly<Record<string, unknown>>;
export type Change = <Part extends Node>(part: Part) => Part;

/**
 * The formulas and expressions directly inside a node. The body of a function or of a named property counts as inside
 * its use. The bounds of sorts do not (see `boundsOf`), nor do the rules that a property obeys.
 */
export function childrenOf(node: Node): readonly Node[] {
  return gather(node, FIELDS[node.kind], []);
}

function gather(holder: object, fields: readonly string[], found: Node[]): Node[] {
  for (const field of fields) {
    const held = (holder as Fields)[field];
    if (Array.isArray(held)) for (const part of held) found.push(part);
    else if (HOLDERS[field]) gather(held as object, HOLDERS[field], found);
    else if (held) found.push(held as Node);
  }
  return found;
}

/** The node with each of its children changed. It is the very same node if none of them is another. */
export function mapChildren<Whole extends Node>(node: Whole, change: Change): Whole {
  return mapFields(node, FIELDS[node.kind], change);
}

function mapFields<Holder extends object>(holder: Holder, fields: readonly string[], change: Change): Holder {
  let result = holder;
  for (const field of fields) {
    const held = (holder as Fields)[field];
    if (!held) continue;
    const changed = Array.isArray(held)
      ? mapList(held, change)
      : HOLDERS[field]
        ? mapFields(held, HOLDERS[field], change)
        : change(held as Node);
    if (changed !== held) result = { ...result, [field]: changed };
  }
  return result;
}

function mapList<Item>(items: readonly Item[], change: (item: Item) => Item): readonly Item[] {
  const changed = items.map((item) => change(item));
  return changed.every((item, i) => item === items[i]) ? items : changed;
}

/** A node and everything inside it, each once. */
export function descendants(node: Node, found: Set<Node> = new Set()): Set<Node> {
  if (found.has(node)) return found;
  found.add(node);
  for (const child of childrenOf(node)) descendants(child, found);
  return found;
}

/** Whether a node, or anything inside it, is of this kind. */
export function hasKind(node: Node, kind: Node['kind']): boolean {
  return [...descendants(node)].some((part) => part.kind === kind);
}

/** The expressions in the ranges of some variables, as in `K: 1 to N`. */
export function boundsOf(variables: readonly Pick<Variable, 'sort'>[]): Expr[] {
  return variables.flatMap(({ sort }) => (sort.kind === 'range' ? [sort.low, sort.high] : []));
}

const FREE_NAMES = new WeakMap<Node, readonly string[]>();

/** The variables that a node uses and does not declare. */
export function freeNames(node: Node): readonly string[] {
  if (node.kind === 'variable') return [node.name];
  if (node.kind === 'constant') return [];
  let free = FREE_NAMES.get(node);
  if (!free) {
    const declared = 'variables' in node ? node.variables : [];
    const parts = node.kind === 'call' ? node.args : childrenOf(node).slice(0, node.kind === 'named' ? -1 : undefined);
    const inside = [...parts, ...boundsOf(node.kind === 'member' ? [node] : declared)].flatMap(freeNames);
    free = [...new Set(inside)].filter((name) => !declared.some((variable) => variable.name === name));
    FREE_NAMES.set(node, free);
  }
  return free;
}

/** All that must hold for a rule to fire: a sampled rule's trigger too. */
export function conditionOf({ antecedent, timing }: Rule): Formula {
  return timing.kind === 'sampled' ? { kind: 'and', operands: [timing.trigger, antecedent] } : antecedent;
}

/** The variables of that condition. */
export function variablesOf({ variables, timing }: Rule): readonly Variable[] {
  return timing.kind === 'sampled' ? [...timing.variables, ...variables] : variables;
}

/** e, f, g and h, or the delay and the duration of a sample's effect. */
export function timesOf(timing: Rule['timing']): Expr[] {
  return timing.kind === 'interval' ? [timing.e, timing.f, timing.g, timing.h] : [timing.delay, timing.duration];
}

/** The consequents directly inside one. */
export function branchesOf(consequent: Consequent): readonly Consequent[] {
  switch (consequent.kind) {
    case 'literal':
      return [];
    case 'all':
      return consequent.parts;
    case 'each':
      return [consequent.body];
    case 'if':
      return consequent.otherwise ? [consequent.then, consequent.otherwise] : [consequent.then];
    case 'choice':
      return consequent.options.map(({ body }) => body);
  }
}

/** A consequent with the formulas and expressions directly inside it changed, and its branches. */
export function mapConsequent(
  consequent: Consequent,
  change: Change,
  branch: (part: Consequent) => Consequent = (part) => mapConsequent(part, change),
): Consequent {
  switch (consequent.kind) {
    case 'literal':
      return mapFields(consequent, ['atom'], change);
    case 'all':
      return { ...consequent, parts: consequent.parts.map(branch) };
    case 'each':
      return { ...consequent, guard: change(consequent.guard), body: branch(consequent.body) };
    case 'if': {
      const { condition, then, otherwise } = consequent;
      return {
        ...consequent,
        condition: change(condition),
        then: branch(then),
        otherwise: otherwise && branch(otherwise),
      };
    }
    case 'choice':
      return {
        ...consequent,
        options: consequent.options.map(({ weight, body }) => ({ weight: change(weight), body: branch(body) })),
      };
  }
}

/** The arguments, conditions and weights of a consequent and of all its branches. */
export function nodesOfConsequent(consequent: Consequent): Node[] {
  const nodes: Node[] = [];
  mapConsequent(consequent, (node) => (nodes.push(node), node));
  return nodes;
}

/** Every literal that a consequent can bring about. */
export function literalsOf(consequent: Consequent): { readonly atom: AtomExpr; readonly truth: boolean }[] {
  return consequent.kind === 'literal' ? [consequent] : branchesOf(consequent).flatMap(literalsOf);
}

/** The states that a model declares. A classic model declares none, so there they are those that it makes or reads. */
export function statesOf({ states, facts, rules }: Model): readonly { name: string; arity: number }[] {
  if (states.length > 0) return states;
  const found = new Map<string, { name: string; arity: number }>();
  let latest: AtomExpr | undefined;
  const add = (atom: AtomExpr): void => {
    // Generated models give thousands of facts of one state in a row.
    if (latest?.name === atom.name && latest.args.length === atom.args.length) return;
    latest = atom;
    found.set(signature(atom.name, atom.args.length), { name: atom.name, arity: atom.args.length });
  };
  for (const { consequent } of [...facts, ...rules]) for (const { atom } of literalsOf(consequent)) add(atom);
  for (const { antecedent } of rules)
    for (const node of descendants(antecedent)) if (node.kind === 'atom') add(node.atom);
  return [...found.values()];
}

/** Whether all four times are written as 0, as they are in a `define`. */
export function isInstantaneous(timing: Rule['timing']): boolean {
  return timing.kind === 'interval' && timesOf(timing).every((time) => time.kind === 'constant' && time.value === 0);
}
