import type { Span } from '../../core/diagnostic.js';
import { allOf, anyOf, not } from '../../model/build.js';
import type { BuiltinName } from '../../model/builtins.js';
import { constant, TRUE, type Expr, type Formula, type FunctionDefinition } from '../../model/formula.js';
import { hasKind } from '../../model/walk.js';
import { isWord, writtenText, type NameNode, type Node, type NodeOf } from '../syntax/tree.js';
import { lowerAtom, mayRead, skip, stateOf } from './atom.js';
import { withBinders } from './binders.js';
import { lowerComparison } from './comparison.js';
import { hedged, type Context } from './context.js';
import { lowerExpression, lowerNumber } from './descend.js';
import { builtin, refuseFormula, refuseValue } from './operand.js';
import { lowerPropertyUse, meansProperty } from './property.js';
import { lowerSort } from './sort.js';
import { liftTime, lowerTemporalFormula } from './temporal.js';
import { conjoin, withWildcards } from './variables.js';

export function formulaOf(node: Node, context: Context): Formula {
  const { span } = node;
  context.pass.size++;
  switch (node.kind) {
    case 'group':
      return formulaOf(node.operands[0], context);
    case 'name':
      return lowerNamed(node, context);
    case 'compare': {
      const lifted = liftTime(node, context);
      context.namespace.report.reread?.(node, lifted ?? node);
      return lifted ? formulaOf(lifted, context) : withWildcards(context, (inner) => lowerComparison(node, inner));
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
      return { kind: 'not', operand: formulaOf(node.operands[0], hedged(context)), span };
    case 'and':
      return { kind: 'and', operands: node.operands.map((operand) => formulaOf(operand, context)), span };
    case 'or':
      return { kind: 'or', operands: lowerHedged(node.operands, context), span };
    case 'implies':
    case 'if': {
      const [premise, conclusion, otherwise] = lowerHedged(node.operands, context);
      const implication: Formula = { kind: 'implies', premise, conclusion, span };
      if (!otherwise) return implication;
      return { kind: 'and', operands: [implication, { kind: 'or', operands: [premise, otherwise], span }], span };
    }
    case 'iff': {
      const [left, right] = lowerHedged(node.operands, context);
      if (context.draws && [left, right].some((side) => hasKind(side, 'draw')))
        return refuseFormula(
          context,
          'A draw cannot stand beside iff, which reads each side twice.',
          span,
          'Use choose.',
        );
      return anyOf([allOf([left, right]), allOf([not(left), not(right)])], span);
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
  return nodes.map((node) => formulaOf(node, inner));
}

function lowerQuantifier({ kind, binders, where, body, span }: NodeOf<'forall' | 'exists'>, context: Context): Formula {
  const { variables, bounds, result } = withBinders(binders, hedged(context), (inner) => ({
    where: where ? formulaOf(where, inner) : TRUE,
    body: formulaOf(body, where && kind === 'forall' ? hedged(inner) : inner),
  }));
  const premise = conjoin([...bounds, result.where]);
  if (premise === TRUE) return { kind, variables, body: result.body, span };
  if (kind === 'exists') return { kind, variables, body: { ...conjoin([premise, result.body]), span }, span };
  return { kind, variables, body: { kind: 'implies', premise, conclusion: result.body, span }, span };
}

function lowerNamed(node: NameNode, context: Context): Formula {
  const { name, args, span } = node;
  const { states } = context.namespace;
  // A state that is declared in quotes leaves the bare word its own meaning.
  const declared = states.syntaxOf(name, args.length)?.head.spelling === 'name';
  if (context.temporal && meansProperty(node, context)) return lowerPropertyUse(node, context);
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
