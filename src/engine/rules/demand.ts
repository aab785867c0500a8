import { fail } from '../../core/diagnostic.js';
import { raiseLimit } from '../../core/limits.js';
import { formatPattern, WILDCARD, type Pattern } from '../../core/pattern.js';
import type { StateKey } from '../catalogue.js';
import { widthOf, type Query } from '../query/compile.js';
import type { Demand, Demands } from '../query/context.js';
import type { Lookup } from '../query/goal.js';
import type { Support } from '../query/support.js';
import { Rows } from '../store/cells.js';
import { Relation } from '../store/relation.js';
import type { IntervalRule } from './interval-rule.js';

/** The requests for one state with the same columns given. */
interface Form {
  readonly state: StateKey;
  readonly columns: readonly number[];
  readonly asked: Relation;
  readonly requests: Request[];
  producers?: readonly { readonly rule: IntervalRule; readonly query: Query }[];
}

/** `belief(red, danger, _)`: all atoms of a state with some given arguments. */
interface Request {
  readonly form: Form;
  readonly row: number;
  /** NEW, DONE, or its place among the open requests. */
  place: number;
  /** The earliest open request that it depends on. */
  low: number;
}

const NEW = -1;
const DONE = Infinity;
/** Deeper requests are put off and answered first, so that a long chain cannot overflow the stack. */
const DEEPEST = 300;

class TooDeep {
  constructor(readonly request: Request) {}
}

/**
 * Solves a recursion through negation or aggregates. Before an atom is read, the rules that could make it are run, so
 * each is computed once, after those it depends on. Requests that need each other (found as in Tarjan's algorithm)
 * repeat until nothing is added, unless one needs the other's absence, which is a cycle.
 */
export class DemandSolver implements Demands {
  private readonly forms = new Map<string, Form>();
  private readonly open: Request[] = [];
  private readonly derived = new Rows();
  private current: Request | undefined = undefined;
  private depth = 0;
  private requests = 0;

  constructor(
    private readonly support: Support,
    private readonly rules: readonly IntervalRule[],
    readonly states: ReadonlySet<StateKey>,
    private readonly negative: ReadonlySet<Lookup>,
  ) {
    for (const { watch } of rules) watch.context = { ...watch.context, demands: this };
  }

  demand(lookup: Lookup, columns: readonly number[]): Demand {
    const form = this.formOf(lookup.state, columns);
    const key = new Float64Array(widthOf(columns));
    const negative = this.negative.has(lookup);
    const ask = (): void => {
      const row = form.asked.intern(key, 0);
      const request = (form.requests[row] ??= { form, row, place: NEW, low: DONE });
      if (request.place === NEW) this.answer(request);
      if (request.place === DONE) return;
      const earliest = Math.min(request.place, request.low);
      if (negative) this.refuseCycle(this.open.slice(earliest));
      if (this.current) this.current.low = Math.min(this.current.low, earliest);
    };
    return { key, ask };
  }

  solve(): void {
    for (const form of this.forms.values()) {
      form.asked.clear();
      form.requests.length = 0;
    }
    this.requests = 0;
    const states = this.support.runtime.statesOf([...this.states]);
    for (const state of states) state.fresh = this.derived;
    for (const rule of this.rules) this.completely(() => rule.watch.addAll());
    for (const state of states) state.fresh = undefined;
    this.derived.length = 0;
  }

  private completely(task: () => void): void {
    const putOff: Request[] = [];
    for (;;) {
      try {
        for (; putOff.length > 0; putOff.pop()) if (putOff.at(-1)?.place === NEW) this.answer(putOff.at(-1) as Request);
        return task();
      } catch (signal) {
        if (!(signal instanceof TooDeep)) throw signal;
        if (putOff.includes(signal.request)) this.refuseCycle([...this.open, signal.request]);
        putOff.push(signal.request);
        for (const request of this.open.splice(0)) request.place = NEW;
        for (const rule of this.rules) rule.watch.abandon();
        this.support.scratch.length = this.depth = 0;
        this.current = undefined;
      }
    }
  }

  private answer(request: Request): void {
    if (this.depth === DEEPEST) throw new TooDeep(request);
    const { form, row } = request;
    const { limits } = this.support.runtime;
    if (++this.requests > limits.atoms) this.refuseEndless(form.state, 'atoms');
    const outer = this.current;
    const place = (request.place = this.open.push(request) - 1);
    this.current = request;
    this.depth++;
    for (let round = 1; ; round++) {
      const derived = this.derived.length;
      request.low = DONE;
      for (const { rule, query } of (form.producers ??= this.producersOf(form))) {
        rule.watch.add(query, form.asked.data, row * form.asked.width);
      }
      if (request.low < place) break;
      const settled = request.low === DONE || this.derived.length === derived;
      for (const member of this.open.splice(settled ? place : place + 1)) member.place = settled ? DONE : NEW;
      if (settled) break;
      if (round > limits.rounds) this.refuseEndless(form.state, 'rounds');
    }
    this.depth--;
    this.current = outer;
  }

  private formOf(state: StateKey, columns: readonly number[]): Form {
    const key = `${state.id}:${columns.join()}`;
    if (!this.forms.has(key))
      this.forms.set(key, { state, columns, asked: new Relation(widthOf(columns)), requests: [] });
    return this.forms.get(key) as Form;
  }

  private producersOf({ state, columns }: Form): Form['producers'] & {} {
    return this.rules.flatMap((rule) => {
      const { context, condition } = rule.watch;
      const routines = condition.producers(rule.consequence.compiled.written, state, columns);
      return routines.map((routine) => ({ rule, query: routine(context) }));
    });
  }

  private describe({ form, row }: Request): string {
    const { state, columns, asked } = form;
    const known = this.support.runtime.decode(asked.data, row * asked.width, columns.length);
    const count = state.arity - (state.valued ? 1 : 0);
    const args = Array.from({ length: count }, (_, i): Pattern => known[columns.indexOf(i)] ?? WILDCARD);
    return formatPattern(count === 0 ? state.name : { name: state.name, args });
  }

  private refuseCycle(cycle: readonly Request[]): never {
    const names = [...cycle, cycle[0]].map((request) => this.describe(request));
    if (names.length > 12) names.splice(6, names.length - 11, '...');
    const rules = this.rules.filter((rule) =>
      cycle.some(({ form }) => rule.consequence.compiled.states.includes(form.state)),
    );
    const [first, ...others] = rules.map((rule) => rule.consequence.context.origin);
    const how = `through a negation or an aggregate at time ${this.support.runtime.time}`;
    fail('instant-cycle', `${names[0]} depends on itself ${how}: ${names.join(' needs ')}`, {
      span: first.span,
      notes: others.slice(0, 4).map(({ label, span }) => ({ message: `${label} is part of the cycle`, span })),
      suggestion: 'Break the cycle in the data, or give one of its rules a delay.',
    });
  }

  private refuseEndless(state: StateKey, limit: 'rounds' | 'atoms'): never {
    const { origin } = this.rules.find((rule) => rule.consequence.compiled.states.includes(state))!.consequence.context;
    const { time, limits } = this.support.runtime;
    fail(
      `limit-${limit}`,
      `${origin.label} is instantaneous and needs more than ${limits[limit]} ${limit} at time ${time}`,
      {
        span: origin.span,
        suggestion: `Give it a delay, or a condition that stops it. ${raiseLimit(limit)}`,
      },
    );
  }
}
