import type { Sort } from '../../model/formula.js';
import type { StateKey } from '../catalogue.js';
import type { LoweredRule } from '../query/compile-rule.js';
import { all, equation, freeSlots, isPattern, mapAction, mapOperands, temporary } from '../query/goal.js';
import type { Action, Conjunction, Effect, Goal, Lookup, Part, Slot, Value } from '../query/goal.js';
import type { LooseColumn } from '../traps/out-of-sort.js';

/** The number of the column that holds the present value of every cell. */
export const VALUES = 0;
/** The value of a cell whose atom is true. */
export const HOLDS = 1;
export const NO_ADDRESS = -1;

/** A state laid out as cells, one for each key that it can ever have. A key is an atom's arguments without its value. */
export interface Field {
  readonly state: StateKey;
  /** A hidden state that gives each key the address of its cell. */
  readonly keys: StateKey;
  /** A classic state declares no value, so there this is a guess, which a second value for one key disproves. */
  readonly hasValue: boolean;
  readonly isNumber: boolean;
  /** Of the arguments and the value, where they are declared. */
  readonly sorts: readonly Sort[] | undefined;
  /** Where an atom that a rule writes in lockstep may leave those sorts. */
  readonly loose: readonly LooseColumn[];
  /** It is persistent and computed from its own past, so that of two equal effects one would be lost. */
  readonly isUpdated: boolean;
}

/** Rewrites goals and actions so that they read and write cells. */
export class CellAccess {
  constructor(
    private readonly fields: Pick<ReadonlyMap<StateKey, Field>, 'get'>,
    /** The definitions that are written out wherever their state is read. */
    private readonly inlined: ReadonlyMap<StateKey, LoweredRule>,
    private readonly stepCounter: StateKey | undefined,
  ) {}

  /** In lockstep each step is a firing anyway, so nothing reads the number of the step. */
  condition(slots: readonly Slot[], goals: readonly Goal[]): Conjunction {
    const named = slots.filter(({ name }) => name !== undefined);
    return this.conjunction(
      conjunctionOf(
        named,
        goals.filter((goal) => !this.readsStep(goal)),
      ),
    );
  }

  wholeCondition({ slots, trigger, goals }: LoweredRule): Conjunction {
    return this.condition(slots, [...trigger.goals, ...goals]);
  }

  readsStep(goal: Goal): boolean {
    return goal.kind === 'lookup' && goal.state === this.stepCounter;
  }

  private conjunction({ goals, locals }: Conjunction): Conjunction {
    const parts = goals.map((goal) => (goal.kind === 'lookup' ? this.lookup(goal) : all([this.part(goal)])));
    return all(
      parts.flatMap((part) => part.goals),
      [...locals, ...parts.flatMap((part) => part.locals)],
    );
  }

  /** An effect's arguments become its address, and then its value if it has one. */
  action(action: Action): Action {
    return mapAction(
      action,
      (part) => part,
      (effect) => {
        const field = this.fields.get(effect.targets[0].state)!;
        const key = keyOf(field, effect.args);
        return { ...effect, args: [addressOf(field, key), ...effect.args.slice(key.length)] };
      },
    );
  }

  private part<Mapped extends Part>(part: Mapped): Mapped {
    if (part.kind === 'all') return this.conjunction(part) as Mapped;
    if (part.kind === 'lookup') return this.lookup(part) as Mapped;
    return mapOperands(part, (operand) => this.part(operand));
  }

  private lookup(lookup: Lookup): Conjunction {
    const definition = this.inlined.get(lookup.state);
    if (definition) return this.conjunction(writtenOut(definition, lookup.args));
    const field = this.fields.get(lookup.state);
    if (!field) return all([lookup]);
    const address = temporary();
    const cell: Value = { kind: 'element', column: VALUES, at: address, isNumber: field.isNumber, state: field.state };
    const find: Goal = { kind: 'lookup', state: field.keys, args: [...keyOf(field, lookup.args), address] };
    // An empty cell fails this as it would an equation, and the processor needs no branch for that.
    const holds: Goal = { kind: 'compare', operator: '>', left: cell, right: { kind: 'code', code: 0 } };
    return all([find, field.hasValue ? equation(lookup.args.at(-1)!, cell) : holds], [address]);
  }
}

export function keyOf<Argument>({ hasValue }: Field, args: readonly Argument[]): readonly Argument[] {
  return hasValue ? args.slice(0, -1) : args;
}

/** Absent if an argument is, as the effect then is. */
function addressOf({ keys }: Field, key: readonly Value[]): Value {
  const computed = new Map(key.filter((arg) => !isPattern(arg)).map((arg) => [arg, temporary()]));
  const address = temporary();
  const find: Goal = { kind: 'lookup', state: keys, args: [...key.map((arg) => computed.get(arg) ?? arg), address] };
  const otherwise: Value = { kind: 'code', code: NO_ADDRESS };
  const value: Value = { kind: 'under', goal: all([find], [address]), value: address, otherwise };
  const equations = [...computed].map(([arg, slot]) => equation(slot, arg));
  return computed.size > 0 ? { kind: 'under', goal: all(equations, [...computed.values()]), value } : value;
}

/** The condition under which a definition gives the atom with these arguments. */
function writtenOut({ slots, goals, action }: LoweredRule, given: readonly Value[]): Conjunction {
  const { args } = action as Effect;
  const renamed = new Map<Part, Value>(
    args.flatMap((arg, i) => (slots.includes(arg as Slot) ? [[arg, given[i]]] : [])),
  );
  const locals: Slot[] = [];
  const rename = <Mapped extends Part>(part: Mapped): Mapped =>
    (renamed.get(part) as Mapped) ?? mapOperands(part, rename);
  for (const slot of conjunctionOf(slots, goals).locals) {
    if (renamed.has(slot)) continue;
    locals.push({ kind: 'slot', name: slot.name, sort: slot.sort, span: slot.span });
    renamed.set(slot, locals[locals.length - 1]);
  }
  const equations = args.flatMap((arg, i) => (renamed.get(arg) === given[i] ? [] : [equation(given[i], rename(arg))]));
  return all([...goals.map(rename), ...equations], locals);
}

/** A rule's goals as one conjunction, which declares its variables and then the slots that lowering made up. */
export function conjunctionOf(slots: readonly Slot[], goals: readonly Goal[]): Conjunction {
  return all(goals, [...new Set([...slots, ...goals.flatMap(freeSlots)])]);
}
