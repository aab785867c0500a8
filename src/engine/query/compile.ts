import { LeadstoError } from '../../core/diagnostic.js';
import type { Cells } from '../store/cells.js';
import { effectHeader } from '../store/effects.js';
import { perform } from './action-coder.js';
import { riskyKeysIn } from './computed-keys.js';
import type { RunContext } from './context.js';
import { GoalCoder } from './goal-coder.js';
import type { Action, Goal, Slot, Value } from './goal.js';
import { instantiate, type Template } from './writer.js';

/**
 * Appends one binding to `found` for each solution, given the tuple at `offset`. It may repeat a binding.
 * Only the antecedent of a rule on a clock reads `period`.
 */
export type Query = (cells: Float64Array, offset: number, found: Cells, period?: number) => void;

/** Appends the effects of the bindings from `offset` up to `end`, for firings at the time `now`. */
export type Effects = (
  cells: Float64Array,
  offset: number,
  end: number,
  now: number,
  period: number,
  effects: Cells,
) => void;

/** Puts some values, for the binding at `offset`, into `results`. */
export type Computation = (
  cells: Float64Array,
  offset: number,
  now: number,
  period: number,
  results: Float64Array,
) => void;

/** A binding has at least one cell, so that bindings of no variables can be counted. */
export function widthOf(slots: readonly unknown[]): number {
  return Math.max(1, slots.length);
}

/** Gives a run its copy of a generated function. The code is written when a run first needs it. */
export type Routine<Generated> = (run: RunContext) => Generated;

/**
 * A plan can depend on how large some states are at first use, so a routine may come to have several templates.
 * With `isStep` it is a loop of lockstep, which keeps nothing that it has worked out from parameters.
 */
export function routine<Generated>(
  parameters: string,
  write: (coder: GoalCoder) => void,
  { early, isStep = false }: { readonly early?: ReadonlySet<Goal>; readonly isStep?: boolean } = {},
): Routine<Generated> {
  const templates: Template[] = [];
  const give = ({ slots }: Template, generated: unknown, { support }: RunContext): Generated => {
    if (!isStep) for (const slot of slots) support.runtime.settledSlots.add(slot);
    return generated as Generated;
  };
  return (run) => {
    for (const template of templates) {
      const generated = instantiate(template, run);
      if (generated) return give(template, generated, run);
    }
    const coder = new GoalCoder(run, early);
    write(coder);
    const [template, generated] = coder.out.finish(parameters);
    templates.push(template);
    return give(template, generated, run);
  };
}

/** `given` holds a pattern for each cell of the tuple that matters. Slots in `wanted` that stay out are written as 0. */
export function compileQuery(
  given: readonly (Value | undefined)[],
  goals: readonly Goal[],
  wanted: readonly (Slot | undefined)[],
): Routine<Query> {
  const parameters = 'cells, offset, found, period';
  const write = (coder: GoalCoder): void => {
    const { out } = coder;
    const count = out.variable('0');
    out.block(() => {
      read(coder, given);
      const slots = wanted.filter((slot) => slot !== undefined);
      coder.solve(goals, [], slots);
      coder.spend(count);
      coder.gather('found', wanted.length > 0 ? wanted.map((slot) => (slot && out.names.get(slot)) ?? '0') : ['0']);
    });
  };
  const guarded = routine<Query>(parameters, write);
  let direct: Routine<Query> | null | undefined;
  return (run) => {
    const keys = direct === undefined ? riskyKeysIn(goals) : undefined;
    if (keys) direct = keys.size > 0 ? routine(parameters, write, { early: keys }) : null;
    return direct && !run.demands ? withFallback(direct(run), guarded, run) : guarded(run);
  };
}

/** Computing an argument first saves a search. If that goes wrong, some condition may have been there to guard it. */
function withFallback(direct: Query, guarded: Routine<Query>, run: RunContext): Query {
  let fallback: Query | undefined;
  return (cells, offset, found, period) => {
    if (fallback) return fallback(cells, offset, found, period);
    const { length } = found;
    const stacked = run.support.scratch.length;
    try {
      direct(cells, offset, found, period);
    } catch (problem) {
      if (!(problem instanceof LeadstoError)) throw problem;
      found.length = length;
      run.support.scratch.length = stacked;
      run.support.cause = undefined;
      (fallback = guarded(run))(cells, offset, found, period);
    }
  };
}

export function compileEffects(slots: readonly Slot[], action: Action, source: number): Routine<Effects> {
  return routine('cells, offset, end, now, period, effects', (coder) =>
    coder.out.block(() => {
      coder.out.loop(`; offset < end; offset += ${widthOf(slots)}`);
      read(coder, slots);
      perform(coder, action, ({ targets }, args) => {
        for (const target of targets) coder.gather('effects', [String(effectHeader(target)), String(source), ...args]);
      });
    }),
  );
}

export function compileComputation(slots: readonly Slot[], values: readonly Value[]): Routine<Computation> {
  return routine('cells, offset, now, period, results', (coder) => {
    read(coder, slots);
    coder.out.reject = coder.values.refusal('refuseAbsent');
    values.forEach((value, i) => coder.out.line(`results[${i}] = ${coder.values.checked(value)};`));
  });
}

function read(coder: GoalCoder, patterns: readonly (Value | undefined)[]): void {
  patterns.forEach((pattern, i) => pattern && coder.match(pattern, `cells[offset + ${i}]`));
}
