import { and, type Goal } from '../logic/goal.js';
import { isFiniteDomain, type Var } from '../logic/value.js';
import { Stuck, timesOf } from '../plan/step.js';
import { compilePlan } from '../run/compile.js';
import { BindingCache, Machine, type Step } from '../run/machine.js';
import { TimelineCache } from '../run/timeline-cache.js';
import { Query } from '../verdict/query.js';
import { arrangementsOf } from './arrange.js';
import { freeInPart, gradedVariables, looksAround, type Block, type Part, type Since } from './block.js';
import { readDeadline, readValues } from './gap.js';
import { Envelope, Signal } from './signal.js';
import { sweepSince, withSince } from './since.js';

/** What is known around a block. */
export interface Surroundings {
  /** Its slots hold the bindings. */
  readonly outer: Machine;
  /** The variables that keep one value for the whole sweep. */
  readonly fixed: ReadonlySet<Var>;
  /** Those, and the ones that have a value whenever the block is searched. */
  readonly known: ReadonlySet<Var>;
  /** The time that the margin is a signal of. */
  readonly time?: Var;
}

/** The search for the solutions of one block. */
export interface Search {
  readonly machine: Machine;
  readonly bound: ReadonlySet<Var>;
  readonly times: readonly Var[];
  /** The margin of the solution at hand is the first number, and the ceiling of a moving deadline the second. */
  readonly result: Float64Array;
  readonly isMoving: boolean;
  /** Goes through the solutions whose open time lies within the bounds. */
  run(low: number, high: number): void;
}

/** Nothing if the margin would be a function of two times at once, or if the goals cannot be solved by themselves. */
export function searchOf(block: Block, around: Surroundings, visitor: (search: Search) => Step): Search | undefined {
  for (const arranged of arrangementsOf(block, (each) => !around.fixed.has(each))) {
    const search = compileBlock(arranged, around, visitor);
    if (search) return search;
  }
  const since = around.time && withSince(block, around.time);
  return since && compileBlock(since, around, visitor);
}

function compileBlock(block: Block, around: Surroundings, visitor: (search: Search) => Step): Search | undefined {
  const { outer, known, time } = around;
  const { gap, isSum } = block;
  const wanted = [...new Set([...(time ? [time] : []), ...gradedVariables(block)])].filter((each) => !known.has(each));
  const query = Query.ofAll(
    outer.environment,
    and(...block.goals),
    wanted,
    new Map([...known].map((each) => [each, 0])),
  );
  if (query instanceof Stuck) return undefined;
  const { bound } = query.plan;
  const times = timesOf(query.plan, wanted);
  const machine = new Machine(outer.environment, times, outer);
  const reading =
    gap && (gap.isTime ? readDeadline(block, { known, time, bound }, machine) : readValues(gap, bound, machine));
  const parts = block.parts.flatMap((part) => partIn(part, around, machine, bound) ?? []);
  if ((gap && !reading) || parts.length < block.parts.length) return undefined;
  // A moving deadline is read at a bound of the zone, which has to be final, and the same for every outer time.
  const moving = parts.filter(({ isMoving }) => isMoving);
  if (moving.length > (time || gap ? 0 : 1)) return undefined;

  const [values, result] = [new Float64Array(parts.length), new Float64Array(2)];
  const dimension = time && machine.dimensionOf(time);
  const search: Search = {
    ...{ machine, bound, times, result, isMoving: !!reading?.ceiling },
    run(low, high) {
      machine.zone.restore(machine.everywhere);
      if (!dimension || machine.zone.confine(dimension, low, high)) first();
    },
  };
  const visit = visitor(search);
  const last: Step = () => {
    let margin = isSum ? 0 : reading ? reading.value() : Infinity;
    for (let i = 0; i < values.length; i++) margin = isSum ? margin + values[i] : Math.min(margin, values[i]);
    result[0] = margin;
    if (reading?.ceiling) result[1] = reading.ceiling();
    return margin > -Infinity && visit();
  };
  const inOrder = [...parts.filter((each) => !moving.includes(each)), ...moving];
  const steps = inOrder.reduceRight((next, part, i) => compilePart(part, machine, values, i, next), last);
  const first = compilePlan(query.plan, machine, steps);
  return search;
}

/** The greatest margin of some blocks, as a signal. Without a time it is one step. */
export class Margins {
  isMoving = false;
  private searches: Search[] = [];
  private readonly envelope = new Envelope();
  /** The greatest margin so far where there is no time, and the highest ceiling. */
  private readonly most = new Float64Array(2);

  private constructor(private readonly time: Var | undefined) {}

  static of(blocks: readonly Block[], around: Surroundings): Margins | undefined {
    const margins = new Margins(around.time);
    margins.searches = blocks.flatMap((block) => searchOf(block, around, (search) => margins.visitor(search)) ?? []);
    margins.isMoving = margins.searches.some(({ isMoving }) => isMoving);
    return margins.searches.length < blocks.length || (margins.isMoving && blocks.length > 1) ? undefined : margins;
  }

  /** It is right between the bounds, and no further. */
  within(low: number, high: number, signal: Signal = new Signal()): Signal {
    const { most, searches } = this;
    most[0] = most[1] = -Infinity;
    for (let i = 0; i < searches.length && most[0] < Infinity; i++) searches[i].run(low, high);
    this.envelope.drainInto(signal);
    if (!this.time) signal.values[0] = most[0];
    signal.ceiling = most[1];
    return signal;
  }

  private visitor({ machine, result }: Search): Step {
    const { most, envelope, time } = this;
    if (!time) return () => (most[0] = Math.max(most[0], result[0])) === Infinity;
    const [{ zone }, dimension] = [machine, machine.dimensionOf(time)];
    return () => {
      envelope.add(zone.low(dimension), zone.high(dimension), result[0]);
      if (result[1] > most[1]) most[1] = result[1];
      return false;
    };
  }
}

/** A part, ready to be read in each solution of its block. */
interface ReadyPart {
  readonly sign: number;
  readonly isMoving: boolean;
  readonly time?: Var;
  /** It is right between the bounds, and perhaps no further. */
  signalWithin(low: number, high: number): Signal;
}

type Source = Pick<Margins, 'isMoving' | 'within'>;

function partIn(part: Part, around: Surroundings, outer: Machine, bound: ReadonlySet<Var>): ReadyPart | undefined {
  const free = freeInPart(part).filter((each) => !around.fixed.has(each));
  const times = free.filter((each) => each.isTime && !around.known.has(each));
  const open = times.filter((each) => !bound.has(each));
  if (open.length > 1) return undefined;
  // Even where an event pins the time, one signal is cheaper than a search of the rest of the trace from each event.
  for (const time of open.length > 0 ? open : [...(looksAround(part) ? times.slice(-1) : []), undefined]) {
    const keys = free.filter((each) => each !== time);
    const inner = { ...around, outer, known: new Set([...bound].filter((each) => each !== time)), time };
    if (part.since && (!time || keys.some(isRead))) return undefined;
    const source = part.since ? marginsSince(part.since, inner) : Margins.of(part.blocks, inner);
    if (source)
      return { sign: part.sign, isMoving: source.isMoving, time, signalWithin: remembering(source, part, keys, inner) };
  }
  return undefined;
}

/** Keeps the signal of the whole trace for each binding of the keys, where that is cheaper than searching again. */
function remembering(
  source: Source,
  part: Part,
  keys: readonly Var[],
  { outer, time }: Surroundings,
): ReadyPart['signalWithin'] {
  const scratch = new Signal();
  const whole = (): Signal => source.within(-Infinity, Infinity);
  const isOfOneTime = time && !looksAround(part);
  if (isOfOneTime || (!time && keys.some(isRead))) return (low, high) => source.within(low, high, scratch);

  if (!time || part.since || keys.every(({ domain }) => domain && isFiniteDomain(domain))) {
    const cache = new BindingCache<Signal>(outer.slots, keys);
    const keep = (signal: Signal): Signal => cache.set(signal, signal.length + 8);
    return () => cache.get() ?? keep(whole());
  }

  // A key from the trace, such as the number of a request, may never come again.
  const timelines = new TimelineCache(and(...goalsOfPart(part)), keys, outer, whole);
  return (low, high) => {
    const kept = timelines.whole();
    if (kept) return kept;
    const before = outer.meter.work;
    source.within(low, high, scratch);
    timelines.spend(outer.meter.work - before);
    return scratch;
  };
}

function goalsOfPart({ blocks }: Part): Goal[] {
  return blocks.flatMap(({ goals, parts }) => [...goals, ...parts.flatMap(goalsOfPart)]);
}

function marginsSince(since: Since, around: Surroundings): Source | undefined {
  const [opening, breach] = [since.opening, since.breach].map(({ time, blocks }) =>
    Margins.of(blocks, { ...around, time }),
  );
  if (!opening || !breach || opening.isMoving || breach.isMoving) return undefined;
  const whole = (margins: Margins): Signal => margins.within(-Infinity, Infinity);
  return {
    isMoving: false,
    within: (_, __, signal = new Signal()) => sweepSince(since, whole(opening), whole(breach), signal),
  };
}

/** Whether a variable may take another value in every row of the trace. */
function isRead({ isTime, grid, domain }: Var): boolean {
  return isTime || !!grid || !domain || domain.kind === 'real' || domain.kind === 'integer';
}

/** Goes on with each step of the part's signal that the zone overlaps, with its margin in `values[place]`. */
function compilePart(part: ReadyPart, machine: Machine, values: Float64Array, place: number, next: Step): Step {
  const { sign, isMoving, time, signalWithin } = part;
  const { zone, slots } = machine;
  const saved = zone.copy();
  if (!time) return () => (values[place] = sign * signalWithin(0, 0).values[0]) > -Infinity && next();
  const dimension = machine.dimensionOf(time);
  return () => {
    const high = zone.high(dimension);
    // The part may pin the time for itself.
    const instant = slots[time.id];
    const signal = signalWithin(zone.low(dimension), high);
    slots[time.id] = instant;
    zone.save(saved);
    for (let i = signal.stepAt(zone.low(dimension)); i < signal.length && signal.starts[i] <= high; i++) {
      let margin = signal.values[i];
      if (sign * margin === -Infinity) continue;
      if (zone.confine(dimension, signal.starts[i], signal.endOf(i))) {
        if (isMoving) {
          const best = sign > 0 ? Math.ceil(zone.high(dimension)) : Math.floor(zone.low(dimension));
          margin = Math.min(margin + best, signal.ceiling);
        }
        values[place] = sign * margin;
        if (next()) return true;
      }
      zone.restore(saved);
    }
    return false;
  };
}
