import { earliestInstance, instantWithin } from '../evidence/instants.js';
import type { Var } from '../logic/value.js';
import type { Environment } from '../run/machine.js';
import { machineWith, Query, type Fixed } from '../verdict/query.js';
import type { Occasion } from '../verdict/survey.js';
import { bisect, reaches } from './bisect.js';
import { gradedVariables, type Block, type Gap } from './block.js';
import { searchOf, type Search, type Surroundings } from './sweep.js';

/** The greatest margin of some blocks, with the block and the bindings that have it. */
export interface Best {
  readonly margin: number;
  readonly block?: Block;
  readonly fixed: Fixed;
  /** All of the time that the first of its times stands for. */
  readonly stretch?: Occasion['stretch'];
}

/** The comparison that decides a margin, and the bindings under which it does. */
export interface Decider {
  readonly gap: Gap;
  readonly fixed: Fixed;
  readonly stretches: readonly NonNullable<Occasion['stretch']>[];
}

export function surroundings(fixed: Fixed, environment: Environment): Surroundings {
  const known = new Set(fixed.keys());
  return { outer: machineWith(fixed, environment), fixed: known, known };
}

/** Finds margins: in one sweep through the trace where it can, and otherwise by bisection. */
export class Solver {
  /** How many margins took bisection. */
  bisections = 0;

  constructor(
    private readonly environment: Environment,
    private readonly isTime: boolean,
  ) {}

  best(blocks: readonly Block[], fixed: Fixed): Best | undefined {
    let best: Best = { margin: -Infinity, fixed };
    for (const block of blocks) {
      const found = this.swept(block, fixed) ?? this.bisected(block, fixed);
      if (!found || found.margin === Infinity) return found;
      if (found.margin > best.margin) best = found;
    }
    return best;
  }

  /** Follows a finite margin inwards, through the part that has it. */
  decider({ block, fixed, stretch }: Best): Decider | undefined {
    if (!block) return undefined;
    const isComplete = gradedVariables(block).every((each) => fixed.has(each));
    const again = isComplete ? undefined : this.best([block], fixed);
    const next = isComplete ? this.leastPart(block, fixed) : again && again.fixed.size > fixed.size ? again : undefined;
    const inner = isComplete && block.gap ? { gap: block.gap, fixed, stretches: [] } : next && this.decider(next);
    return inner && { ...inner, stretches: [...(stretch ? [stretch] : []), ...inner.stretches] };
  }

  leastPart({ parts }: Block, fixed: Fixed): (Best & { part: Block['parts'][number] }) | undefined {
    const found = parts.flatMap((part) => {
      const best = this.best(part.blocks, fixed);
      return best ? [{ ...best, part }] : [];
    });
    const signed = found.map(({ part, margin }) => part.sign * margin);
    return found.length < parts.length ? undefined : found[signed.indexOf(Math.min(...signed))];
  }

  private swept(block: Block, fixed: Fixed): Best | undefined {
    const around = surroundings(fixed, this.environment);
    const bindings = around.outer.slots.slice();
    let cells = new Float64Array(0);
    // The margin, and when it is: of equal ones, the earliest is the one to show.
    const best = Float64Array.of(-Infinity, Infinity);
    const search = searchOf(block, around, ({ machine: { zone, slots }, result }) => {
      cells = new Float64Array(zone.cells.length);
      return () => {
        const when = zone.size > 1 ? zone.low(1) : 0;
        if (result[0] < best[0] || (result[0] === best[0] && when >= best[1])) return false;
        best[0] = result[0];
        best[1] = when;
        for (const { id } of block.variables) bindings[id] = slots[id];
        zone.save(cells);
        return result[0] === Infinity;
      };
    });
    if (!search) return undefined;
    search.run(-Infinity, Infinity);
    const [margin] = best;
    if (!Number.isFinite(margin)) return { margin, fixed };
    const bound = block.variables.filter((each) => search.bound.has(each) && !fixed.has(each));
    const found = new Map([...fixed, ...bound.map((each) => [each, bindings[each.id]] as const)]);
    search.machine.zone.restore(cells);
    return { margin, block, fixed: found, stretch: pinTimes(block, search, found) };
  }

  private bisected(block: Block, fixed: Fixed): Best | undefined {
    const { environment } = this;
    this.bisections++;
    const margin = bisect([block], fixed, environment, this.isTime);
    if (margin === undefined || !Number.isFinite(margin)) return margin ? { margin, fixed } : undefined;
    const variables = block.variables.filter((each) => gradedVariables(block).includes(each));
    const instance = earliestInstance(
      Query.of(environment, reaches(block, margin, '>=', environment), variables, fixed),
    );
    return instance ? { margin, block, ...instance } : { margin, fixed };
  }
}

/** Takes an instant from the zone for each open time, and gives the stretch of the first. */
function pinTimes(block: Block, { machine, times }: Search, found: Map<Var, number>): Occasion['stretch'] {
  const { zone, resolution } = machine;
  let first: Occasion['stretch'];
  for (const time of block.variables.filter((each) => times.includes(each) && !found.has(each))) {
    const dimension = machine.dimensionOf(time);
    const [low, high] = [zone.low(dimension), zone.high(dimension)];
    const ticks = instantWithin(low, high, resolution.ticksPerUnit);
    first ??= { time, low, high };
    found.set(time, resolution.fromTicks(ticks ?? Math.floor(low)));
    if (ticks !== undefined) zone.confine(dimension, ticks, ticks);
  }
  return first;
}
