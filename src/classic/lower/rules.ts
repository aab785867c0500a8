import { didYouMean } from '../../core/suggest.js';
import { constant, TRUE, type Expr } from '../../model/formula.js';
import type { Fact, IntervalTiming, Rule } from '../../model/model.js';
import { is, isName, type Node } from '../syntax/node.js';
import { atomFormula } from './atoms.js';
import { allOf } from '../../model/build.js';
import { lowerConsequent } from './consequents.js';
import type { Scope } from './context.js';
import { lowerFormula } from './formulas.js';
import type { Declarations, Vocabulary } from './vocabulary.js';

export const NAMED_DELAYS: ReadonlyMap<string, readonly number[]> = new Map([
  ['unit', [1, 1, 1, 1]],
  ['standard', [0, 0, 1, 1]],
]);

export const ENDLESS: ReadonlyMap<string, number> = new Map([
  ['mininf', -Infinity],
  ['maxinf', Infinity],
]);

const SPANS: Readonly<Record<string, string>> = {
  at: 'Time',
  between: 'From, To',
  periodic: 'range(From, To), Period',
};

const NO_VARIABLES: Fact['variables'] = [];

/** `leadsto(Variables, If, Then, Delay)`, with or without the variables. */
export function lowerRule(node: Node, outer: Scope, vocabulary: Vocabulary): Rule {
  const { file } = vocabulary;
  const { args } = node;
  if (args.length !== 3 && args.length !== 4) refuseShape(node, vocabulary, 'leadsto(Variables, If, Then, Delay)');
  const declarations = declare(args.length === 4 ? args[0] : undefined, outer, vocabulary);
  const { scope, guards } = declarations;
  const [condition, effect, delay] = args.slice(-3);
  const body = lowerFormula(condition, scope, vocabulary, (leaf, inner) => atomFormula(leaf, inner, vocabulary));
  const antecedent = allOf([body, ...guards], body.span);
  const consequent = lowerConsequent(effect, scope, vocabulary);
  const timing = lowerDelay(scope.resolve(delay), scope, vocabulary);
  return { span: file.span(node), variables: vocabulary.needed(declarations), antecedent, consequent, timing };
}

function lowerDelay(node: Node, scope: Scope, { file, expressions }: Vocabulary): IntervalTiming {
  const named = isName(node) ? NAMED_DELAYS.get(node.name) : undefined;
  if (!named && !is(node, 'efgh', 4)) {
    const suggestion = didYouMean(node.name, ['efgh', ...NAMED_DELAYS.keys(), ...file.constants.keys()]);
    const message = `A delay is efgh(E, F, G, H), unit or standard, and ${file.show(node)} is none of these.`;
    file.fail(node, 'bad-delay', message, suggestion);
  }
  const [e, f, g, h] = named
    ? named.map((value) => constant(value, file.span(node)))
    : node.args.map((arg) => expressions.number(arg, scope, 'Each part of a delay'));
  return { kind: 'interval', e, f, g, h };
}

/**
 * `interval(Variables, range(A, B), F)` and `periodic(Variables, range(A, B), Period, F)`, and their shorter forms.
 * `between` is `interval`, and `at(Variables, T, F)` lasts from T to T + 1.
 */
export function lowerFact(node: Node, outer: Scope, vocabulary: Vocabulary): Fact {
  const { file, expressions } = vocabulary;
  const { name, args } = node;
  const repeats = name === 'periodic';
  const afterSpan = args.length - (repeats ? 2 : 1);
  const range = afterSpan > 0 ? outer.resolve(args[afterSpan - 1]) : node;
  const isRange = name !== 'at' && is(range, 'range', 2);
  const beforeSpan = afterSpan - (isRange || name === 'at' ? 1 : 2);
  if (beforeSpan !== 0 && beforeSpan !== 1)
    refuseShape(node, vocabulary, `${name}(Variables, ${SPANS[name] ?? 'range(From, To)'}, Formula)`);
  const declarations = declare(beforeSpan === 1 ? args[0] : undefined, outer, vocabulary);
  const { scope, guards } = declarations;
  const [first, last] = isRange ? range.args : args.slice(beforeSpan);
  const from = name === 'at' ? expressions.number(first, scope, 'A time') : lowerTime(first, scope, vocabulary);
  const to = name === 'at' ? expressions.builtin('+', [from, constant(1)], first) : lowerTime(last, scope, vocabulary);
  const period = repeats ? expressions.number(args[afterSpan], scope, 'A period') : undefined;
  const consequent = lowerConsequent(args[args.length - 1], scope, vocabulary);
  const variables = scope === outer ? NO_VARIABLES : vocabulary.needed(declarations);
  return {
    span: file.span(node),
    variables,
    guard: guards.length > 0 ? allOf(guards) : TRUE,
    from,
    to,
    period,
    consequent,
  };
}

function declare(node: Node | undefined, scope: Scope, vocabulary: Vocabulary): Declarations {
  if (node && !(node.kind === 'list' && node.args.length === 0)) return vocabulary.declare(node, scope);
  return { scope, variables: NO_VARIABLES, guards: [] };
}

function lowerTime(unresolved: Node, scope: Scope, { expressions }: Vocabulary): Expr {
  const node = scope.resolve(unresolved);
  const endless = isName(node) ? ENDLESS.get(node.name) : undefined;
  return endless ? constant(endless) : expressions.number(node, scope, 'A time');
}

function refuseShape(node: Node, { file }: Vocabulary, shape: string): never {
  return file.fail(node, 'bad-statement', `${node.name} has the wrong number of arguments.`, `Write ${shape}.`);
}
