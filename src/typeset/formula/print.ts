// The one printer of formulas. As in the syntax tree, where a node stands decides whether it is a formula or a value.
import { ungroup, type Node, type NodeOf } from '../../language/syntax/tree.js';
import { applied, COLON, fenced, keyword, phrase, row, run, SPACE, type Box } from '../math/box.js';
import { SIGNS } from '../math/signs.js';
import { binderBox, sortBox } from './names.js';
import { AND, BIG_SUM, CLOSED, IFF, IMPLIES, NOT, OPEN, OR, RELATION, SUM, WORDED } from './scope.js';
import { atLeast, closed, formulaIn, valueIn, type Meanings, type Printed, type Scope } from './scope.js';
import { printSatisfies, printTemporal, printUse } from './temporal.js';
import { printAggregate, printArithmetic, printConditional, printName, printNumber } from './values.js';

export function scopeOf(meanings: Meanings, expands = false): Scope {
  return {
    meanings,
    expands,
    conventions: new Set(),
    takesTrace: () => false,
    checked: { name: 'γ', isMentioned: false },
    formula: (node, scope) => print(node, scope, true),
    value: (node, scope) => print(node, scope, false),
  };
}

function print(written: Node, scope: Scope, isFormula: boolean): Printed {
  const node = scope.meanings.asMeant(written);
  switch (node.kind) {
    case 'group':
      return print(node.operands[0], scope, isFormula);
    case 'number':
      return printNumber(node.value);
    case 'name':
      return scope.meanings.of(node) === 'property' ? printUse(node, scope) : printName(node, scope);
    case 'arithmetic':
      return printArithmetic(node, scope);
    case 'aggregate':
      return printAggregate(node, scope);
    case 'if':
      return printConditional(node, scope, isFormula ? formulaIn : valueIn);
    case 'otherwise': {
      scope.conventions.add('otherwise');
      const [first, second] = node.operands.map((operand) => scope.value(operand, scope));
      // The words could be taken for part of the term of a sum.
      const value = atLeast(first.level === BIG_SUM ? CLOSED : SUM, first, 'round');
      const fallback = atLeast(NOT, second, 'round');
      return { box: run([value, phrase('otherwise', fallback)], { gap: SPACE }), level: NOT };
    }
    case 'range':
      return closed(sortBox(node, scope));
    case 'member': {
      const [value, sort] = node.operands;
      return { box: run([valueIn(scope, value, WORDED), row(SIGNS.member, sortBox(sort, scope))]), level: RELATION };
    }
    case 'compare': {
      const [first, ...rest] = node.operands.map((operand) => valueIn(scope, operand, WORDED));
      const links = rest.map((operand, i) => row(SIGNS[node.operators[i]], operand));
      return { box: run([first, ...links], { hangs: true }), level: RELATION };
    }
    case 'not': {
      const operand = ungroup(scope.meanings.asMeant(ungroup(node.operands[0])));
      if (operand.kind === 'temporal' && operand.form === 'at' && operand.truth !== 'unknown')
        return printSatisfies(operand, scope, SIGNS.satisfiesNot);
      return { box: row(SIGNS.not, formulaIn(scope, operand, NOT)), level: NOT };
    }
    case 'and':
    case 'or':
      // Not every reader knows that ∧ binds more tightly than ∨.
      return joined(node.kind, flattened(node, node.kind), node.kind === 'and' ? AND : OR, RELATION, scope);
    case 'implies':
      return joined(node.kind, node.operands, IMPLIES, OR, scope);
    case 'iff':
      return joined(node.kind, node.operands, IFF, OR, scope);
    case 'forall':
    case 'exists':
      return printQuantified(node, scope);
    case 'choose': {
      scope.conventions.add('choice');
      const options = node.options.map(({ weight, body }) =>
        run([row(valueIn(scope, weight, SUM), COLON), formulaIn(scope, body, AND)], { gap: SPACE, hangs: true }),
      );
      return closed(applied(keyword('choose'), options));
    }
    case 'temporal':
      return printTemporal(node, scope, isFormula);
  }
}

/** The parts of a conjunction or a disjunction, however they are bracketed. */
export function flattened(written: Node, kind: 'and' | 'or'): Node[] {
  const node = ungroup(written);
  return node.kind === kind ? node.operands.flatMap((operand) => flattened(operand, kind)) : [node];
}

function joined(
  connective: 'and' | 'or' | 'implies' | 'iff',
  operands: readonly Node[],
  level: number,
  least: number,
  scope: Scope,
): Printed {
  const parts = operands.map((operand, i) =>
    row(i > 0 ? SIGNS[connective] : undefined, formulaIn(scope, operand, least)),
  );
  return { box: run(parts), level };
}

/** `∀A:Agent ∃t:TIME [...]`. The brackets always mark how far the quantifiers reach. */
function printQuantified(whole: NodeOf<'forall' | 'exists'>, scope: Scope): Printed {
  const prefix: Box[] = [];
  let node: Node = whole;
  while (node.kind === 'forall' || node.kind === 'exists') {
    const { kind, binders, where, body, span }: NodeOf<'forall' | 'exists'> = node;
    for (const binder of binders) prefix.push(row(SIGNS[kind], binderBox(binder, scope, true)));
    node = where ? { kind: kind === 'forall' ? 'implies' : 'and', operands: [where, body], span } : ungroup(body);
  }
  return { box: quantified(prefix, formulaIn(scope, node, OPEN)), level: CLOSED };
}

function quantified(prefix: readonly Box[], body: Box): Box {
  return run([run(prefix, { gap: SPACE }), fenced(body, 'square')], { gap: SPACE, hangs: true });
}
