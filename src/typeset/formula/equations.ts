import { isWord, present, ungroup, type Node, type RuleSyntax } from '../../language/syntax/tree.js';
import { commas, phrase, row, run, SPACE, WIDE_SPACE, type Box, type Breaking } from '../math/box.js';
import { SIGNS } from '../math/signs.js';
import { clockBox, partsOfRule } from './arrow.js';
import { binderBox, freshName, isVariable, namesIn, nodesIn, variableBox } from './names.js';
import { flattened } from './print.js';
import { formulaIn, OR, PRODUCT, valueIn, type Scope } from './scope.js';

type Sides = readonly [left: Node, right: Node];

function sidesOf(node: Node): Sides | undefined {
  const isEquation = node.kind === 'compare' && node.operators.length === 1 && node.operators[0] === '=';
  return isEquation ? [ungroup(node.operands[0]), ungroup(node.operands[1])] : undefined;
}

/** A right side stands without brackets, whatever it is. */
export function equationBox(left: Box, right: Node, scope: Scope): Box {
  return run([left, row(SIGNS['='], valueIn(scope, right))], { hangs: true });
}

/** `p ⇐ condition`, or `x = value` with its conditions. */
export function definitionBox({ antecedent, consequent }: RuleSyntax, scope: Scope): Box {
  scope.conventions.add('definition');
  const sides = sidesOf(ungroup(consequent));
  if (!sides) {
    const condition = antecedent && row(SIGNS.follows, formulaIn(scope, antecedent, OR));
    return run([formulaIn(scope, consequent, OR), condition], { hangs: true });
  }
  const conjuncts = antecedent ? flattened(antecedent, 'and') : [];
  const equation = equationBox(valueIn(scope, sides[0]), sides[1], scope);
  return run([equation, ...sideConditions(conjuncts, [sides[0]], scope)], {
    gap: WIDE_SPACE,
    hangs: true,
    breaks: breaksAfter([sides]),
  });
}

/** On the same line, conditions would seem to belong to the last equation, or to one of its cases. */
function breaksAfter(equations: readonly Sides[]): Breaking['breaks'] {
  return equations.length > 1 || [...nodesIn(equations[0][1])].some(({ kind }) => kind === 'if')
    ? 'always'
    : 'as needed';
}

/** `if` before the conditions, and `where` before the equations that only name a value. */
function sideConditions(conjuncts: readonly Node[], heads: readonly Node[], scope: Scope): Box[] {
  const names = (node: Node): boolean => {
    const [left] = sidesOf(node) ?? [];
    if (!left || !isVariable(left, scope) || namesIn(heads).has(left.name)) return false;
    return !namesIn(conjuncts.slice(0, conjuncts.indexOf(node))).has(left.name);
  };
  const conditions = conjuncts.filter((node) => !names(node) && !isWord(node, 'true'));
  const all: Node | undefined =
    conditions.length > 1 ? { kind: 'and', operands: conditions, span: heads[0].span } : conditions[0];
  const named = conjuncts
    .filter(names)
    .map((node) => equationBox(valueIn(scope, sidesOf(node)![0]), sidesOf(node)![1], scope));
  return present([
    all && phrase('if', formulaIn(scope, all)),
    named.length > 0 ? phrase('where', commas(named, { gap: SPACE, breaks: 'together' })) : undefined,
  ]);
}

/**
 * A rule that gives states their next values from their present ones, as `x(t + Δt) = ...`.
 * Nothing, for any other rule.
 */
export function differenceEquations(rule: RuleSyntax, outer: Scope): Box | undefined {
  const { antecedent, consequent, timing, binders } = rule;
  const effects = flattened(consequent, 'and').map(sidesOf);
  if (!effects.every((sides) => !!sides) || !isOneStep(rule, outer) || !computesFromStates(rule, effects, outer))
    return undefined;
  outer.conventions.add('equation');

  const time = variableBox(
    freshName('t', new Set([...namesIn(partsOfRule(rule)), ...binders.map(({ name }) => name)])),
  );
  const conjuncts = antecedent ? flattened(antecedent, 'and') : [];
  const { values, rest } = valuesOfVariables(rule, conjuncts, outer);
  const scope: Scope = { ...outer, time, values };
  const period = timing.kind === 'sampled' ? timing.period : undefined;
  const next = row(time, SIGNS['+'], period ? valueIn(scope, period, PRODUCT) : SIGNS.step);
  // Only the state itself is of the next time. What its arguments read is of this one.
  const later: Scope = { ...scope, time: next, value: (node) => scope.value(node, scope) };
  const equations = effects.map(([head, value]) => equationBox(outer.value(head, later).box, value, scope));

  const isOnEveryStep = timing.kind !== 'sampled' || (!timing.trigger && isWord(period!, 'dt'));
  const remarks = present([
    binders.length > 0 ? phrase('for', commas(binders.map((binder) => binderBox(binder, scope, true)))) : undefined,
    isOnEveryStep ? undefined : clockBox(timing, scope),
    ...sideConditions(
      rest,
      effects.map(([head]) => head),
      scope,
    ),
  ]);
  return run([run(equations, { breaks: 'always' }), ...remarks], {
    gap: WIDE_SPACE,
    hangs: true,
    breaks: breaksAfter(effects),
  });
}

function isOneStep({ timing, consequent }: RuleSyntax, { meanings }: Scope): boolean {
  if (timing.kind === 'instant') return false;
  if (timing.kind === 'sampled') return !!timing.period && !timing.delay && !timing.duration;
  const isDefault = (part: Node, i: number): boolean =>
    i < 2 ? part.kind === 'number' && part.value === 0 : isWord(part, 'dt');
  // A draw and `now` belong to a firing, which may last many steps.
  const isOfFiring = (node: Node): boolean =>
    node.kind === 'name' && ['uniform', 'normal', 'now'].includes(node.name) && meanings.of(node) === 'builtin';
  return (timing.efgh?.every(isDefault) ?? true) && (timing.eachStep || ![...nodesIn(consequent)].some(isOfFiring));
}

/** `p ->> x = 1` is a rule like any other. */
function computesFromStates({ antecedent }: RuleSyntax, effects: readonly Sides[], scope: Scope): boolean {
  const named = antecedent ? flattened(antecedent, 'and').flatMap((conjunct) => sidesOf(conjunct) ?? []) : [];
  const bound = namesIn(named.filter((side) => isVariable(side, scope)));
  return effects
    .flatMap(([, value]) => [...nodesIn(value)])
    .some((node) => node.kind === 'name' && (bound.has(node.name) || scope.meanings.of(node) === 'state'));
}

/** In `mood(A) = M ->> ...`, M only names a value, and the state can take its place. */
function valuesOfVariables(
  rule: RuleSyntax,
  conjuncts: readonly Node[],
  scope: Scope,
): { values: Map<string, Node>; rest: Node[] } {
  const nodes = partsOfRule(rule).flatMap((part) => [...nodesIn(part)]);
  const inner = new Set(nodes.flatMap((node) => ('binders' in node ? node.binders.map(({ name }) => name) : [])));
  const values = new Map<string, Node>();
  const rest = conjuncts.filter((conjunct) => {
    const [state, variable] = sidesOf(conjunct) ?? [];
    if (state?.kind !== 'name' || scope.meanings.of(state) !== 'state' || !isVariable(variable!, scope)) return true;
    const { name } = variable;
    const args = namesIn(state.args);
    const isFree = name !== '_' && !values.has(name) && !rule.binders.some((binder) => binder.name === name);
    const isUsed = nodes.some((node) => node !== variable && isVariable(node, scope) && node.name === name);
    const isCircular = args.has(name) || namesIn([...values.values()]).has(name);
    if (!isFree || !isUsed || isCircular || [name, ...args].some((each) => inner.has(each))) return true;
    values.set(name, state);
    return false;
  });
  return { values, rest };
}
