import { isWord, type NameNode, type Node } from '../syntax/tree.js';
import type { Context } from './context.js';
import { meaningOf } from './name.js';

/** The formula of `state(g, t, input(a)) |= p and x > 3`, with each state made that part's: `input(a)|p`. */
export function inPart(whole: Node, part: Node, context: Context): Node {
  const { states, undeclared } = context.namespace;
  const ofPart = (node: NameNode): Node =>
    node.name === '|' ? node : { kind: 'name', spelling: 'name', name: '|', args: [part, node], span: node.span };

  const formula = (node: Node, bound: readonly string[]): Node => {
    switch (node.kind) {
      case 'name':
        if (node.name === 'near' && node.args.length > 1)
          return { ...node, args: node.args.map((arg) => value(arg, bound)) };
        return isWord(node, 'true') || isWord(node, 'false') ? node : ofPart(node);
      case 'compare': {
        // As anywhere, a plain name on the right of `=` is a term.
        const isTerm = (operand: Node, i: number): boolean =>
          operand.kind === 'name' && operand.args.length === 0 && ['=', '!='].includes(node.operators[i - 1]);
        return { ...node, operands: node.operands.map((each, i) => (isTerm(each, i) ? each : value(each, bound))) };
      }
      case 'member':
        return { ...node, operands: node.operands.with(0, value(node.operands[0], bound)) };
      case 'forall':
      case 'exists': {
        const inner = [...bound, ...node.binders.map(({ name }) => name)];
        return { ...node, where: node.where && formula(node.where, inner), body: formula(node.body, inner) };
      }
      default:
        return 'operands' in node ? { ...node, operands: node.operands.map((each) => formula(each, bound)) } : node;
    }
  };

  const value = (node: Node, bound: readonly string[]): Node => {
    if (node.kind === 'arithmetic' || node.kind === 'group' || node.kind === 'otherwise')
      return { ...node, operands: node.operands.map((each) => value(each, bound)) };
    if (node.kind !== 'name' || (node.args.length === 0 && bound.includes(node.name))) return node;
    const meaning = meaningOf(node, context);
    if (meaning === 'builtin' || meaning === 'function')
      return { ...node, args: node.args.map((arg) => value(arg, bound)) };
    const mayBeState = meaning === 'term' && node.spelling === 'name' && (undeclared || states.syntaxOf('|', 2)?.value);
    return meaning === 'state' || mayBeState ? ofPart(node) : node;
  };

  return formula(whole, []);
}
