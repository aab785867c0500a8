import { textOf } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { formatName, makeAtom, signature, splitSignature } from '../../core/term.js';
import { countedOrNo } from '../../core/text.js';
import { BUILTINS } from '../../model/builtins.js';
import { isFixed } from '../../model/evaluate.js';
import { constant } from '../../model/formula.js';
import { ANY, contentsOf, describeSort, isNumeric } from '../declare/sort-algebra.js';
import { writtenText, type NameNode } from '../syntax/tree.js';
import { refuseArity } from './atom.js';
import type { Context } from './context.js';
import { lowerExpression } from './descend.js';
import { fit, refuse } from './operand.js';
import { BROKEN, isChecked, type Expected, type Typed } from './typed.js';

const AGGREGATES = new Set(['sum', 'product', 'count', 'avg', 'argmin', 'argmax']);
const HABITS = new Map(
  Object.entries({
    ln: 'log',
    ceil: 'ceiling',
    pow: 'x ^ y',
    mean: 'avg',
    average: 'avg',
    random: 'uniform(0, 1)',
    rand: 'uniform(0, 1)',
    gauss: 'normal(mean, deviation)',
  }),
);

/** `ann`, `before(X, y)`: a name that stands for itself. */
export function lowerTerm(node: NameNode, context: Context, expected: Expected): Typed {
  const { name, span } = node;
  const { functors, hasAny } = contentsOf(expected.sort);
  const sorts = functors.get(signature(name, node.args.length));
  const refusesStrangers = isChecked(expected) || (expected.as === 'setting' && isNumeric(expected.sort));
  if (!sorts && !hasAny && refusesStrangers) return refuseName(node, context, expected);
  if (!sorts && node.spelling === 'name' && expected.as !== 'place' && !context.namespace.undeclared) {
    const isStranger = expected.as === 'operand' && expected.sort === ANY && !context.namespace.isListed(name);
    if (isStranger) return refuseName(node, context, expected);
    doubt(node, context, expected);
  }
  const as = expected.as === 'operand' ? (sorts && !hasAny ? 'argument' : 'term') : expected.as;
  const args = node.args.map(
    (arg, i) => lowerExpression(arg, context, { sort: (!hasAny && sorts?.[i]) || ANY, as }).expr,
  );
  const sort = sorts ? expected.sort : ANY;
  const values = args.flatMap((arg) => (arg.kind === 'constant' ? [arg.value] : []));
  const expr =
    values.length === args.length
      ? constant(makeAtom(name, values), span)
      : context.namespace.assumptions.mark({ kind: 'compound', name, args, span }, args);
  const typed = { expr, sort };
  return expected.as === 'place' && isFixed(expr) ? fit(typed, expected, context, span) : typed;
}

/** The names that give a value, and could stand here with these arguments or without. */
function valueNames({ args }: NameNode, { namespace, scope, free }: Context): string[] {
  const valued = [...namespace.states.declared.values()].filter(([{ value }]) => value).map(([{ head }]) => head.name);
  const others =
    args.length > 0
      ? [...Object.keys(BUILTINS), 'uniform', 'normal']
      : [...namespace.parameters.names(), ...scope.keys(), ...(free?.keys() ?? [])];
  return [...others, ...valued, ...namespace.functions.names()];
}

/** Any term will do here, so a misspelt parameter would pass for a name. */
function doubt(node: NameNode, context: Context, { sort }: Expected): void {
  const { name, span, args } = node;
  if (name.length < 3 || context.pass.excuses(name) || context.namespace.isListed(name)) return;
  const suggestion = didYouMean(name, [
    ...valueNames(node, context),
    ...(args.length > 0 ? [] : contentsOf(sort).symbols),
  ]);
  if (!suggestion) return;
  context.pass.warn('undeclared-name', `${name} is not declared, so it stands for itself.`, span, suggestion);
}

function refuseName(node: NameNode, context: Context, { sort }: Expected): Typed {
  const { name, args, span } = node;
  const { pass, namespace } = context;
  const { symbols, functors } = contentsOf(sort);
  const text = args.length > 0 ? writtenText(span) : formatName(name);
  const functorNames = [...functors.keys()].map((key) => splitSignature(key)[0]);
  const called = [...namespace.functions.declared.values()].find((syntax) => syntax.name === name);
  const wantsValue = sort === ANY || isNumeric(sort);
  if (pass.excuses(name)) {
    pass.faults++;
  } else if (namespace.states.syntaxOf(name, args.length) && node.spelling === 'name') {
    refuse(
      context,
      `The state ${name} has no value.`,
      span,
      `Write ${text} or not ${text}. For a number, write: if ${text} then 1 else 0`,
    );
  } else if (called || functorNames.includes(name)) {
    const arity = called?.binders.length ?? [...functors.values()][functorNames.indexOf(name)].length;
    pass.error(
      'wrong-arity',
      `${name} takes ${countedOrNo(arity, 'argument')}, but here it has ${args.length || 'none'}.`,
      span,
    );
  } else if (wantsValue && namespace.states.names().includes(name)) {
    refuseArity(node, context);
  } else if (wantsValue && AGGREGATES.has(name) && args.length > 0) {
    const example = name === 'count' ? 'count(B where hears(A, B))' : `${name}(mood(B) for B where hears(A, B))`;
    refuse(context, `${name} goes through the values of variables.`, span, `As in: ${example}`);
  } else if (wantsValue && node.spelling === 'name' && !namespace.isListed(name)) {
    refuseUnknown(node, context, sort === ANY);
  } else {
    const isLetter = name.length === 1 && args.length === 0 && node.spelling === 'name';
    const guess = isLetter
      ? `A variable starts with a capital, unless it is declared: ${name.toUpperCase()}`
      : didYouMean(name, [...(args.length > 0 ? functorNames : symbols), ...valueNames(node, context)]);
    const addable = sort.name !== undefined && args.length === 0 && !namespace.isListed(name);
    const advice = addable ? `If it should be, write: sort ${sort.name} += ${text}` : undefined;
    pass.error('wrong-sort', `${text} is not ${describeSort(sort)}.`, span, guess ?? advice);
  }
  return BROKEN;
}

function refuseUnknown(node: NameNode, context: Context, mayBeTerm: boolean): void {
  const { name, args, span } = node;
  const habit = args.length > 0 || textOf(span).endsWith(')') ? HABITS.get(name) : undefined;
  const quoting = mayBeTerm ? `If it stands for itself, list it in a sort, or quote it: '${name}'.` : undefined;
  const isVariable = args.length === 0 && context.temporal && name.length <= 2;
  const [what, advice] = isVariable
    ? ['variable', `Declare it first, with forall ${name}: or exists ${name}:`]
    : args.length > 0 || habit
      ? ['state or function', habit ? `Write ${habit}.` : quoting]
      : ['parameter or state', quoting ?? `Declare it with: param ${name} = ...`];
  context.pass.unknown(what, name, span, habit || isVariable ? [] : valueNames(node, context), advice);
}
