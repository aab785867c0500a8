import { raiseLimit } from '../../core/limits.js';
import { FIRST_SYMBOL } from '../../core/term-table.js';
import { argsOf, compareTerms, makeAtom, nameOf, type Atom, type Term } from '../../core/term.js';
import type { Expr } from '../../model/formula.js';
import type { Fact } from '../../model/model.js';
import { descendants } from '../../model/walk.js';
import { putInOrder } from '../store/order.js';
import { compileComputation, compileQuery, widthOf } from '../query/compile.js';
import { Draft, Lowering } from '../query/lower.js';
import type { Support } from '../query/support.js';
import type { Runtime } from '../runtime.js';
import { Cells } from '../store/cells.js';
import { effectHeader } from '../store/effects.js';
import { Consequence, originOf } from './consequence.js';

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
  const plain = truth && !runtime.state(nameOf(atom), args.length).persistent;
  for (const { state, clears } of runtime.targets(nameOf(atom), args.length, truth, plain || runtime.isClosed(atom))) {
    write(runtime.agenda.at(start).starts, effectHeader(state, clears));
    if (to < runtime.end) write(runtime.agenda.at(to).ends, effectHeader(state, clears));
  }
}

/** Prepares a model's facts. The result puts them on the agenda, and is called at the first instant. */
export function prepareFacts(support: Support): (() => void)[] {
  const { runtime } = support;
  const { facts, rules } = runtime.model;
  const ground: { fact: Fact; atom: Atom; truth: boolean; from: number; to: number }[] = [];
  const general: (() => void)[] = [];
  for (const fact of facts) {
    const literals = runtime.options.onFiring ? undefined : groundLiterals(fact);
    const [from, to] = [fact.from, fact.to].map(constantOf);
    if (literals && typeof from === 'number' && typeof to === 'number') {
      for (const { atom, truth } of literals) ground.push({ fact, atom, truth, from, to });
    } else {
      general.push(prepareFact(support, fact));
    }
  }
  // Aggregates want their bindings in the order of terms, and joins deliver rows in the order they came.
  const aggregates = rules.some((rule) => [...descendants(rule.antecedent)].some(({ kind }) => kind === 'aggregate'));
  if (aggregates) ground.sort((a, b) => compareTerms(a.atom, b.atom));
  const { resolution } = runtime;
  for (const { fact, atom, truth, from, to } of ground) {
    giveAtom(runtime, atom, truth, resolution.toTicks(from), resolution.toTicks(to), runtime.addOrigin(originOf(fact)));
  }
  return general;
}

function constantOf(expr: Expr): Term | undefined {
  return expr.kind === 'constant' ? expr.value : undefined;
}

/** The literals of a fact that needs no computing. Large models consist mostly of these. */
function groundLiterals({ variables, guard, period, consequent }: Fact): { atom: Atom; truth: boolean }[] | undefined {
  if (variables.length > 0 || period || guard.kind !== 'truth' || !guard.value) return undefined;
  const literals = [];
  for (const part of consequent.kind === 'all' ? consequent.parts : [consequent]) {
    if (part.kind !== 'literal') return undefined;
    const args = part.atom.args.map(constantOf);
    if (args.includes(undefined)) return undefined;
    literals.push({ atom: makeAtom(part.atom.name, args as Term[]), truth: part.truth });
  }
  return literals;
}

function prepareFact(support: Support, fact: Fact): () => void {
  const { runtime } = support;
  const lowering = new Lowering(runtime, fact.span);
  const draft = new Draft();
  const { scope, slots } = lowering.declare(fact.variables, new Map(), draft);
  lowering.require(fact.guard, true, scope, draft);
  const consequence = new Consequence(support, fact, slots, lowering, scope);
  const times = [fact.from, fact.to, ...(fact.period ? [fact.period] : [])].map((expr) => lowering.lazy(expr, scope));
  const steady = !lowering.usesMoment && consequence.states.every((state) => !state.persistent);
  const query = compileQuery(consequence.context, [], draft.goals, slots);
  const compute = compileComputation(consequence.context, slots, times);
  return () => {
    const found = new Cells();
    const results = new Float64Array(times.length);
    query(found.data, 0, found);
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
      } else repeat(consequence, found.data, offset, from, to, period);
    }
  };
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
): void {
  const { runtime } = consequence.context.support;
  let shift = Math.max(0, Math.floor((runtime.now - to) / period)) * period;
  const giveDue = (): void => {
    for (; from + shift <= runtime.now; shift += period) give(consequence, cells, offset, from + shift, to + shift);
    runtime.schedule(from + shift, giveDue);
  };
  giveDue();
}
