import { raiseLimit } from '../../core/limits.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import { argsOf, compareTerms, makeAtom, type Atom, type Term } from '../../core/term.js';
import { fixedValue } from '../../model/evaluate.js';
import type { Expr } from '../../model/formula.js';
import type { Fact, FactRows } from '../../model/model.js';
import { literalsOf } from '../../model/walk.js';
import { originOf } from '../layout.js';
import type { Program } from '../program.js';
import type { CompiledFact } from '../query/compile-rule.js';
import { widthOf, type Query } from '../query/compile.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import { Cells } from '../store/cells.js';
import { effectHeader } from '../store/effects.js';
import { putInOrder } from '../store/order.js';
import { Consequence } from './consequence.js';
import { Timetable } from './timetable.js';

const REPEATS_PER_BINDING = 10;

/** Puts a ground literal on the agenda for [from, to), in ticks. */
export function giveAtom(runtime: Runtime, atom: Atom, truth: boolean, from: number, to: number, source: number): void {
  const start = Math.max(from, runtime.now);
  if (start >= Math.min(to, runtime.end)) return;
  const args = argsOf(atom);
  const write = (cells: Cells, header: number): void => {
    cells.push(header);
    cells.push(source);
    for (const arg of args) cells.push(runtime.terms.encode(arg));
  };
  for (const target of runtime.targetsOf(atom, truth)) {
    write(runtime.agenda.at(start).starts, effectHeader(target));
    if (to < runtime.end) write(runtime.agenda.at(to).ends, effectHeader(target));
  }
}

/** Puts the facts that need no computing on the agenda. */
export function giveGroundFacts(runtime: Runtime, { groundFacts, hasAggregates }: Program): void {
  const { resolution, model } = runtime;
  const valueOf = (expr: Expr): Term => fixedValue(expr, model.parameters)!;
  const ground: { fact: Fact; atom: Atom; truth: boolean }[] = [];
  for (const fact of groundFacts) {
    for (const { atom, truth } of literalsOf(fact.consequent))
      ground.push({ fact, atom: makeAtom(atom.name, atom.args.map(valueOf)), truth });
  }
  // Aggregates want their bindings in the order of terms, and joins deliver rows in the order they came.
  if (hasAggregates) ground.sort((a, b) => compareTerms(a.atom, b.atom));
  const ticksOf = (time: Expr): number => resolution.toTicks(valueOf(time) as number);
  for (const { fact, atom, truth } of ground)
    giveAtom(runtime, atom, truth, ticksOf(fact.from), ticksOf(fact.to), runtime.addOrigin(originOf(fact)));
}

/** The result puts any other fact on the agenda, and is called at the first instant. */
export function prepareFact(support: Support, fact: CompiledFact): () => void {
  const { runtime } = support;
  const consequence = new Consequence(support, fact.consequent);
  const { slots, context } = consequence;
  const steady = !fact.usesMoment && consequence.states.every((state) => !state.persistent);
  const [query, compute] = [fact.guard(context), fact.times(context)];
  return () => {
    const found = new Cells();
    const results = new Float64Array(fact.repeats ? 3 : 2);
    const timetable = fact.usesMoment || runtime.options.onFiring ? undefined : new Timetable(consequence);
    const { rows } = fact.consequent.origin as Fact;
    if (rows) solveRows(runtime, rows, query, found);
    else query(found.data, 0, found);
    putInOrder(runtime.terms, found, 0, widthOf(slots), 0);
    for (let offset = 0; offset < found.length; offset += widthOf(slots)) {
      compute(found.data, offset, runtime.time, 0, results);
      if (results.some((time) => time >= FIRST_SYMBOL && time < Infinity)) {
        consequence.refuse(found.data, offset, 'bad-timing', 'a time is not a number', 'Give it a number.');
      }
      const [from, to, period] = Array.from(results, (time) => runtime.resolution.toTicks(time));
      if (period <= 0) {
        consequence.refuse(
          found.data,
          offset,
          'bad-timing',
          `the period is ${results[2]}`,
          'A period must be above 0.',
        );
      }
      if (from >= to) continue;
      // Repeats that touch are one interval, however many there would be.
      if (period === undefined || !Number.isFinite(period + to - from)) give(consequence, found.data, offset, from, to);
      else if (steady && to - from >= period) give(consequence, found.data, offset, from, Infinity);
      else if ((runtime.end - Math.max(from, runtime.now)) / period > runtime.limits.expansion * REPEATS_PER_BINDING) {
        const cause = `a period of ${results[2]} makes too many repeats`;
        consequence.refuse(found.data, offset, 'limit-expansion', cause, raiseLimit('expansion'));
      } else repeat(consequence, found.data, offset, from, to, period, to - from < period ? timetable : undefined);
    }
  };
}

function solveRows({ terms }: Runtime, { columns, lines }: FactRows, query: Query, found: Cells): void {
  const cells = new Float64Array(columns.length);
  for (let row = 0; row < lines.length; row++) {
    for (let i = 0; i < columns.length; i++) cells[i] = terms.encode(columns[i][row]);
    query(cells, 0, found);
  }
}

function give(consequence: Consequence, cells: Float64Array, offset: number, from: number, to: number): void {
  const { runtime } = consequence.context.support;
  const start = Math.max(from, runtime.now);
  if (start >= Math.min(to, runtime.end)) return;
  consequence.emit(cells, offset, start, start, true);
  consequence.emit(cells, offset, start, to, false);
  if (!runtime.options.onFiring) return;
  const end = Math.min(to, runtime.end);
  consequence.report(cells, offset, { since: start, until: end, effect: { delay: 0, start, end } });
}

function repeat(
  consequence: Consequence,
  cells: Float64Array,
  offset: number,
  from: number,
  to: number,
  period: number,
  timetable: Timetable | undefined,
): void {
  const { runtime } = consequence.context.support;
  let shift = Math.max(0, Math.floor((runtime.now - to) / period)) * period;
  const giveDue = (): void => {
    for (; from + shift <= runtime.now; shift += period) give(consequence, cells, offset, from + shift, to + shift);
    if (!timetable?.add(cells, offset, from + shift, to - from, period)) runtime.schedule(from + shift, giveDue);
  };
  giveDue();
}
