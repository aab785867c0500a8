import { LeadstoError } from '../../core/diagnostic.js';
import type { Limits } from '../../core/limits.js';
import { anyAtomOf } from '../../core/pattern.js';
import { argsOf, formatTerm, makeAtom, nameOf, signature, splitSignature, type Atom } from '../../core/term.js';
import { Simulation } from '../../engine/simulation.js';
import type { Model } from '../../model/model.js';
import { TraceBuilder } from '../../trace/builder.js';
import type { Interval, Trace } from '../../trace/trace.js';
import { NEXT, type StepModel } from './step-model.js';

/** Each question takes one unit of the time of a run of its own, which is begun afresh after so many. */
const LIFETIME = 1e6;

const stateOf = (atom: Atom): string => signature(nameOf(atom), argsOf(atom).length);
const keyOf = (atom: Atom): Atom => makeAtom(nameOf(atom), argsOf(atom).slice(0, -1));
const valueOf = (atom: Atom): unknown => argsOf(atom).at(-1);

/** Asks the engine what one step makes of any values, with all else as it is at one moment of a run. */
export class Stepper {
  /** Such as `level(x1)`, with their values at that moment. */
  readonly keys: Atom[] = [];
  readonly values: number[] = [];
  /** Why the latest step that went wrong did. */
  failure: LeadstoError | undefined = undefined;
  private readonly positions = new Map<string, number>();
  private readonly model: Model;
  private readonly valued: ReadonlySet<string>;
  private readonly persistent: ReadonlySet<string>;
  private held: Interval[];
  private run: Simulation | undefined = undefined;

  constructor(
    model: Model,
    private readonly step: StepModel,
    moment: readonly Interval[],
    private readonly limits?: Partial<Limits>,
  ) {
    this.model = { ...model, start: 0, end: LIFETIME, facts: NO_FACTS, rules: step.rules, states: step.states };
    const declared = (trait: 'valued' | 'persistent'): Set<string> =>
      new Set(model.states.flatMap((state) => (state[trait] ? signature(state.name, state.arity) : [])));
    [this.valued, this.persistent] = [declared('valued'), declared('persistent')];
    this.held = moment.filter(
      (row) => !step.derived.has(stateOf(row.atom)) && !(row.truth === 'true' && this.add(row.atom)),
    );
    const given = this.givenAmong(moment.filter(({ atom }) => step.derived.has(stateOf(atom))));
    if (given.length > 0) [this.held, this.run] = [[...this.held, ...given], undefined];
    // What has no value yet starts from its first.
    for (const atom of this.read(this.values, step.stepped, NEXT)) this.add(atom);
  }

  /** The values after one step, with NaN for one that no rule sets. There are none if the step goes wrong. */
  next(values: ArrayLike<number>): Float64Array | undefined {
    const next = new Float64Array(this.keys.length).fill(NaN);
    try {
      for (const atom of this.read(values, this.step.stepped, NEXT)) {
        const [at, value] = [this.positions.get(formatTerm(keyOf(atom))), valueOf(atom)];
        if (at === undefined) continue;
        if (typeof value !== 'number' || !Number.isNaN(next[at])) return undefined;
        next[at] = value;
      }
      return next;
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
      [this.failure, this.run] = [thrown, undefined];
      return undefined;
    }
  }

  /** Whether the key at a position keeps its value where no rule sets it. */
  persists(at: number): boolean {
    return this.persistent.has(signature(nameOf(this.keys[at]), argsOf(this.keys[at]).length + 1));
  }

  private add(atom: Atom): boolean {
    const [key, value] = [keyOf(atom), valueOf(atom)];
    const isNew =
      this.step.stepped.has(stateOf(atom)) && typeof value === 'number' && !this.positions.has(formatTerm(key));
    if (!isNew) return false;
    this.positions.set(formatTerm(key), this.keys.push(key) - 1);
    this.values.push(value);
    return true;
  }

  /** A defined state can also have atoms from facts, inputs and other rules. */
  private givenAmong(rows: readonly Interval[]): Interval[] {
    const identity = (atom: Atom): string => formatTerm(this.valued.has(stateOf(atom)) ? keyOf(atom) : atom);
    const defined = new Set(this.read(this.values, this.step.derived).map(identity));
    return rows.filter(({ atom, truth }) => truth === 'true' && !defined.has(identity(atom)));
  }

  private read(values: ArrayLike<number>, states: ReadonlySet<string>, prefix = ''): Atom[] {
    if (!this.run || this.run.now >= LIFETIME - 1)
      this.run = new Simulation(this.model, { inputs: [this.heldTrace()], only: [], limits: this.limits });
    const { run } = this;
    const to = run.now + 1;
    this.keys.forEach((key, i) => run.feed({ name: nameOf(key), args: [...argsOf(key), values[i]] }, { to }));
    run.advance(to);
    return [...states].flatMap((state) =>
      run
        .read(anyAtomOf(...splitSignature(prefix + state)))
        .map((atom) => makeAtom(nameOf(atom).slice(prefix.length), argsOf(atom))),
    );
  }

  private heldTrace(): Trace {
    const builder = new TraceBuilder();
    for (const { atom, truth } of this.held) if (truth !== 'unknown') builder.add(atom, 0, LIFETIME, truth);
    return builder.build({ start: 0, end: LIFETIME });
  }
}

/** One array for all, since a program is compiled again for another. */
const NO_FACTS: Model['facts'] = [];
