import { signature } from '../../core/term.js';
import { countedOrNo } from '../../core/text.js';
import { BUILTINS, isBuiltin } from '../../model/builtins.js';
import { constant, type Expr } from '../../model/formula.js';
import { valueIfAny } from '../declare/assumptions.js';
import { contentsOf, isNumeric, REAL, TIME } from '../declare/sort-algebra.js';
import { undeclaredState, type State } from '../declare/states.js';
import { STANDARD_PREFIX } from '../files.js';
import { isReleased } from '../released-names.js';
import type { NameNode, WrittenSpan } from '../syntax/tree.js';
import { lowerAtom, mayRead } from './atom.js';
import type { Context } from './context.js';
import { lowerExpression, lowerNumber } from './descend.js';
import { fit, lowerBuiltin, refuse } from './operand.js';
import { lowerTerm } from './term.js';
import { BROKEN, type Expected, type Typed } from './typed.js';
import { introduce, slotOf } from './variables.js';

export type Meaning = 'variable' | 'parameter' | 'state' | 'function' | 'builtin' | 'term';

const WORDS = new Set(['dt', 'pi', 'now', 'period']);
const WORDS_OF_PROPERTIES = new Set(['start', 'end']);

/** What a name means in an expression, unless the sort of its place lists it. */
export function meaningOf(node: NameNode, context: Context): Meaning {
  const { name, args, spelling } = node;
  const { parameters, states, functions } = context.namespace;
  if (args.length === 0 && (spelling === 'variable' || slotOf(node, context))) return 'variable';
  const quoted = spelling === 'quoted';
  // A library may come to use a built-in whose name a model has given to a state or a function.
  if (!quoted && isOurs(node.span) && (args.length > 0 ? isBuiltin(name) : name === 'pi')) return 'builtin';
  const parameter = args.length === 0 ? parameters.declared.get(name) : undefined;
  if (parameter && (!quoted || parameter.quoted)) return 'parameter';
  const state = states.syntaxOf(name, args.length);
  if (state?.value && (!quoted || state.head.spelling === 'quoted')) return 'state';
  if (quoted) return 'term';
  if (functions.declared.has(signature(name, args.length))) return 'function';
  if (args.length > 0) return isBuiltin(name) || name === 'uniform' || name === 'normal' ? 'builtin' : 'term';
  return WORDS.has(name) || (context.temporal && WORDS_OF_PROPERTIES.has(name)) ? 'builtin' : 'term';
}

/** Whether the text is a standard library's, or was translated from another notation. */
function isOurs(span: WrittenSpan): boolean {
  return span.written !== undefined || span.source.name.startsWith(STANDARD_PREFIX);
}

/** A model that wrote `has(ann, amount(5))` before a library gained `amount` still means that term. */
function isOwnTerm({ name, args, span }: NameNode, { namespace }: Context, expected: Expected): boolean {
  if (expected.as !== 'place' || isOurs(span) || !contentsOf(expected.sort).hasAny) return false;
  const declared =
    namespace.states.syntaxOf(name, args.length)?.head ??
    namespace.functions.declared.get(signature(name, args.length));
  const file = declared?.span.source.name;
  return file?.startsWith(STANDARD_PREFIX) === true && !isReleased(file.slice(STANDARD_PREFIX.length), name);
}

/** Whether a name that nothing declares is taken for a state with a value. */
export function mayBeUndeclaredState(node: NameNode, context: Context): boolean {
  return (
    Boolean(context.temporal && context.namespace.undeclared) &&
    node.spelling === 'name' &&
    meaningOf(node, context) === 'term'
  );
}

export function lowerName(node: NameNode, context: Context, expected: Expected): Typed {
  const { name, args, span } = node;
  if (node.spelling === 'variable' && args.length > 0) {
    const suggestion = `Write ${name[0].toLowerCase()}${name.slice(1)}, or quote it: '${name}'.`;
    return refuse(
      context,
      `${name} starts with a capital, so it is a variable and takes no arguments.`,
      span,
      suggestion,
    );
  }
  if (args.length === 0 && (node.spelling === 'variable' || slotOf(node, context)))
    return lowerVariable(node, context, expected);
  const { symbols, functors } = contentsOf(expected.sort);
  const isMember = args.length === 0 ? symbols.has(name) : functors.has(signature(name, args.length));
  const meaning = isMember || isOwnTerm(node, context, expected) ? 'term' : meaningOf(node, context);
  context.namespace.report.mention?.(meaning, node);
  if (isMember && args.length === 0) return { expr: constant(name, span), sort: expected.sort };
  if (meaning !== 'term') return fit(LOWER[meaning as keyof typeof LOWER](node, context), expected, context, span);
  if ((expected.as === 'operand' || expected.as === 'argument') && mayBeUndeclaredState(node, context)) {
    const numeric = isNumeric(expected.sort);
    if (context.noStates && numeric && args.length === 0)
      return { expr: { kind: 'parameter', name, span }, sort: REAL };
    if (numeric || (!context.noStates && expected.as === 'operand')) {
      context.namespace.report.mention?.('state', node);
      return readValue(node, undeclaredState(name, args.length, true), context);
    }
  }
  return lowerTerm(node, context, expected);
}

const LOWER = {
  parameter: lowerParameter,
  function: lowerCall,
  state: (node: NameNode, context: Context): Typed =>
    readValue(node, context.namespace.states.find(node.name, node.args.length)!, context),
  builtin: (node: NameNode, context: Context): Typed =>
    (node.args.length > 0 ? lowerMathematics : lowerWord)(node, context),
};

function lowerVariable(node: NameNode, context: Context, expected: Expected): Typed {
  const { span } = node;
  const slot = slotOf(node, context) ?? introduce(node, context);
  if (!slot) return BROKEN;
  context.namespace.report.mention?.(slot.variable, node);
  slot.use(expected, span, context.hedges);
  const typed: Typed = { expr: { kind: 'variable', name: slot.variable.name, span }, sort: slot.known };
  return expected.as === 'place' ? typed : fit(typed, expected, context, span);
}

function readValue(node: NameNode, state: State, context: Context): Typed {
  if (!mayRead(node, context)) return BROKEN;
  return { expr: { kind: 'value', atom: lowerAtom(node, state, context), span: node.span }, sort: state.value! };
}

function lowerParameter({ name, span }: NameNode, context: Context): Typed {
  const parameter = context.namespace.parameters.get(name, span);
  if (!parameter) return excuse(context);
  const { value, sort } = parameter;
  return {
    expr: { kind: 'parameter', name, span, ...(context.fixesParameters ? { fixed: true } : { fallback: value }) },
    sort,
  };
}

/** The error is reported where the name is declared. */
function excuse({ pass }: Context): Typed {
  pass.faults++;
  return BROKEN;
}

function lowerCall(node: NameNode, context: Context): Typed {
  const { name, span } = node;
  const { namespace, pass } = context;
  const table =
    context.fixesParameters && !(context.temporal && namespace.undeclared)
      ? namespace.functions
      : namespace.propertyFunctions;
  const called = table.get(signature(name, node.args.length), span);
  const args = node.args.map((arg, i) => lowerExpression(arg, context, called?.expects[i]).expr);
  if (!called || !pass.grow(called.size, span) || (called.readsStates && !mayRead(node, context)))
    return excuse(context);
  const call: Expr = { kind: 'call', definition: called.definition, args, span };
  const sort = called.result;
  if (called.readsStates) return { expr: call, sort };
  if (called.usesParameters || args.some(({ fixed }) => fixed))
    return { expr: namespace.assumptions.mark(call, args), sort };
  // What has no value is left for the run to report, since a condition may guard it.
  const value = args.every(({ kind }) => kind === 'constant') ? valueIfAny(call) : undefined;
  return { expr: value === undefined ? call : constant(value, span), sort };
}

function lowerMathematics({ name, args, span }: NameNode, context: Context): Typed {
  const { arity, variadic: open } = isBuiltin(name) ? BUILTINS[name] : { arity: 2, variadic: false };
  if (open ? args.length < arity : args.length !== arity) {
    const message = `${name} takes ${open ? 'at least ' : ''}${countedOrNo(arity, 'argument')}, but here it has ${args.length}.`;
    context.pass.error('wrong-arity', message, span, open ? `Over a set, write: ${name}(mood(B) for B)` : undefined);
    return BROKEN;
  }
  if (isBuiltin(name)) return lowerBuiltin(name, args, context, span);
  if (!context.draws) {
    const suggestion =
      'For an effect by chance, write: ->> choose(0.3: p, 0.7: nothing). Or put the draw in a state, and read that here.';
    return refuse(context, 'Only a consequent or a fact can draw.', span, suggestion);
  }
  const [first, second] = args.map((arg) => lowerNumber(arg, context));
  return {
    expr: { kind: 'draw', distribution: name as 'uniform' | 'normal', args: [first, second], span },
    sort: REAL,
  };
}

function lowerWord({ name, span }: NameNode, context: Context): Typed {
  const { clock, undeclared } = context.namespace;
  switch (name) {
    case 'pi':
      return { expr: constant(Math.PI, span), sort: REAL };
    case 'dt':
      if (!(context.temporal && undeclared) || clock.has('step'))
        return { expr: constant(clock.get('step'), span), sort: REAL };
      return refuse(context, 'This file does not say what dt is.', span, 'Use the model, or declare: time step 0.5');
    case 'now':
      if (context.now) return { expr: { kind: 'now', span }, sort: REAL };
      return refuse(
        context,
        'Only a consequent knows now.',
        span,
        context.temporal
          ? 'Quantify over time, as in: forall t: p at t'
          : 'For what holds from a time on, write: given late from 5',
      );
    case 'period':
      if (context.period) return { expr: { kind: 'period', span }, sort: REAL };
      return refuse(context, 'Only a rule on a clock has a period.', span, 'The step of the model is dt.');
    default:
      return { expr: { kind: 'bound', side: name as 'start' | 'end', span }, sort: TIME };
  }
}
