import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { StateKey } from '../catalogue.js';
import type { Origin } from '../layout.js';
import { Cells } from '../store/cells.js';
import { putInOrder } from '../store/order.js';
import { chainOf, mix } from '../store/relation.js';
import { HELD, type State } from '../store/state.js';
import { followBand } from './band-coder.js';
import type { Coder } from './coder.js';
import { writeElement, writeRows } from './column-coder.js';
import type { RunContext } from './context.js';
import { freeSlots, type Goal, type Lookup, type Slot, type Test, type Value } from './goal.js';
import { cheapestScan, Planner, type Step } from './plan.js';
import { writeRank } from './rank.js';
import { isNumeric, ValueCoder } from './value-coder.js';
import { notFinite, Writer } from './writer.js';

/** How many candidates a query may try for each binding that it may find. */
const TRIES_PER_BINDING = 100;

/** Writes the nested loops that solve goals. The code that follows runs once for each solution. */
export class GoalCoder implements Coder {
  readonly out: Writer;
  readonly values: ValueCoder;
  readonly origin: Origin;
  readonly expansionLimit: number;
  readonly onDemand: boolean;
  private readonly demanded: ReadonlySet<StateKey>;
  private readonly planner: Planner;

  /** The `early` equations are worked out without waiting for the conditions that may guard them. */
  constructor(first: RunContext, early?: ReadonlySet<Goal>) {
    const out = (this.out = new Writer(first));
    this.origin = first.origin;
    this.expansionLimit = first.support.runtime.limits.expansion;
    this.demanded = first.demands?.states ?? new Set();
    this.onDemand =
      out.observed(({ demands }) => demands && [...demands.states].map(({ id }) => id).join()) !== undefined;
    this.values = new ValueCoder(this);
    this.planner = new Planner(
      (lookups) => out.observed((run) => cheapestScan(lookups, (state) => stateIn(run, state).relation.size)),
      this.demanded,
      early,
    );
    out.line('let tries = 0;');
  }

  get support(): string {
    return this.out.linked(({ support }) => support);
  }

  get terms(): string {
    return this.out.linked(({ support }) => support.runtime.terms);
  }

  /** Binds the slots in `wanted`, and those of `locals` that the goals use. */
  solve(goals: readonly Goal[], locals: readonly Slot[], wanted: readonly Slot[] = []): void {
    this.follow(this.plan(goals, locals, wanted));
  }

  plan(goals: readonly Goal[], locals: readonly Slot[], wanted: readonly Slot[]): Step[] {
    for (const local of locals) this.out.names.delete(local);
    return this.planner.plan(goals, this.out.names.keys(), wanted);
  }

  /**
   * A name for a field of a state's relation, or of its index on some columns. Deriving atoms on demand may move
   * their arrays in mid-query.
   */
  private field(state: StateKey, name: string, columns?: readonly number[]): string {
    const holder = this.out.linked((run) => {
      const { relation } = stateIn(run, state);
      return columns ? relation.index(columns) : relation;
    });
    return this.demanded.has(state) ? `${holder}.${name}` : this.out.field(`${holder}.${name}`);
  }

  /** A name for whether a goal has a solution. */
  holds(goal: Goal): string {
    const found = this.out.variable('false');
    this.out.block((leave) => {
      if (goal.kind === 'all') this.solve(goal.goals, goal.locals);
      else this.solve([goal], []);
      this.out.line(`${found} = true; ${leave}`);
    });
    return found;
  }

  /** Appends a record to some Cells. */
  gather(cells: string, record: readonly string[]): void {
    const at = this.out.constant(`${cells}.extend(${record.length})`);
    const data = this.out.constant(`${cells}.data`);
    record.forEach((cell, i) => this.out.line(`${data}[${at} + ${i}] = ${cell};`));
  }

  /** Counts one more towards a limit on the work of this query. */
  spend(counter: string, most: number = this.expansionLimit): void {
    this.out.line(`if (++${counter} > ${most}) ${this.support}.refuseExpansion(${this.out.object(this.origin)});`);
  }

  /** Binds the slots of a pattern to the parts of a code, and rejects if it does not fit. */
  match(pattern: Value, code: string): void {
    const { out } = this;
    if (pattern.kind === 'slot' && !out.names.has(pattern)) {
      out.names.set(pattern, out.constant(code));
    } else if (pattern.kind === 'compound') {
      const { terms } = this;
      const at = out.constant(`${terms}.argumentsOf(${code}, ${pattern.functor}, ${pattern.args.length})`);
      out.rejectIf(`${at} < 0`);
      pattern.args.forEach((arg, i) => this.match(arg, `${terms}.parts[${at} + ${i}]`));
    } else {
      out.rejectIf(`${code} !== ${this.values.checked(pattern)}`);
    }
  }

  /** A comparison that is undefined lets its solution pass, and is refused only if every other goal is met. */
  follow(steps: readonly Step[]): void {
    const refusals: string[] = [];
    for (const step of steps) {
      if (step.kind === 'test' && step.goal.kind === 'compare')
        this.out.rejectIf(`!(${this.compare(step.goal, refusals)})`);
      else if (step.kind === 'test') this.test(step.goal);
      else if (step.kind === 'join') this.join(step.lookup);
      else if (step.kind === 'bind') this.match(step.pattern, this.values.checked(step.value));
      else if (step.kind === 'enumerate') this.enumerate(step);
      else if (step.kind === 'rows') writeRows(this.out, step.goal);
      else if (step.kind === 'band') this.band(step);
      else this.branch(step);
    }
    refusals.forEach((refusal) => this.out.line(refusal));
  }

  /** The code of a comparison, which holds too if it is undefined. `refusals` gets the statements that refuse that. */
  compare({ operator, left, right }: Test, refusals: string[]): string {
    const { out, values } = this;
    const nameOf = (side: Value, other: Value): string =>
      side.kind === 'element' && operator !== '!=' && other.kind !== 'builtin'
        ? writeElement(out, side, values.unchecked(side.at), false)
        : (writeRank(this, side, other) ?? out.constant(values.unchecked(side)));
    const sides = [left, right].map((side) => ({ side, name: nameOf(side, side === left ? right : left) }));
    const conditions = [
      sides.map(({ name }) => name).join({ '=': ' === ', '!=': ' !== ' }[operator as string] ?? ` ${operator} `),
    ];
    const ordered = operator !== '=' && operator !== '!=';
    for (const { side, name } of sides)
      if (ordered && !isNumeric(side) && !out.numbers.has(name)) conditions.push(`${name} < ${FIRST_SYMBOL}`);
    const faults = sides.flatMap(({ side, name }) => {
      if (side.kind !== 'builtin') return [];
      const fault = out.constant(notFinite(name));
      refusals.push(`if (${fault}) ${values.refusal('refuseNotFinite', side.span)}`);
      return [fault];
    });
    return [conditions.join(' && '), ...faults].join(' || ');
  }

  private test(goal: Goal): void {
    const { out, values } = this;
    switch (goal.kind) {
      case 'member': {
        const value = values.checked(goal.value);
        if (goal.sort.kind === 'real')
          return out.numbers.has(value) ? undefined : out.rejectIf(`${value} >= ${FIRST_SYMBOL}`);
        if (goal.sort.kind === 'integer')
          return out.rejectIf(`${value} >= ${FIRST_SYMBOL} || Math.floor(${value}) !== ${value}`);
        return out.rejectIf(`!${out.linked(({ support }) => support.sort(goal.sort))}.has(${value})`);
      }
      case 'between': {
        const [value, low, high] = [goal.value, goal.low, goal.high].map((part) => values.checked(part));
        return out.rejectIf(`${value} < ${low} || ${value} > ${high} || Math.floor(${value}) !== ${value}`);
      }
      case 'closed': {
        const args = goal.args.map((arg) => values.checked(arg));
        return out.rejectIf(`!${this.support}.isClosed(${out.object(goal.name)}, [${args.join(', ')}])`);
      }
      case 'none':
        return out.rejectIf(this.holds(goal.goal));
      case 'any': {
        const { reject } = out;
        return out.block((leave) => {
          for (const part of goal.goals) out.line(`if (${this.holds(part)}) ${leave}`);
          out.line(reject);
        });
      }
      case 'lookup':
        return this.join(goal);
      default:
        return out.rejectIf(`!${this.holds(goal)}`);
    }
  }

  private join(lookup: Lookup): void {
    const { out } = this;
    const { state, args } = lookup;
    const known = args.flatMap((arg, i) => (freeSlots(arg).every((slot) => out.names.has(slot)) ? [i] : []));
    // A value is no part of the key: its state's own index serves, and the value is compared.
    const columns = known.filter((column) => !state.valued || column < args.length - 1 || known.length === 1);
    const keys = columns.map((column) => this.values.checked(args[column]));
    this.demand(lookup, columns, keys);
    const row = out.fresh('r');
    const cell = (column: number): string => `${this.field(state, 'data')}[${row} * ${args.length} + ${column}]`;
    const holds = lookup.formerly
      ? `(${out.field(`${out.linked((run) => stateIn(run, state))}.flags`)}[${row}] & ${HELD}) > 0`
      : `${this.field(state, 'count')}[${row}] ${lookup.lately ? '>=' : '>'} 0`;
    if (columns.length === 0) {
      out.loop(`let ${row} = 0; ${row} < ${this.field(state, 'top')}; ${row}++`);
      this.spend('tries', this.mostTries);
      out.rejectIf(`!(${holds})`);
    } else {
      const hash = keys.reduce((inner, key) => `${out.object(mix)}(${inner}, ${key})`, '0');
      const first = `${this.field(state, 'heads', columns)}[${out.object(chainOf)}(${hash}, ${this.field(state, 'shift', columns)})]`;
      const next = `${this.field(state, 'next', columns)}[${row}]`;
      const fits = [...columns.map((column, i) => `${cell(column)} === ${keys[i]}`), holds].join(' && ');
      if (columns.length === args.length) {
        out.line(`let ${row} = ${first}; while (${row} >= 0 && !(${fits})) ${row} = ${next};`);
        out.rejectIf(`${row} < 0`);
      } else {
        out.loop(`let ${row} = ${first}; ${row} >= 0; ${row} = ${next}`);
        out.rejectIf(`!(${fits})`);
      }
    }
    args.forEach((arg, column) => columns.includes(column) || this.match(arg, cell(column)));
  }

  private demand(lookup: Lookup, columns: readonly number[], keys: readonly string[]): void {
    if (!this.demanded.has(lookup.state)) return;
    const count =
      lookup.state.valued && columns.at(-1) === lookup.args.length - 1 ? columns.length - 1 : columns.length;
    const demand = this.out.linked(({ demands }) => demands!.demand(lookup, columns.slice(0, count)));
    keys.slice(0, count).forEach((code, i) => this.out.line(`${demand}.key[${i}] = ${code};`));
    this.out.line(`${demand}.ask();`);
  }

  private enumerate({ slot, goal }: Step & { kind: 'enumerate' }): void {
    const { out } = this;
    const counter = out.fresh('i');
    if (goal.kind === 'between') {
      const [low, high] = [goal.low, goal.high].map((bound) => this.values.checked(bound));
      const size = out.variable(`${high} - ${low}`);
      this.spend(size);
      out.loop(`let ${counter} = Math.ceil(${low}) + 0; ${counter} <= ${high}; ${counter}++`);
      out.names.set(slot, counter);
    } else {
      const members = out.constant(
        `${out.linked(({ support }) => support.sort(goal.sort))}.members(${out.object(slot.span)})`,
      );
      out.loop(`let ${counter} = 0; ${counter} < ${members}.length; ${counter}++`);
      out.names.set(slot, out.constant(`${members}[${counter}]`));
    }
    this.spend('tries', this.mostTries);
  }

  private band(step: Step & { kind: 'band' }): void {
    followBand(this, step);
    this.spend('tries', this.mostTries);
  }

  private branch({ slots, branches }: Step & { kind: 'branch' }): void {
    const { out } = this;
    const found = out.constant(`new ${out.object(Cells)}()`);
    for (const steps of branches) {
      out.block(() => {
        this.follow(steps);
        this.gather(
          found,
          slots.map((slot) => out.names.get(slot) as string),
        );
        this.spend('tries', this.mostTries);
      });
    }
    out.line(`${out.object(putInOrder)}(${this.terms}, ${found}, 0, ${slots.length}, 0);`);
    const at = out.fresh('i');
    out.loop(`let ${at} = 0; ${at} < ${found}.length; ${at} += ${slots.length}`);
    slots.forEach((slot, i) => out.names.set(slot, out.constant(`${found}.data[${at} + ${i}]`)));
  }

  private get mostTries(): number {
    return this.expansionLimit * TRIES_PER_BINDING;
  }
}

function stateIn({ support }: RunContext, { id }: StateKey): State {
  return support.runtime.states[id];
}
