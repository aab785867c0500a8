import { LeadstoError } from '../../core/diagnostic.js';
import type { StateKey } from '../catalogue.js';
import type { Support } from '../query/support.js';
import { EMPTY_CELL } from '../store/column.js';
import { eachEffect } from '../store/effects.js';
import { Departure, withoutRules, withoutState } from './departure.js';
import { VALUES, type Field } from './field.js';
import { Inbox } from './inbox.js';
import { contextOf, isIdle, type Kernel, type Loop } from './kernel.js';
import { completeKeys, Keys } from './keys.js';
import { Memory } from './memory.js';
import type { Plan } from './plan.js';
import { Probe } from './probe.js';
import { Recording } from './recording.js';
import { orderRecursion } from './recursion-order.js';
import { DensePairs, TooManyRows } from './table.js';

/** A plan laid out for one run: its cells, and its loops with their tables filled. */
export interface Machine {
  readonly keys: ReadonlyMap<StateKey, Keys>;
  readonly memory: Memory;
  readonly steppers: readonly { readonly loop: Loop; readonly shift: number; readonly kernel: Kernel }[];
  readonly definers: readonly {
    readonly loop: Loop;
    readonly from: number;
    readonly to: number;
    readonly kernel: Kernel;
  }[];
  /** In the order of the plan's. */
  readonly probes: readonly Probe[];
  readonly recordings: readonly Pick<Recording, 'record' | 'cutAt' | 'rewind'>[];
  /** How many rows a step goes through. */
  readonly work: number;
}

const TOO_LARGE = 'it has too many bindings to lay out';

/** Called in the first instant, once all that is steady has been derived. */
export function layOut(plan: Plan, support: Support): Machine {
  const { runtime } = support;
  const keys = findKeys(plan, support);
  const keysOf = (field: Field): Keys => keys.get(field.state)!;
  const memory = placeCells(plan, keysOf);
  runtime.columns[VALUES] = { data: memory.values, form: 'varied', hasGaps: true, hasFaults: false, hasNames: true };

  let work = memory.bounds.defined;
  const fill = (kernel: Kernel, blame = blaming(kernel)): void => {
    work += attempt(() => fillTables(kernel, support), blame);
  };
  const link = (kernel: Kernel, blame = blaming(kernel)): Loop[] =>
    isIdle(kernel, runtime) ? [] : [attempt(() => kernel.loop(contextOf(kernel, support)), blame)];

  const definers = plan.definers.flatMap(({ kernels, through }) => {
    kernels.forEach((kernel) => fill(kernel));
    if (!through) return kernels.flatMap((kernel) => link(kernel).map((loop) => ({ kernel, loop, from: 0, to: 0 })));
    const stretches = orderRecursion(kernels, through.map(keysOf), runtime);
    if (!stretches || kernels.some(({ tops }) => runtime.ranges[tops[0].id].faults))
      throw withoutRules(
        kernels.map(({ rule }) => rule),
        'one of its atoms may depend on itself within an instant',
      );
    const loops = kernels.map((kernel) => link(kernel)[0]);
    return stretches.map(({ kernel, from, to }) => ({ kernel: kernels[kernel], loop: loops[kernel], from, to }));
  });
  const steppers = plan.steppers.flatMap(
    ({ kernel, shift }) => (fill(kernel), link(kernel).map((loop) => ({ kernel, loop, shift }))),
  );
  const probes = plan.probes.map(({ kernel, state }) => {
    const blame = (): Departure => new Departure(TOO_LARGE, ({ conditions }) => conditions.add(kernel.rule));
    fill(kernel, blame);
    return new Probe(link(kernel, blame)[0] ?? (() => {}), runtime.states[state.id]);
  });
  const { ordinary, persistent, defined } = plan.regions;
  const recordings = [...ordinary, ...persistent, ...defined].flatMap(
    (field) => Recording.for(runtime, keysOf(field)) ?? [],
  );
  return { keys, memory, steppers, definers, probes, recordings, work };
}

/** Gives the number of their rows. */
function fillTables(kernel: Kernel, support: Support): number {
  try {
    return kernel.root.layOut(contextOf(kernel, support));
  } catch (problem) {
    if (!(problem instanceof DensePairs)) throw problem;
    throw new Departure('it stores too many pairs', ({ banded }) => banded.add(kernel.rule));
  }
}

function blaming({ rule }: Kernel): () => Departure {
  return () => withoutRules([rule], TOO_LARGE);
}

function attempt<Result>(task: () => Result, blame: () => Departure): Result {
  try {
    return task();
  } catch (problem) {
    throw problem instanceof LeadstoError || problem instanceof TooManyRows ? blame() : problem;
  }
}

/** Starts from the atoms that hold or are on the agenda, which are all that inputs and most facts will ever give. */
function findKeys({ fields, keySources }: Plan, support: Support): Map<StateKey, Keys> {
  const { states, agenda } = support.runtime;
  const keys = new Map([...fields].map(([state, field]) => [state, new Keys(field, support)]));
  const byId: (Keys | undefined)[] = [];
  for (const [{ id, arity }, its] of keys) {
    const state = states[id];
    const { data, count, top } = state.relation;
    byId[id] = its;
    if (state instanceof Inbox && state.opposite) throw withoutState(its.field.state, 'is open, and is given as false');
    for (let row = 0; row < top; row++) if (count[row] > 0) its.add(data, row * arity);
    if (state instanceof Inbox)
      for (let at = 1; at <= state.assigned.length; at += arity + 1) its.add(state.assigned.data, at);
  }
  for (const { starts } of agenda.moments)
    eachEffect(states, starts, (state, at) => byId[state.key.id]?.add(starts.data, at));
  completeKeys(
    keySources,
    ({ state }) => keys.get(state)!,
    support,
    ({ state }, task) => attempt(task, () => withoutState(state, 'can have too many atoms')),
  );
  return keys;
}

function placeCells({ regions, steppers, clash }: Plan, keysOf: (field: Field) => Keys): Memory {
  let next = EMPTY_CELL + 1;
  const [ordinary, persistent, defined, imported] = [
    regions.ordinary,
    regions.persistent,
    regions.defined,
    regions.imported,
  ].map((fields) => {
    for (const keys of fields.map(keysOf)) {
      keys.placeAt(next);
      next += keys.count;
    }
    return next;
  });
  const planes = Math.max(...steppers.map(({ shift }) => shift));
  return new Memory({ ordinary, persistent, defined, imported }, planes, (address) => {
    throw clash(
      Object.values(regions)
        .flat()
        .findLast((field) => keysOf(field).first <= address && keysOf(field).count > 0)!,
    );
  });
}
