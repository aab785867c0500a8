// The meaning of formulas and expressions at one instant, read straight off the definitions: try every binding.
import { applyBuiltin, childrenOf, compare, compareTerms, equalTerms, formatTerm } from './terms.js';
import { isFiniteSort, isMember, makeAtom, membersOf, Refusal } from './terms.js';

export { Refusal };

const not = (truth) => (truth === undefined ? undefined : !truth);
const some = (truths) => (truths.includes(true) ? true : truths.includes(undefined) ? undefined : false);
const every = (truths) => not(some(truths.map(not)));
const mentions = (node, name) =>
  node.kind === 'variable'
    ? node.name === name
    : node.kind === 'call'
      ? node.args.some((arg) => mentions(arg, name))
      : [...childrenOf(node), ...boundsIn(node)].some((child) => mentions(child, name));
const boundsIn = (node) =>
  (node.variables ?? [node]).flatMap(({ sort }) => (sort?.kind === 'range' ? [sort.low, sort.high] : []));
const conjuncts = (formula) => (formula.kind === 'and' ? formula.operands.flatMap(conjuncts) : [formula]);

/** `world` gives `truthOf(atom)`, `atomsOf(name, arity)`, and in a consequent `draw`, `now` and `period`. */
export function truthOf(formula, env, world) {
  const inner = (part) => truthOf(part, env, world);
  switch (formula.kind) {
    case 'truth':
      return formula.value;
    case 'atom': {
      const args = formula.atom.args.map((arg) => valueOf(arg, env, world));
      return args.includes(undefined) ? false : world.truthOf(makeAtom(formula.atom.name, args));
    }
    case 'compare': {
      const [left, right] = [formula.left, formula.right].map((side) => valueOf(side, env, world));
      return left !== undefined && right !== undefined && compare(formula.operator, left, right);
    }
    case 'member':
      return isMember(valueOf(formula.value, env, world), formula.sort, (bound) => valueOf(bound, env, world));
    case 'not':
      return not(inner(formula.operand));
    case 'and':
      return every(formula.operands.map(inner));
    case 'or':
      return some(formula.operands.map(inner));
    case 'implies':
      return some([not(inner(formula.premise)), inner(formula.conclusion)]);
    default: {
      const truths = candidates(formula.variables, formula.body, env, world).map((each) =>
        truthOf(formula.body, each, world),
      );
      return formula.kind === 'exists' ? some(truths) : every(truths);
    }
  }
}

export function valueOf(expr, env, world, isOperand = false) {
  const inner = (part) => valueOf(part, env, world);
  const strictly = (values, result) => (values.includes(undefined) ? undefined : result(values));
  switch (expr.kind) {
    case 'constant':
      return expr.value;
    case 'variable':
      return env.get(expr.name);
    case 'parameter':
      return world.parameters[expr.name];
    case 'compound':
      return strictly(expr.args.map(inner), (args) => ({ name: expr.name, args }));
    case 'builtin':
      return strictly(
        expr.args.map((arg) => valueOf(arg, env, world, true)),
        (args) => {
          const result = applyBuiltin(expr.name, args);
          if (!isOperand && !Number.isFinite(result)) throw new Refusal('not-finite');
          return result;
        },
      );
    case 'call':
      return strictly(expr.args.map(inner), (args) =>
        valueOf(expr.definition.body, new Map(expr.definition.parameters.map((name, i) => [name, args[i]])), world),
      );
    case 'if':
      return inner(truthOf(expr.condition, env, world) === true ? expr.then : expr.otherwise);
    case 'value':
      return strictly(expr.atom.args.map(inner), (key) =>
        world
          .atomsOf(expr.atom.name, key.length + 1)
          .find((atom) => key.every((arg, i) => equalTerms(arg, atom.args[i])) && world.truthOf(atom))
          ?.args.at(-1),
      );
    case 'fallback':
      return inner(expr.value) ?? inner(expr.fallback);
    case 'aggregate':
      return aggregate(expr, env, world);
    case 'draw':
      return strictly(expr.args.map(inner), ([a, b]) =>
        expr.distribution === 'normal' ? a + b * world.draw(expr).normal() : a + (b - a) * world.draw(expr).uniform(),
      );
    default:
      return world[expr.kind];
  }
}

function aggregate({ operator, variables, where, value }, env, world) {
  const keyOf = (each) => ({ name: '', args: variables.map(({ name }) => each.get(name)) });
  const items = solutions(variables, where, env, world)
    .map((each) => ({ key: keyOf(each), value: valueOf(value, each, world) }))
    .filter((item) => item.value !== undefined)
    .sort((a, b) => compareTerms(a.key, b.key));
  const values = items.map((item) => item.value);
  const sum = values.reduce((a, b) => a + b, 0);
  if (operator === 'sum') return sum;
  if (operator === 'count') return items.length;
  if (operator === 'product') return values.reduce((a, b) => a * b, 1) + 0;
  if (items.length === 0) return undefined;
  if (operator === 'avg') return sum / items.length;
  const extreme = operator.endsWith('min') ? Math.min(...values) : Math.max(...values);
  return operator.startsWith('arg') ? items[values.indexOf(extreme)].key.args[0] : extreme;
}

/** The bindings under which a formula is true. */
export function solutions(variables, formula, env, world) {
  return candidates(variables, formula, env, world, true).filter((each) => truthOf(formula, each, world) === true);
}

/**
 * Bindings to try. A variable of an infinite sort tries every term that stands where it does in a known atom, and
 * whatever it is equated with. When only true ones are wanted, a conjunct that already fails cuts the search.
 */
function candidates(variables, formula, outer, world, onlyTrue = false) {
  const start = new Map([...outer].filter(([name]) => !variables.some((variable) => variable.name === name)));
  const extend = (env, open) => {
    if (open.length === 0) return [env];
    const isReady = (node) => !open.some(({ name }) => mentions(node, name));
    if (onlyTrue && conjuncts(formula).some((part) => isReady(part) && truthOf(part, env, world) !== true)) return [];
    const equated = (name, node = formula) => {
      if (node.kind !== 'compare')
        return ['and', 'or'].includes(node.kind) ? node.operands.flatMap((part) => equated(name, part)) : [];
      const sides = [node.left, node.right];
      return node.operator === '='
        ? sides.filter((_, i) => sides[1 - i].kind === 'variable' && sides[1 - i].name === name)
        : [];
    };
    const variable =
      open.find(({ name }) => equated(name).every((side) => side.kind === 'variable' || isReady(side))) ?? open[0];
    const { name, sort } = variable;
    const listed = conjuncts(formula).filter((part) => part.kind === 'member' && part.value.name === name);
    const finite = [sort, ...(onlyTrue ? listed.map((part) => part.sort) : [])].find((each) => isFiniteSort(each));
    const terms = finite
      ? membersOf(finite, (bound) => valueOf(bound, env, world))
      : [
          ...seenAt(name, formula, world),
          ...equated(name)
            .filter(isReady)
            .map((side) => valueOf(side, env, world)),
        ];
    const distinct = new Map(terms.filter((term) => term !== undefined).map((term) => [formatTerm(term), term]));
    return [...distinct.values()]
      .filter((term) => isMember(term, sort, (bound) => valueOf(bound, env, world)))
      .flatMap((term) =>
        extend(
          new Map(env).set(name, term),
          open.filter((other) => other !== variable),
        ),
      );
  };
  return extend(start, variables);
}

function seenAt(name, node, world) {
  const within = (expr, term) => {
    if (expr.kind === 'variable') return expr.name === name ? [term] : [];
    const fits = expr.kind === 'compound' && term.name === expr.name && term.args.length === expr.args.length;
    return fits ? expr.args.flatMap((arg, i) => within(arg, term.args[i])) : [];
  };
  const inAtoms = (state, args) =>
    args.length === 0
      ? []
      : world.atomsOf(state, args.length).flatMap((atom) => args.flatMap((arg, i) => within(arg, atom.args[i])));
  if (node.kind === 'atom') return inAtoms(node.atom.name, node.atom.args);
  const here = node.kind === 'value' ? inAtoms(node.atom.name, [...node.atom.args, { kind: 'constant' }]) : [];
  return [...here, ...childrenOf(node).flatMap((child) => seenAt(name, child, world))];
}
