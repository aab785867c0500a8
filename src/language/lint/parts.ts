import { signature } from '../../core/term.js';
import type { AtomExpr, Formula } from '../../model/formula.js';
import type { Node } from '../../model/walk.js';

export function conjunctsOf(formula: Formula): Formula[] {
  return formula.kind === 'and' ? formula.operands.flatMap(conjunctsOf) : [formula];
}

/** The atom that a node reads. That of a value lacks its last argument, so the key tells the arity. */
export function readOf(node: Node): { atom: AtomExpr; key: string } | undefined {
  if (node.kind !== 'atom' && node.kind !== 'value') return undefined;
  return { atom: node.atom, key: signature(node.atom.name, node.atom.args.length + (node.kind === 'value' ? 1 : 0)) };
}
