import type { Span } from '../../core/diagnostic.js';
import type { BuiltinName } from '../../model/builtins.js';
import { constant, TRUE, type Expr, type Formula, type FunctionDefinition } from '../../model/formula.js';
import { lowerSort } from '../declare/sorts.js';
import { isWord, writtenText, type NameNode, type Node, type NodeOf } from '../syntax/tree.js';
import { lowerAtom, mayRead, stateOf } from './atom.js';
import { lowerComparison } from './comparison.js';
import { hedged, type Context } from './context.js';
import { builtin, lowerExpression, lowerNumber } from './expression.js';
import { lowerPropertyUse } from './property.js';
import { liftTime, lowerTemporalFormula } from './temporal.js';
import { conjoin, withBinders, withWildcards } from './variables.js';

export function lowerFormula(node: Node, context: Context): Formula {
  const { span } = node;
  context.pass.size++;
  switch (node.kind) {
    case 'group':
      return lowerFormula(node.operands[0], context);
    case 'name':
      return lowerNamed(node, context);
    case 'compare': {
      const lifted = liftTime(node, context);
      return lifted ? lowerFormula(lifted, context) : withWildcards(context, (inner) => lowerComparison(node, inner));
    }
    case 'member': {
      const sort = lowerSort(node.operands[1], context);
      return {
        kind: 'member',
        value: lowerExpression(node.operands[0], context, { sort, as: 'term' }).expr,
        sort,
        span,
      };
    }
    case 'not':
      return { kind: 'not', operand: lowerFormula(node.operands[0], hedged(context)), span };
    case 'and':
      return { kind: 'and', operands: node.operands.map((operand) => lowerFormula(operand, context)), span };
    case 'or':
      return { kind: 'or', operands: lowerHedged(node.operands, context), span };
    case 'implies':
    case 'if': {
      const [premise, conclusion, otherwise] = lowerHedged(node.operands, context);
      const implication: Formula = { kind: 'implies', premise, conclusion, span };
      if (!otherwise) return implication;
      return { kind: 'and', operands: [implication, { kind: 'or', operands: [premise, otherwise], span }], span };
    }
    case 'forall':
    case 'exists':
      return lowerQuantifier(node, context);
    case 'temporal':
      return lowerTemporalFormula(node, context);
    case 'choose':
      return refuseFormula(context, 'Only a consequent can choose.', span);
    default:
      return refuseValue(context, span);
  }
}

function lowerHedged(nodes: readonly Node[], context: Context): Formula[] {
  const inner = hedged(context);
  return nodes.map((node) => lowerFormula(node, inner));
}

export function refuseFormula({ pass }: Context, message: string, span: Span, suggestion?: string): Formula {
  pass.error('misplaced', message, span, suggestion);
  return TRUE;
}

export function refuseValue(context: Context, span: Span): Formula {
  return refuseFormula(context, 'This is a value, but a condition is needed here.', span, 'Compare it with something.');
}

function lowerQuantifier({ kind, binders, where, body, span }: NodeOf<'forall' | 'exists'>, context: Context): Formula {
  const { variables, bounds, result } = withBinders(binders, hedged(context), (inner) => ({
    where: where ? lowerFormula(where, inner) : TRUE,
    body: lowerFormula(body, where && kind === 'forall' ? hedged(inner) : inner),
  }));
  const premise = conjoin([...bounds, result.where]);
  if (premise === TRUE) return { kind, variables, body: result.body, span };
  if (kind === 'exists') return { kind, variables, body: { ...conjoin([premise, result.body]), span }, span };
  return { kind, variables, body: { kind: 'implies', premise, conclusion: result.body, span }, span };
}

function lowerNamed(node: NameNode, context: Context): Formula {
  const { name, args, span } = node;
  const { states, properties } = context.program;
  // A state that is declared in quotes leaves the bare word its own meaning.
  const declared = states.syntaxOf(name, args.length)?.head.spelling === 'name';
  if (context.temporal && properties.isMeant(node, context)) return lowerPropertyUse(node, context);
  if (!declared && (isWord(node, 'true') || isWord(node, 'false')))
    return { kind: 'truth', value: name === 'true', span };
  return withWildcards(context, (inner) => {
    if (!declared && name === 'near' && node.spelling === 'name' && (args.length === 2 || args.length === 3)) {
      return lowerNear(
        args.map((arg) => lowerNumber(arg, inner)),
        inner,
        span,
      );
    }
    const state = stateOf(node, inner);
    if (!state) return skip(args, inner);
    const atom = lowerAtom(node, state, inner);
    if (!state.value) return mayRead(node, inner) ? { kind: 'atom', atom, span } : TRUE;
    const text = writtenText(span);
    return refuseFormula(
      inner,
      `The state ${name} has a value.`,
      span,
      `Compare it, as in ${text} > 0, or write ${text} = _ for any value.`,
    );
  });
}

/** The variables of a misspelt atom still count as used. */
export function skip(args: readonly Node[], context: Context): Formula {
  for (const arg of args) lowerExpression(arg, context, { sort: { kind: 'any' }, as: 'place' });
  return TRUE;
}

const [A, B]: Expr[] = ['a', 'b'].map((name) => ({ kind: 'variable', name }));
const apply = (name: BuiltinName, ...args: Expr[]): Expr => ({ kind: 'builtin', name, args });

/** The distance, relative to the larger number if that is above 1. */
const RELATIVE_DISTANCE: FunctionDefinition = {
  name: 'near',
  parameters: ['a', 'b'],
  body: apply('/', apply('abs', apply('-', A, B)), apply('max', constant(1), apply('abs', A), apply('abs', B))),
};

function lowerNear([a, b, tolerance]: readonly Expr[], context: Context, span: Span): Formula {
  const left: Expr = tolerance
    ? builtin('abs', [builtin('-', [a, b], context)], context)
    : { kind: 'call', definition: RELATIVE_DISTANCE, args: [a, b] };
  return { kind: 'compare', operator: '<=', left, right: tolerance ?? constant(1e-9), span };
}
