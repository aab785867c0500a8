import { fail } from '../../core/diagnostic.js';
import type { Time } from '../../core/time.js';
import type { Property } from '../../model/property.js';
import type { Trace } from '../../trace/trace.js';
import { worldOf } from '../compiled.js';
import type { Context, ContextOptions } from '../lower/context.js';
import { newContext } from '../lower/formulas.js';
import { NOTHING_FIXED, type Fixed } from '../verdict/query.js';
import { freeInPart, type Block } from './block.js';
import { grade } from './margin.js';
import { Envelope, Signal } from './signal.js';
import { Solver, surroundings } from './solve.js';
import { searchOf } from './sweep.js';

/** An instant, such as that of an event, has `from` equal to `to`. */
export interface MarginStep {
  readonly from: Time;
  readonly to: Time;
  readonly margin: number;
}

/**
 * The margin at each value of a property's outermost time, wherever it is finite. That of `always p` is the least of
 * these, and that of `eventually p` the greatest.
 */
export function marginOverTime(property: Property, trace: Trace, options: ContextOptions): MarginStep[] {
  const context = newContext(worldOf(trace), property.dialect === 'classic', options);
  const { blocks, sign } = grade(property.formula, property.span, context, false);
  const steps = blocks && stepsOf(blocks, sign, NOTHING_FIXED, context);
  if (steps) return steps;
  const reason = blocks
    ? 'it is not about one time after another'
    : 'it compares no values, other than inside a count, a measure or a scope';
  return fail('no-margin', `${property.name} has no margin over time: ${reason}.`, {
    span: property.span,
    suggestion: 'A property such as "always level < 5" has one. For the margin as one number, use check --margins.',
  });
}

function stepsOf(blocks: readonly Block[], sign: number, fixed: Fixed, context: Context): MarginStep[] | undefined {
  const timeOf = ({ variables, parts }: Block): Block['variables'][number] | undefined =>
    variables.find((each) => each.isTime && parts.some((part) => freeInPart(part).includes(each)));
  if (!blocks.some(timeOf)) {
    // As in `exists A: always p(A)`, where the agent who decides the margin is the one to follow.
    const solver = new Solver(context, false);
    const best = solver.best(blocks, fixed);
    const inner = best?.block && solver.leastPart(best.block, best.fixed);
    return inner && stepsOf(inner.part.blocks, sign * inner.part.sign, best.fixed, context);
  }
  const envelope = new Envelope();
  for (const block of blocks) {
    const time = timeOf(block);
    if (!time) continue;
    const rest = { ...block, variables: block.variables.filter((each) => each !== time) };
    const search = searchOf(rest, { ...surroundings(fixed, context), time }, ({ machine, result }) => () => {
      const dimension = machine.dimensionOf(time);
      envelope.add(machine.zone.low(dimension), machine.zone.high(dimension), result[0]);
      return false;
    });
    if (!search) return undefined;
    search.run(-Infinity, Infinity);
  }
  const signal = envelope.drainInto(new Signal());
  const { resolution } = context.world;
  return [...signal.values.subarray(0, signal.length)].flatMap((value, i) => {
    const [from, to] = [Math.floor(signal.starts[i]), Math.ceil(signal.endOf(i))].map((at) => resolution.fromTicks(at));
    return Number.isFinite(value) ? [{ from, to, margin: sign * value + 0 }] : [];
  });
}
