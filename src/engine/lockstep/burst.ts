import { routine, type Routine } from '../query/compile.js';
import type { RunContext } from '../query/context.js';
import type { GoalCoder } from '../query/goal-coder.js';
import type { Support } from '../query/support.js';
import type { Writer } from '../query/writer.js';
import { EMPTY_CELL } from '../store/column.js';
import { VALUES, type Field } from './field.js';
import { CLEARED, contextOf, isIdle, type Kernel } from './kernel.js';
import type { Probe } from './probe.js';

/** A burst is at most this many steps. */
export const BURST_STEPS = 1024;
/** In a larger model the calls between the loops cost little, and one long function is slow to compile. */
const [MOST_CELLS, MOST_KERNELS] = [64, 24];
/** Writing the code takes as long as this many steps without it, and setting it up for a run as long as a few. */
const [WORTHWHILE_STEPS, FEWEST_STEPS] = [50_000, 32];

/** The cells after each step of the last burst. Only those that are recorded are filled in. */
export const SNAPSHOTS = new Float64Array(BURST_STEPS * MOST_CELLS);

/**
 * Takes some steps from a tick on, and gives their number. It stops after a step in which one of the probes sees a
 * change, and then gives that number negated.
 */
export type Burst = (tick: number, step: number, steps: number, turn: number, probes: readonly Probe[]) => number;

/** What a plan does in a step. */
export interface Loops {
  /** The fields that have cells, in the order of their addresses. */
  readonly regions: Readonly<Record<'ordinary' | 'persistent' | 'defined' | 'imported', readonly Field[]>>;
  readonly steppers: readonly { readonly kernel: Kernel; readonly shift: number }[];
  /** In order of dependence. A recursion has the fields that it goes through. */
  readonly definers: readonly { readonly kernels: readonly Kernel[]; readonly through?: readonly Field[] }[];
}

interface BurstParts {
  readonly steppers: readonly Kernel[];
  readonly definers: readonly Kernel[];
  readonly stepped: readonly Field[];
  readonly defined: readonly Field[];
  readonly hasProbes: boolean;
}

/** Gives the runs of a small model their bursts. */
export class Bursts {
  /** In all runs so far. */
  private steps = 0;

  private constructor(private readonly routine: Routine<Burst>) {}

  static for({ regions, steppers, definers }: Loops, hasProbes: boolean): Bursts | undefined {
    const parts: BurstParts = {
      steppers: steppers.map(({ kernel }) => kernel),
      definers: definers.flatMap(({ kernels }) => kernels),
      stepped: [...regions.ordinary, ...regions.persistent],
      defined: regions.defined,
      hasProbes,
    };
    const isPlain = steppers.every(({ shift }) => shift === 1) && !definers.some(({ through }) => through);
    return isPlain && steppers.length + parts.definers.length <= MOST_KERNELS ? new Bursts(burstOf(parts)) : undefined;
  }

  /** Whether the code pays for its writing, now that some more steps are to be taken. */
  isWorthwhile(steps: number): boolean {
    return (this.steps += steps) > WORTHWHILE_STEPS && steps > FEWEST_STEPS;
  }

  forRun(support: Support, cells: number): Burst | undefined {
    return cells <= MOST_CELLS ? this.routine({ support, origin: support.runtime.origins[0] }) : undefined;
  }
}

/** A field's cells, and their names as variables if there is just one. */
interface Placed {
  readonly field: Field;
  readonly first: number;
  readonly count: number;
  readonly read?: string;
  readonly write?: string;
}

/**
 * The whole step of a small model as one loop, in which a state with one cell is a variable. The effects must all be
 * for the next step, and nothing else may give these cells a value meanwhile.
 */
function burstOf({ steppers, definers, stepped, defined, hasProbes }: BurstParts): Routine<Burst> {
  const write = (coder: GoalCoder): void => {
    const { out } = coder;
    const values = out.field(out.linked(({ support }) => support.runtime.columns[VALUES].data));
    const snapshots = out.field(out.object(SNAPSHOTS));
    const perUnit = out.field(`${out.linked(({ support }) => support.runtime.resolution)}.ticksPerUnit`);
    const [moving, derived] = [stepped, defined].map((fields) =>
      fields.map((field) => place(out, field, values, fields === stepped)),
    );
    const width = endOf([...moving, ...derived]);
    const plane = out.observed(({ support }) => support.runtime.columns[VALUES].data.length) - endOf(moving);
    const forCells = ({ first, count }: Placed, statement: string): void =>
      out.line(`for (let at = ${first}; at < ${first + count}; at++) { ${statement} }`);

    out.line(`const period = step / ${perUnit}, from = 0, to = 0;`);
    // A tick that went up with each step would be boxed each time, since it comes in as an argument.
    out.line('for (let taken = 0; taken < steps; taken++) {');
    out.line(`const time = (tick + taken * step) / ${perUnit}, turn = lastTurn + taken + 1;`);
    for (const { write } of moving) if (write) out.line(`let ${write} = NaN;`);
    for (const kernel of steppers) inline(coder, kernel, plane);
    for (const each of moving) {
      const [present, next] = [each.read ?? `${values}[at]`, each.write ?? `${values}[${plane} + at]`];
      const take = each.field.state.persistent
        ? `if (${next} === ${next}) ${present} = ${next} === ${CLEARED} ? NaN : ${next};`
        : `${present} = ${next};`;
      if (each.read) out.line(`${take} ${values}[${each.first}] = ${present};`);
      else forCells(each, `${take} ${next} = NaN;`);
    }
    for (const each of derived) {
      if (each.read) out.line(`${each.read} = NaN;`);
      else forCells(each, `${values}[at] = NaN;`);
    }
    for (const kernel of definers) inline(coder, kernel, 0);
    for (const { read, first } of derived) if (read) out.line(`${values}[${first}] = ${read};`);
    if (hasProbes) {
      out.line('let differs = false;');
      out.line('for (let i = 0; i < probes.length; i++) if (probes[i].look()) differs = true;');
      out.line('if (differs) return -taken - 1;');
    }
    for (const each of [...moving, ...derived]) {
      if (!out.observed((run) => isRecorded(run, each.field))) continue;
      if (each.read) out.line(`${snapshots}[taken * ${width} + ${each.first}] = ${each.read};`);
      else forCells(each, `${snapshots}[taken * ${width} + at] = ${values}[at];`);
    }
    out.line('} return steps;');
  };
  return routine('tick, step, steps, lastTurn, probes', write, { isStep: true });
}

function place(out: Writer, field: Field, values: string, isStepped: boolean): Placed {
  const count = out.observed(({ support }) => support.runtime.states[field.keys.id].relation.size);
  const first = out.observed(
    ({ support }) => (count > 0 ? support.runtime.states[field.keys.id].relation.data[field.keys.arity - 1] : 0) | 0,
  );
  if (count !== 1) return { field, first, count };
  const read = out.variable(`${values}[${first}]`);
  const write = isStepped ? out.fresh('v') : read;
  out.variables.set(field.state, { read, write });
  return { field, first, count, read, write };
}

function inline(coder: GoalCoder, kernel: Kernel, base: number): void {
  const { out } = coder;
  if (out.observed(({ support }) => isIdle(kernel, support.runtime))) return;
  out.asCall(
    ({ support }) => contextOf(kernel, support),
    () => {
      out.line(`const base = ${base}; let tries = 0;`);
      kernel.write(coder);
    },
  );
}

function endOf(placed: readonly Placed[]): number {
  return placed.reduce((sum, { count }) => sum + count, EMPTY_CELL + 1);
}

function isRecorded({ support }: RunContext, { state }: Field): boolean {
  return support.runtime.coverageOf(state) !== 'none';
}
