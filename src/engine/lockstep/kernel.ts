import { FIRST_SYMBOL } from '../../core/term-table.js';
import type { StateKey } from '../catalogue.js';
import { perform } from '../query/action-coder.js';
import type { Coder } from '../query/coder.js';
import type { LoweredRule } from '../query/compile-rule.js';
import { routine, type Routine } from '../query/compile.js';
import type { RunContext } from '../query/context.js';
import type { Conjunction, Effect, Part, Slot, Value } from '../query/goal.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import type { Cells } from '../store/cells.js';
import { columnOf } from '../store/column.js';
import type { Steadiness } from './binding.js';
import { withoutRules, withoutState, type Departure } from './departure.js';
import { HOLDS, VALUES, type CellAccess, type Field } from './field.js';
import { partsOf, Staging, type Numbering, type Staged } from './staging.js';
import type { SteadyTable } from './table.js';

/** What an effect that makes a persistent atom false leaves in its cell. */
export const CLEARED = -Infinity;

/**
 * Runs a rule for all its bindings, and writes its effects from `base` on. A definition in a recursion runs only the
 * rows `from` up to `to`. A condition appends its bindings to `found`, each after a number that orders it.
 */
export type Loop = (
  base: number,
  time: number,
  period: number,
  turn: number,
  from: number,
  to: number,
  found?: Cells,
) => void;

const PARAMETERS = 'base, time, period, turn, from, to, found';

/** One generated loop, with the tables that it reads. */
export interface Kernel {
  readonly rule: LoweredRule;
  readonly root: SteadyTable;
  /** It has nothing to do if one of these is empty. */
  readonly tops: readonly SteadyTable[];
  readonly loop: Routine<Loop>;
  /** Writes the loop's body, where its parameters are declared. */
  readonly write: (coder: Coder) => void;
  /** What the loop computes. */
  readonly parts: readonly Part[];
}

export interface KernelContext {
  readonly fields: ReadonlyMap<StateKey, Field>;
  readonly access: CellAccess;
  readonly steadiness: Steadiness;
  readonly numbering: Numbering;
  readonly banded: ReadonlySet<LoweredRule>;
  /** Why a second effect on one cell ends the run in lockstep. */
  readonly clash: (field: Field) => Departure;
}

/** With `remembers`, draws depend on when a binding began to hold, which may be some steps back. */
export function ruleKernel(
  rule: LoweredRule,
  context: KernelContext,
  { isRecursive = false, remembers = false },
): Kernel {
  const staging = new Staging(context.steadiness, context.numbering, isRecursive, context.banded.has(rule));
  const condition = context.access.wholeCondition(rule);
  const written = context.access.action(rule.action);
  const slots = rule.slots.filter(({ name }) => name !== undefined);
  const staged = staging.conjunction(condition, [staging.root], partsOf(written), remembers ? slots : undefined);
  if (remembers && !staged.isDistinct) throw withoutRules([rule], 'it draws for bindings that come and go');
  const action = staging.action(written, staged.place);
  const binding = rule.usesMoment ? slots.map((slot) => staging.value(slot, staged.place)) : [];
  const column = context.numbering.columns++;
  const write = (coder: Coder): void =>
    solving(coder, staged, slots, () => {
      if (rule.usesMoment) keyDraws(coder, binding, column, remembers ? staged : undefined);
      perform(coder, action, (effect, args) => store(coder, effect, args, context));
    });
  return kernelOf(rule, staged, write, partsOf(action));
}

export function conditionKernel(
  rule: LoweredRule,
  condition: Conjunction,
  slots: readonly Slot[],
  { steadiness, numbering, banded }: KernelContext,
): Kernel {
  const staging = new Staging(steadiness, numbering, false, banded.has(rule));
  const staged = staging.conjunction(condition, [staging.root]);
  const binding = slots.map((slot) => staging.value(slot, staged.place));
  return kernelOf(rule, staged, (coder) => {
    const count = coder.out.variable('0');
    solving(coder, staged, slots, () => {
      coder.spend(count);
      coder.gather('found', [rowOf(coder, staged), ...binding.map((value) => coder.values.checked(value))]);
    });
  });
}

function kernelOf(rule: LoweredRule, staged: Staged, write: Kernel['write'], parts: readonly Part[] = []): Kernel {
  const [root, ...tops] = staged.place;
  const loop = routine<Loop>(PARAMETERS, write, { isStep: true });
  return { rule, root, tops, loop, write, parts: [staged.goal, ...parts] };
}

export function contextOf({ rule }: Kernel, support: Support): RunContext {
  const chance = rule.usesMoment ? support.chanceFor(rule.origin, rule.slots) : undefined;
  return { support, origin: support.runtime.origins[rule.source], chance };
}

/** Whether its tables, once they are filled, leave it nothing to do. */
export function isIdle({ tops }: Kernel, { ranges }: Runtime): boolean {
  return tops.some(({ id }) => ranges[id].form === 'none' && !ranges[id].faults);
}

function solving(coder: Coder, { goal }: Staged, slots: readonly Slot[], write: () => void): void {
  coder.out.block(() => {
    coder.solve(
      goal.goals,
      goal.locals,
      slots.filter((slot) => goal.locals.includes(slot)),
    );
    write();
  });
}

function rowOf({ out }: Coder, { ranging }: Staged): string {
  return ranging.length > 0 ? out.names.get(ranging[0].table.row)! : '0';
}

/** Declares what the code of a draw expects: the binding in `cells` at `offset`, and `now`. */
function keyDraws(coder: Coder, binding: readonly Value[], column: number, remembered: Staged | undefined): void {
  const { out } = coder;
  const names = binding.map((value) => coder.values.checked(value));
  const [SINCE, TURN, width] = [names.length, names.length + 1, names.length + 2];
  const table = remembered?.ranging[0]?.table;
  const cells = out.linked(({ support: { runtime } }) => {
    const rows = table ? runtime.ranges[table.id].first.at(-1)! : 1;
    return (runtime.columns[column] ??= columnOf(new Float64Array(rows * width).fill(NaN))).data;
  });
  out.line(`const cells = ${cells}, offset = ${remembered ? rowOf(coder, remembered) : 0} * ${width};`);
  const same = [`cells[offset + ${TURN}] === turn - 1`, ...names.map((name, i) => `cells[offset + ${i}] === ${name}`)];
  out.line(`const now = ${remembered ? `${same.join(' && ')} ? cells[offset + ${SINCE}] : ` : ''}time;`);
  [...names, 'now', 'turn'].forEach((name, i) => out.line(`cells[offset + ${i}] = ${name};`));
}

function store(coder: Coder, { targets }: Effect, [address, given]: readonly string[], context: KernelContext): void {
  const { out } = coder;
  const [{ state, clears }] = targets;
  const field = context.fields.get(state)!;
  const value = clears ? `(${CLEARED})` : (given ?? String(HOLDS));
  const misfits = [`${address} < 0`];
  if (field.hasValue && field.isNumber && !out.numbers.has(value)) misfits.push(`${value} >= ${FIRST_SYMBOL}`);
  const loose = field.loose.find(({ column }) => field.hasValue && column === state.arity - 1);
  if (loose?.bounds) {
    misfits.push(
      `${value} < ${loose.bounds.low} || ${value} > ${loose.bounds.high} || Math.floor(${value}) !== ${value}`,
    );
  } else if (loose && loose.sort.kind !== 'real') {
    misfits.push(`!${out.linked(({ support }) => support.sort(loose.sort))}.has(${value})`);
  }
  out.line(
    `if (${misfits.join(' || ')}) throw ${out.object(() => withoutState(state, 'gets an atom outside its sorts'))}();`,
  );
  const values = out.field(out.linked(({ support }) => support.runtime.columns[VALUES].data));
  const cell = out.variables.get(state)?.write ?? `${values}[${out.constant(`(base + ${address}) | 0`)}]`;
  const old = out.constant(cell);
  const differs = field.isUpdated ? '' : ` && ${old} !== ${value}`;
  out.line(`if (${old} === ${old}${differs}) throw ${out.object(() => context.clash(field))}();`);
  out.line(`${cell} = ${value};`);
}
