import { signature } from '../core/term.js';
import type { AtomExpr, Expr, Formula, Variable } from './formula.js';
import type { Consequent, Model, Rule } from './model.js';

export type Node = Expr | Formula;

/** The formulas and expressions directly inside a node of a rule. A function's body counts as inside its call. */
export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'compound':
    case 'builtin':
    case 'draw':
      return node.args;
    case 'call':
      return [...node.args, node.definition.body];
    case 'if':
      return [node.condition, node.then, node.otherwise];
    case 'value':
    case 'atom':
      return node.atom.args;
    case 'fallback':
      return [node.value, node.fallback];
    case 'aggregate':
      return [node.where, node.value];
    case 'compare':
      return [node.left, node.right];
    case 'member':
      return [node.value];
    case 'not':
      return [node.operand];
    case 'and':
    case 'or':
      return node.operands;
    case 'implies':
      return [node.premise, node.conclusion];
    case 'forall':
    case 'exists':
      return [node.body];
    default:
      return [];
  }
}

/** A node of a rule and everything inside it, each once. */
export function descendants(node: Node, found: Set<Node> = new Set()): Set<Node> {
  if (found.has(node)) return found;
  found.add(node);
  for (const child of childrenOf(node)) descendants(child, found);
  return found;
}

/** All that must hold for a rule to fire: a sampled rule's trigger too. */
export function conditionOf({ antecedent, timing }: Rule): Formula {
  return timing.kind === 'sampled' ? { kind: 'and', operands: [timing.trigger, antecedent] } : antecedent;
}

/** The variables of that condition. */
export function variablesOf({ variables, timing }: Rule): readonly Variable[] {
  return timing.kind === 'sampled' ? [...timing.variables, ...variables] : variables;
}

/** Every literal that a consequent can bring about. */
export function literalsOf(consequent: Consequent): { readonly atom: AtomExpr; readonly truth: boolean }[] {
  switch (consequent.kind) {
    case 'literal':
      return [consequent];
    case 'all':
      return consequent.parts.flatMap(literalsOf);
    case 'each':
      return literalsOf(consequent.body);
    case 'choice':
      return consequent.options.flatMap((option) => literalsOf(option.body));
  }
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
