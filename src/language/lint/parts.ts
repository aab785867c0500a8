import { signature } from '../../core/term.js';
import type { AtomExpr, Formula } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import { childrenOf, type Node } from '../../model/walk.js';
import { present } from '../syntax/tree.js';

export function conjunctsOf(formula: Formula): Formula[] {
  return formula.kind === 'and' ? formula.operands.flatMap(conjunctsOf) : [formula];
}

/** The atom that a node reads. That of a value lacks its last argument, so the key tells the arity. */
export function readOf(node: Node): { atom: AtomExpr; key: string } | undefined {
  if (node.kind !== 'atom' && node.kind !== 'value') return undefined;
  return { atom: node.atom, key: signature(node.atom.name, node.atom.args.length + (node.kind === 'value' ? 1 : 0)) };
}

export function nodesOfConsequent(consequent: Consequent): readonly Node[] {
  switch (consequent.kind) {
    case 'literal':
      return consequent.atom.args;
    case 'all':
      return consequent.parts.flatMap(nodesOfConsequent);
    case 'each':
      return [consequent.guard, ...nodesOfConsequent(consequent.body)];
    case 'choice':
      return consequent.options.flatMap(({ weight, body }) => [weight, ...nodesOfConsequent(body)]);
  }
}

/** Like `childrenOf`, and also through the forms of properties. The rules that a property obeys are not its parts. */
export function partsOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'holds':
    case 'measure':
    case 'edge':
      return [node.state];
    case 'at':
    case 'statistic':
    case 'rises':
    case 'falls':
      return [node.value];
    case 'becomes':
      return [node.operand];
    case 'pattern':
      return present([...Object.values(node.pattern).flat(), node.after, node.before]).filter(
        (part) => typeof part === 'object',
      );
    default:
      return childrenOf(node);
  }
}
