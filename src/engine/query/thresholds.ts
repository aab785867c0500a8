import type { Sort } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import { isInstantaneous, literalsOf } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import type { CompiledRule, LoweredRule } from './compile-rule.js';
import { isConstant, mapAction, operandsOf, type Part, type Slot, type Value } from './goal.js';

/** Arithmetic with a constant, as in `/ 5000`. It never changes the order of two values more than once. */
export interface Scaling {
  readonly operator: '+' | '-' | '*' | '/';
  readonly by: Value;
  readonly isConstantFirst: boolean;
}

export interface Threshold {
  readonly scalings: readonly Scaling[];
  readonly bound: Value;
}

/** All that a model can tell of a value: on which side of each threshold it lies. */
export interface Comparisons {
  readonly thresholds: readonly Threshold[];
  /** The states that definitions pass the value through. */
  readonly carriers: readonly StateKey[];
}

/** A part of a rule, and then each part around it. */
type Path = readonly Part[];

/** How the model compares an aggregate of one of its rules, or nothing if it does more with the value than that. */
export function comparisonsOf(
  aggregate: Value & { kind: 'aggregate' },
  owner: LoweredRule,
  rules: readonly CompiledRule[],
  { facts, states }: Model,
): Comparisons | undefined {
  const [thresholds, carriers, seen]: [Threshold[], StateKey[], Set<Slot>] = [[], [], new Set()];
  const compare = (scalings: readonly Scaling[], bound: Value): boolean =>
    isConstant(bound) && thresholds.push({ scalings, bound }) > 0;
  const isWhole = (scalings: readonly Scaling[]): boolean => aggregate.operator === 'count' && scalings.length === 0;
  const fits = (scalings: readonly Scaling[], sort: Sort): boolean => {
    if (sort.kind === 'any' || sort.kind === 'real') return true;
    const bounds = sort.kind === 'range' ? [sort.low, sort.high] : sort.kind === 'integer' ? [] : undefined;
    if (!bounds || !isWhole(scalings)) return false;
    return bounds.every(
      (bound) =>
        bound.kind === 'constant' &&
        typeof bound.value === 'number' &&
        compare(scalings, { kind: 'code', code: bound.value }),
    );
  };

  const onlyCompares = (rule: LoweredRule, [part, ...around]: Path, scalings: readonly Scaling[]): boolean => {
    const [parent] = around;
    const other = parent && operandsOf(parent).find((operand) => operand !== part);
    switch (parent?.kind) {
      case undefined:
        return throughState(rule, part, scalings);
      case 'builtin': {
        const [{ name, args }, by] = [parent, other as Value | undefined];
        if (args.length !== 2 || !by || !isConstant(by)) return false;
        const scales = name === '+' || name === '-' || name === '*' || (name === '/' && by === args[1]);
        return (
          scales && onlyCompares(rule, around, [...scalings, { operator: name, by, isConstantFirst: by === args[0] }])
        );
      }
      case 'under':
        return part === parent.value && onlyCompares(rule, around, scalings);
      case 'compare':
        if (other?.kind === 'slot') return parent.operator === '=' && throughSlot(rule, other, parent, scalings);
        return other !== undefined && compare(scalings, other as Value);
      case 'member':
        return fits(scalings, parent.sort);
      case 'between':
        return isWhole(scalings) && compare(scalings, parent.low) && compare(scalings, parent.high);
      default:
        return false;
    }
  };

  const throughSlot = (rule: LoweredRule, slot: Slot, binder: Part, scalings: readonly Scaling[]): boolean => {
    if (seen.has(slot) || (rule.slots.includes(slot) && !isDefinition(rule))) return false;
    seen.add(slot);
    if (pathsIn(rule, (part) => part.kind === 'aggregate' && part.over.includes(slot)).length > 0) return false;
    const uses = pathsIn(rule, (part) => part === slot);
    const others = uses.filter(([, parent]) => parent !== binder);
    return others.length === uses.length - 1 && others.every((path) => onlyCompares(rule, path, scalings));
  };

  /** A state with any other source, or with two bindings for one key, could come to hold two values. */
  const throughState = (rule: LoweredRule, value: Part, scalings: readonly Scaling[]): boolean => {
    const { action, slots } = rule;
    if (!isDefinition(rule) || action.kind !== 'effect' || action.args.indexOf(value as Value) < action.args.length - 1)
      return false;
    const [{ state }] = action.targets;
    const isIt = ({ name, arity }: Pick<StateKey, 'name' | 'arity'>): boolean =>
      name === state.name && arity === state.arity;
    if (!state.valued || !state.truth || carriers.includes(state)) return false;
    carriers.push(state);
    const isSole =
      slots.every((slot) => seen.has(slot) || action.args.slice(0, -1).includes(slot)) &&
      rules.every(({ lowered, consequent }) => lowered.source === rule.source || !consequent.states.some(isIt)) &&
      facts.every(({ consequent }) => literalsOf(consequent).every(({ atom }) => atom.name !== state.name));
    const sort = states.find(isIt)?.sorts?.at(-1);
    if (!isSole || (sort && !fits(scalings, sort))) return false;
    return rules.every(({ lowered: reader }) =>
      pathsIn(reader, (part) => part.kind === 'lookup' && isIt(part.state)).every(([lookup]) => {
        const read = operandsOf(lookup).at(-1) as Value;
        return read.kind === 'slot' ? throughSlot(reader, read, lookup, scalings) : compare(scalings, read);
      }),
    );
  };

  const uses = pathsIn(owner, (part) => part === aggregate);
  return uses.length === 1 && onlyCompares(owner, uses[0], []) ? { thresholds, carriers } : undefined;
}

/** Its effects hold just while its condition does, so nothing shows when one binding gives way to another. */
function isDefinition({ origin: { timing }, usesMoment, action }: LoweredRule): boolean {
  if (timing.kind !== 'interval' || timing.eachStep || usesMoment || action.kind !== 'effect') return false;
  return isInstantaneous(timing) && action.targets.length === 1 && !action.targets[0].state.persistent;
}

/** Where in a rule the parts that pass a test stand. */
export function pathsIn({ trigger, goals, period, times, action }: LoweredRule, test: (part: Part) => boolean): Path[] {
  const paths: Path[] = [];
  const visit = (path: Path): void => {
    if (test(path[0])) paths.push(path);
    for (const operand of operandsOf(path[0])) visit([operand, ...path]);
  };
  for (const root of [...trigger.goals, ...goals, ...times, ...(period ? [period] : [])]) visit([root]);
  mapAction(action, (root) => (visit([root]), root));
  return paths;
}
