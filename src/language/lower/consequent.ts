import type { Span } from '../../core/diagnostic.js';
import { matches } from '../../core/pattern.js';
import { makeAtom } from '../../core/term.js';
import { TRUE, type AtomExpr } from '../../model/formula.js';
import type { Consequent } from '../../model/model.js';
import type { State } from '../declare/states.js';
import { isWord, ungroup, writtenText, type NameNode, type Node } from '../syntax/tree.js';
import { lowerAtom, skip, stateOf } from './atom.js';
import { withBinders } from './binders.js';
import { hedged, type Context } from './context.js';
import { lowerExpression, lowerFormula, lowerNumber } from './descend.js';
import type { Slot } from './slot.js';
import { conjoin } from './variables.js';

const NOTHING: Consequent = { kind: 'all', parts: [] };
const ADVICE: Partial<Record<Node['kind'], string>> = {
  or: 'To pick one by chance, write: choose(0.5: p, 0.5: q)',
  implies: 'Write: if p then q',
  exists: 'Say which one, with a variable of the antecedent.',
  compare: 'Give a state its value with =.',
};

/** The consequent as it is written, which may still read states. */
export function lowerEffect(written: Node, context: Context): Consequent {
  const node = ungroup(written);
  const { span } = node;
  switch (node.kind) {
    case 'and':
      return { kind: 'all', parts: node.operands.map((part) => lowerEffect(part, context)), span };
    case 'not':
      return lowerLiteral(ungroup(node.operands[0]), false, context, span);
    case 'if': {
      const inner = hedged(context);
      const condition = lowerFormula(node.operands[0], inner);
      const [then, otherwise] = node.operands.slice(1).map((branch) => lowerEffect(branch, inner));
      return { kind: 'if', condition, then, otherwise, span };
    }
    case 'forall': {
      for (const binder of node.binders) {
        const outer = context.scope.get(binder.name) ?? context.free?.get(binder.name);
        if (outer)
          context.pass.duplicate(
            `The variable ${binder.name}`,
            binder.span,
            outer.variable.span!,
            'Give it another name.',
          );
      }
      const { variables, bounds, result } = withBinders(node.binders, hedged(context), (inner) => ({
        guard: node.where ? lowerFormula(node.where, inner) : TRUE,
        body: lowerEffect(node.body, inner),
      }));
      return { kind: 'each', variables, guard: conjoin([...bounds, result.guard]), body: result.body, span };
    }
    case 'choose': {
      const options = node.options.map(({ weight, body }) => {
        if (weight.kind === 'number' && weight.value < 0)
          context.pass.error('bad-weight', 'A weight cannot be negative.', weight.span);
        return { weight: lowerNumber(weight, context), body: lowerEffect(body, hedged(context)) };
      });
      return { kind: 'choice', options, span };
    }
    default:
      if (isWord(node, 'nothing') && context.namespace.states.syntaxOf('nothing', 0)?.head.spelling !== 'name')
        return NOTHING;
      return lowerLiteral(node, true, context, span);
  }
}

function lowerLiteral(node: Node, truth: boolean, outer: Context, span: Span): Consequent {
  const { pass } = outer;
  const assigns = node.kind === 'compare' && node.operators.length === 1 && node.operators[0] === '=';
  const [head, value] = assigns ? [ungroup(node.operands[0]), node.operands[1]] : [node];
  if (head.kind !== 'name') {
    pass.error('misplaced', 'This is not something that can be brought about.', node.span, ADVICE[node.kind]);
    return NOTHING;
  }
  const wildcards: Slot[] = [];
  const context = { ...outer, wildcards };
  const state = stateOf(head, context, assigns);
  context.namespace.report.mention?.('state', head, 'produces');
  if (!state || !checkValue(head, state, value, truth, context)) {
    skip(head.args, context);
    return NOTHING;
  }
  const key = lowerAtom(head, state, context);
  const last = value && lowerExpression(value, context, { sort: state.value!, as: 'place' }).expr;
  const atom = last ? { name: key.name, args: [...key.args, last], span: node.span } : key;
  if (!truth && !state.persistent && isClosed(atom, state, context)) {
    const suggestion = 'It ends by itself when nothing makes it true. To switch it off, declare it a persistent state.';
    pass.error(
      'closed-world',
      `${writtenText(node.span)} is in the closed world, so it cannot be made false.`,
      span,
      suggestion,
    );
  }
  const body: Consequent = { kind: 'literal', atom, truth, span };
  return wildcards.length === 0
    ? body
    : { kind: 'each', variables: wildcards.map((slot) => slot.settle()), guard: TRUE, body, span };
}

function checkValue(head: NameNode, state: State, value: Node | undefined, truth: boolean, { pass }: Context): boolean {
  if ((value === undefined) === (state.value === undefined)) return true;
  const text = writtenText(head.span);
  if (value) {
    const truthWord = isWord(value, 'true') || isWord(value, 'false');
    const suggestion = truthWord
      ? `Write ${text}, or not ${text}.`
      : 'To give it one, end its declaration with ": real".';
    pass.error('misplaced', `The state ${head.name} has no value.`, head.span, suggestion);
  } else {
    const suggestion = truth ? `Say which, as in: ${text} = 1` : `To take its value away, write: not ${text} = ${text}`;
    pass.error('misplaced', `The state ${head.name} has a value.`, head.span, suggestion);
  }
  return false;
}

function isClosed({ name, args }: AtomExpr, state: State, { namespace }: Context): boolean {
  if (!state.open) return true;
  // A variable matches only a pattern that takes any term there.
  return namespace.assumptions.askOf(args, (...values) => {
    const atom = makeAtom(
      name,
      values.map((value, i) => value ?? { name: '', args: [i] }),
    );
    return namespace.closed.some((pattern) => matches(pattern, atom));
  });
}
