import { formatName } from '../../core/term.js';
import { countedOrNo } from '../../core/text.js';
import { TRUE, type AtomExpr, type Formula } from '../../model/formula.js';
import { undeclaredState, type State } from '../declare/states.js';
import { writtenText, type NameNode, type Node } from '../syntax/tree.js';
import type { Context } from './context.js';
import { lowerExpression } from './descend.js';

/** The state that a name stands for. If there is none, it says why. */
export function stateOf(node: NameNode, context: Context, valued = false): State | undefined {
  const { name, args, span } = node;
  const { namespace, pass } = context;
  const state = namespace.states.find(name, args.length);
  namespace.report.mention?.('state', node);
  if (state) return state;
  const names = namespace.states.names();
  const isValue = namespace.parameters.declared.has(name) || namespace.functions.names().includes(name);
  if (node.spelling === 'variable' && args.length === 0 && !names.includes(name.toLowerCase())) {
    pass.error(
      'misplaced',
      `${name} is a variable, not a state.`,
      span,
      valued ? undefined : 'Compare it with something.',
    );
  } else if (names.includes(name)) {
    refuseArity(node, context);
  } else if (isValue) {
    const what = namespace.parameters.declared.has(name) ? 'parameter' : 'function';
    const suggestion = valued ? 'What changes during a run is a state.' : 'Compare it with something.';
    pass.error('misplaced', `${name} is a ${what}, not a state.`, span, suggestion);
  } else if (context.temporal && namespace.undeclared) {
    return undeclaredState(name, args.length, valued);
  } else {
    const shape = `${formatName(name)}${args.length > 0 ? '(...)' : ''}${valued ? ': real' : ''}`;
    const known = context.temporal ? [...names, ...namespace.properties.names()] : names;
    pass.unknown('state', name, span, known, `Declare it with: state ${shape}`);
  }
  return undefined;
}

export function refuseArity({ name, args, span }: NameNode, { namespace, pass }: Context): void {
  const { states } = namespace;
  if (pass.excuses(name)) return void pass.faults++;
  const [{ head }] = [...states.declared.values()].find(([syntax]) => syntax.head.name === name)!;
  const texts = args.map((arg) => writtenText(arg.span));
  const suggestion = states.syntaxOf(name, args.length - 1)?.value
    ? `Its value comes after =, as in: ${name}${args.length > 1 ? `(${texts.slice(0, -1).join(', ')})` : ''} = ${texts.at(-1)}`
    : `It is declared as ${states.spellings(name).join(' and as ')}.`;
  const message = `${name} takes ${countedOrNo(head.args.length, 'argument')}, but here it has ${args.length || 'none'}.`;
  pass.error('wrong-arity', message, span, suggestion);
}

/** Without the value, for a state that has one. */
export function lowerAtom({ name, args, span }: NameNode, state: State, context: Context): AtomExpr {
  return {
    name,
    args: args.map((arg, i) => lowerExpression(arg, context, { sort: state.args[i], as: 'place' }).expr),
    span,
  };
}

/** Notes that a state is read, or reports that none can be. */
export function mayRead({ span }: Node, { pass, noStates }: Context): boolean {
  pass.readsStates = true;
  if (noStates) pass.error(noStates.code, `${writtenText(span)} ${noStates.message}.`, span, noStates.suggestion);
  return !noStates;
}

/** The variables of a misspelt atom still count as used. */
export function skip(args: readonly Node[], context: Context): Formula {
  for (const arg of args) lowerExpression(arg, context, { sort: { kind: 'any' }, as: 'place' });
  return TRUE;
}
