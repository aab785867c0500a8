import type { BuiltinName } from '../../model/builtins.js';
import { contains, freeSlots, type Goal, type Slot, type Test, type Value } from './goal.js';

/** A condition implies that `coordinate`, which is not yet bound, lies from `centre - below` to `centre + above`. */
export interface Axis {
  readonly coordinate: Value;
  readonly centre: Value;
  readonly below: Value;
  readonly above: Value;
  /** The axis wraps around after this much, which may be infinite. */
  readonly period: Value;
  /** The two are equal, and may be names. */
  readonly isExact?: boolean;
}

interface Addend {
  readonly value: Value;
  readonly sign: 1 | -1;
}

const ZERO: Value = { kind: 'code', code: 0 };
const OPEN: Value = { kind: 'code', code: Infinity };

const apply = (name: BuiltinName, ...args: Value[]): Value => ({ kind: 'builtin', name, args });
const signed = ({ value, sign }: Addend): Value => (sign > 0 ? value : apply('negate', value));

/**
 * The ranges that the comparisons among some goals imply, such as one on `x(B)` and one on `y(B)` from
 * `hypot(x(A) - x(B), y(A) - y(B)) < sight` once A is bound.
 */
export function axesIn(goals: readonly Goal[], bound: ReadonlySet<Slot>): Axis[] {
  const tests = goals.filter((goal) => goal.kind === 'compare');
  const reader = new AxisReader(tests, bound);
  const axes = tests.flatMap(({ operator, left, right }) => {
    if (operator === '!=') return [];
    if (operator === '=') return [...reader.sameAs(left, right), ...reader.sameAs(right, left)];
    const [less, more] = operator.startsWith('<') ? [left, right] : [right, left];
    return reader.axesOf(less, more);
  });
  const narrow = axes.filter(({ below, above }) => below !== OPEN && above !== OPEN);
  // A grid has two directions, and distances mostly rule out more than an equation does.
  if (narrow.length > 0) return narrow.sort((a, b) => Number(a.isExact ?? 0) - Number(b.isExact ?? 0));
  return axes.some(({ below }) => below === OPEN) && axes.some(({ above }) => above === OPEN) ? axes : [];
}

class AxisReader {
  /** What each slot that an equation will bind stands for. */
  private readonly definitions = new Map<Value, Value>();

  constructor(
    tests: readonly Test[],
    private readonly bound: ReadonlySet<Slot>,
  ) {
    for (const { operator, left, right } of tests) {
      const [slot, value] = left.kind === 'slot' ? [left, right] : [right, left];
      const defines = operator === '=' && slot.kind === 'slot' && !bound.has(slot) && value.kind === 'builtin';
      if (defines && !this.mentions(value, slot)) this.definitions.set(slot, value);
    }
  }

  axesOf(less: Value, more: Value): Axis[] {
    const within = this.isKnown(more) ? this.atMost(less, more) : [];
    if (within.length > 0) return within;
    const parts = this.split([...this.addendsOf(less, 1), ...this.addendsOf(more, -1)]);
    if (!parts || parts.known.length === 0 || parts.known.length > 2) return [];
    // coordinate * sign + known <= 0
    const { value: coordinate, sign } = parts.unknown;
    const centre = signed({ ...parts.known[0], sign: parts.known[0].sign === sign ? -1 : 1 });
    const reach = parts.known[1] ? apply('negate', signed(parts.known[1])) : ZERO;
    return [{ coordinate, centre, below: sign > 0 ? OPEN : reach, above: sign > 0 ? reach : OPEN, period: OPEN }];
  }

  /** Those who are in the same place. A relation has an index for that, but cells have none. */
  sameAs(coordinate: Value, centre: Value): Axis[] {
    const isOpen = coordinate.kind === 'element' && !freeSlots(coordinate).some((slot) => this.bound.has(slot));
    const isExact = isOpen && centre.kind === 'slot' && this.bound.has(centre);
    return isExact ? [{ coordinate, centre, below: ZERO, above: ZERO, period: OPEN, isExact }] : [];
  }

  /** What follows if a distance is at most `limit`. */
  private atMost(written: Value, limit: Value): Axis[] {
    const value = this.resolved(written);
    if (value.kind === 'builtin' && value.name === 'min') return this.around(value, limit);
    if (value.kind !== 'builtin' || !this.isNeverNegative(value)) return [];
    const { name, args } = value;
    if (name === 'abs' || name === 'hypot') return args.flatMap((arg) => this.around(arg, limit));
    if (name === 'sqrt') return this.atMost(args[0], apply('*', limit, limit));
    if (name === '+' || name === 'max') return args.flatMap((arg) => this.atMost(arg, limit));
    return this.around(args[0], apply('sqrt', limit));
  }

  private isNeverNegative(written: Value): boolean {
    const value = this.resolved(written);
    if (value.kind !== 'builtin') return false;
    const { name, args } = value;
    if (name === '+' || name === 'max') return args.every((arg) => this.isNeverNegative(arg));
    if (name === '^') return args[1].kind === 'code' && args[1].code === 2;
    if (name === '*') return this.isSame(args[0], args[1]);
    return name === 'abs' || name === 'hypot' || name === 'sqrt';
  }

  /** What follows if a difference lies between `-reach` and `reach`. */
  private around(written: Value, reach: Value, period: Value = OPEN): Axis[] {
    const value = this.resolved(written);
    if (value.kind === 'builtin' && value.name === 'abs') return this.around(value.args[0], reach, period);
    if (value.kind === 'builtin' && value.name === 'min' && value.args.length === 2 && period === OPEN)
      return [value.args, value.args.toReversed()].flatMap(([near, far]) => this.aroundRing(near, far, reach));
    const parts = this.split(this.addendsOf(value, 1));
    if (parts?.known.length !== 1) return [];
    const centre = signed({ ...parts.known[0], sign: parts.known[0].sign === parts.unknown.sign ? -1 : 1 });
    return [{ coordinate: parts.unknown.value, centre, below: reach, above: reach, period }];
  }

  /** `min(abs(d), size - abs(d))` is the distance on a ring. */
  private aroundRing(near: Value, written: Value, reach: Value): Axis[] {
    const far = this.resolved(written);
    const isRing =
      far.kind === 'builtin' && far.name === '-' && this.isKnown(far.args[0]) && this.isSame(far.args[1], near);
    return isRing && this.isNeverNegative(near) ? this.around(near, reach, far.args[0]) : [];
  }

  private addendsOf(written: Value, sign: 1 | -1): Addend[] {
    const value = this.resolved(written);
    const isSum = value.kind === 'builtin' && (value.name === '+' || value.name === '-');
    if (!isSum) return [{ value: written, sign }];
    const second = value.name === '+' ? sign : sign > 0 ? -1 : 1;
    return [...this.addendsOf(value.args[0], sign), ...this.addendsOf(value.args[1], second)];
  }

  /** The one addend that waits for a binding, and the others. */
  private split(addends: readonly Addend[]): { unknown: Addend; known: Addend[] } | undefined {
    const known = addends.filter(({ value }) => this.isKnown(value));
    const [unknown, ...others] = addends.filter((addend) => !known.includes(addend));
    if (!unknown || others.length > 0 || !isArithmetic(unknown.value)) return undefined;
    return freeSlots(unknown.value).some((slot) => this.bound.has(slot)) ? undefined : { unknown, known };
  }

  private isKnown(value: Value): boolean {
    return isArithmetic(value) && freeSlots(value).every((slot) => this.bound.has(slot));
  }

  private isSame(first: Value, second: Value): boolean {
    const [one, other] = [this.resolved(first), this.resolved(second)];
    if (one.kind === 'code') return other.kind === 'code' && one.code === other.code;
    if (one.kind !== 'builtin' || other.kind !== 'builtin') return one === other;
    const alike = one.name === other.name && one.args.length === other.args.length;
    return alike && one.args.every((arg, i) => this.isSame(arg, other.args[i]));
  }

  private resolved(value: Value): Value {
    return this.definitions.get(value) ?? value;
  }

  private mentions(value: Value, slot: Slot): boolean {
    return freeSlots(value).some(
      (used) => used === slot || (this.definitions.has(used) && this.mentions(this.resolved(used), slot)),
    );
  }
}

/** Such a value can be worked out ahead of the conditions that guard it: at worst it is not finite. */
function isArithmetic(value: Value): boolean {
  return !contains(value, ({ kind }) => ['if', 'under', 'aggregate', 'compound', 'draw'].includes(kind));
}
