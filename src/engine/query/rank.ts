import { Candidates } from '../store/candidates.js';
import type { Coder } from './coder.js';
import { contains, freeSlots, isPattern, type Lookup, type Part, type Value } from './goal.js';

type Aggregate = Value & { kind: 'aggregate' };

/**
 * `count(Y where level(Y) > level(X)) >= 7` asks, for each X, whether it is among the first seven. The count may stop
 * at eight, which for most X comes soon. Gives a name for the count so far, or nothing for any other comparison.
 */
export function writeRank(coder: Coder, aggregate: Value, bound: Value): string | undefined {
  if (aggregate.kind !== 'aggregate' || !isPattern(bound) || bound.kind === 'compound' || coder.onDemand) return;
  const source = sourceOf(aggregate);
  const { out, values } = coder;
  if (!source || out.observed(({ support }) => support.runtime.states[source.state.id].recursive)) return;
  const { over, goal, operator, value } = aggregate;
  const key = freeSlots(source).filter((slot) => !goal.locals.includes(slot));
  const candidates = out.linked(
    ({ support: { runtime } }) =>
      new Candidates(runtime.terms, runtime.states[source.state.id], key.length, over.length),
  );
  const enough = values.checked(bound);
  const total = out.variable('0');
  out.block(() => {
    key.forEach((slot, i) => out.line(`${candidates}.key[${i}] = ${out.names.get(slot)};`));
    out.line(`if (!${candidates}.open()) {`);
    out.block(() => {
      coder.solve([source], goal.locals, over);
      coder.gather(`${candidates}.records`, over.map((slot) => out.names.get(slot)!)); // prettier-ignore
    });
    out.line(`${candidates}.close(); }`);
    const [data, end] = ['data', 'length'].map((field) => out.constant(`${candidates}.records.${field}`));
    const at = out.fresh('i');
    out.loop(`let ${at} = 0; ${at} < ${end} && ${total} <= ${enough}; ${at} += ${over.length}`);
    out.block((leave) => {
      over.forEach((slot, i) => out.names.set(slot, out.constant(`${data}[${at} + ${i}]`)));
      coder.solve(goal.goals, goal.locals.filter((slot) => !over.includes(slot))); // prettier-ignore
      out.line(`${total} += ${operator === 'count' ? 1 : values.checked(value)}; ${leave}`);
    });
  });
  return total;
}

/** The atom that lists the members, where they are tested against a further outer variable and nothing can go wrong. */
function sourceOf(aggregate: Aggregate): Lookup | undefined {
  const { operator, over, goal, value } = aggregate;
  const counts = operator === 'count' || (operator === 'sum' && isSmallCount(value));
  if (!counts || over.length === 0 || [goal, value].some((part) => contains(part, mayFail))) return undefined;
  const listings = goal.goals.filter(
    (each): each is Lookup => each.kind === 'lookup' && over.every((slot) => freeSlots(each).includes(slot)),
  );
  const lacks = (lookup: Lookup): boolean => freeSlots(aggregate).some((slot) => !freeSlots(lookup).includes(slot));
  const outerOf = (lookup: Lookup): number => freeSlots(lookup).filter((slot) => !goal.locals.includes(slot)).length;
  // Another atom may narrow the members down far more, as `knows(X, Y)` does, and then a plain count is quicker.
  const [source] = listings.toSorted((a, b) => outerOf(b) - outerOf(a));
  const isJoined = (other: Part): boolean =>
    (other.kind === 'lookup' || (other.kind === 'compare' && other.operator === '=')) &&
    freeSlots(other).some((slot) => freeSlots(source).includes(slot) && goal.locals.includes(slot)) &&
    freeSlots(other).some((slot) => !freeSlots(source).includes(slot) && !goal.locals.includes(slot));
  return source && lacks(source) && !goal.goals.some(isJoined) ? source : undefined;
}

function isSmallCount(value: Value): boolean {
  if (value.kind === 'if') return isSmallCount(value.then) && isSmallCount(value.otherwise);
  if (value.kind === 'under') return isSmallCount(value.value) && (!value.otherwise || isSmallCount(value.otherwise));
  return value.kind === 'code' && Number.isInteger(value.code) && value.code >= 0 && value.code < 1e6;
}

function mayFail(part: Part): boolean {
  if (part.kind === 'aggregate') return !isSmallCount(part.value);
  return part.kind === 'builtin' || part.kind === 'rows' || part.kind === 'element';
}
