import { coverage } from '../../core/pattern.js';
import { signature } from '../../core/term.js';
import type { Resolution } from '../../core/time.js';
import { evaluate, NO_BINDINGS } from '../../model/evaluate.js';
import type { Expr } from '../../model/formula.js';
import type { Fact, Model } from '../../model/model.js';
import { literalsOf } from '../../model/walk.js';
import type { Trace } from '../../trace/trace.js';
import type { StateKey } from '../catalogue.js';
import type { SimulationOptions } from '../options.js';
import type { Program } from '../program.js';
import type { CompiledRule } from '../query/compile-rule.js';

/** A longer delay is left to the event engine, which does not pay for the steps in between. */
const LONGEST_SHIFT = 64;

/**
 * A number says that the rule has its effect for one step, that many steps after what it reads. A definition holds just
 * while its condition does, and a lasting one for a while longer.
 */
export type Pace = number | 'definition' | 'lasting definition' | 'may be instant' | 'other';

export type Signature = Pick<StateKey, 'name' | 'arity'>;

/** What the times in a model come to under the values of one run. */
export interface Survey {
  /** In ticks. */
  readonly step: number;
  readonly paces: readonly Pace[];
  /** The states that facts or inputs give, and whether all of those hold for the whole run. */
  readonly given: ReadonlyMap<StateKey, boolean>;
  /** The signatures of the states that inputs give, or that are fed. */
  readonly supplied: ReadonlySet<string>;
  /** Of the states that definitions and rules of other timing give, those that the trace keeps. */
  readonly recorded: ReadonlySet<StateKey>;
}

/** There is none unless one of the rules in `looping`, which feed themselves, goes in steps. */
export function surveyOf(
  program: Program,
  looping: readonly CompiledRule[],
  model: Model,
  resolution: Resolution,
  { inputs = [], only }: SimulationOptions,
  fed: readonly Signature[],
): Survey | undefined {
  const ticksOf = (expr: Expr | undefined): number => {
    const time = expr && evaluate(expr, NO_BINDINGS, model.parameters);
    return typeof time === 'number' ? resolution.toTicks(time) : NaN;
  };
  const rhythmOf = ({ lowered: { origin, trigger }, consequent }: CompiledRule): Rhythm => {
    const { timing } = origin;
    if (timing.kind === 'sampled') {
      const period = trigger.slots.length + trigger.goals.length === 0 ? ticksOf(timing.period) : NaN;
      const [shift, duration] = [timing.delay, timing.duration].map((time) =>
        time.kind === 'period' ? period : ticksOf(time),
      );
      const lastsOne = duration === period || (duration > 0 && consequent.states.every(({ persistent }) => persistent));
      return lastsOne && period > 0 ? { period, shift } : 'other';
    }
    const [e, f, g, h] = [timing.e, timing.f, timing.g, timing.h].map(ticksOf);
    if (e === 0 && f === 0 && g === 0 && h >= 0) return h === 0 ? 'definition' : 'lasting definition';
    if (!(e > 0 || g > 0)) return 'may be instant';
    const isOwnStep = !timing.eachStep || g === resolution.toTicks(model.step ?? 1);
    return e === f && g === h && e >= 0 && g >= 0 && isOwnStep ? { period: g, shift: e + g } : 'other';
  };
  const periods = looping.map(rhythmOf).map((rhythm) => (typeof rhythm === 'object' && rhythm.period) || Infinity);
  const step = Math.min(...periods);
  if (step === Infinity) return undefined;
  const paces = program.rules.map(rhythmOf).map((rhythm): Pace => {
    if (typeof rhythm === 'string') return rhythm;
    const shift = rhythm.shift / step;
    const fits = (rhythm.period === step || rhythm.period === 0) && Number.isInteger(shift);
    return fits && shift >= 1 && shift <= LONGEST_SHIFT ? shift : 'other';
  });
  const derived = program.rules.flatMap(({ consequent }, i) => (typeof paces[i] === 'number' ? [] : consequent.states));
  const recorded = new Set(derived.filter(({ name, arity }) => !only || coverage(only, name, arity) !== 'none'));
  const outside = [...inputs.flatMap(({ data }) => data.tables), ...fed];
  const supplied = new Set(outside.map(({ name, arity }) => signature(name, arity)));
  const given = givenStates(program, model, resolution, inputs, ticksOf);
  for (const { name, arity } of fed)
    for (const state of program.layout.states.known(name, arity)) given.set(state, false);
  return { step, paces, recorded, supplied, given };
}

type Rhythm = Exclude<Pace, number> | { readonly period: number; readonly shift: number };

function givenStates(
  { facts, groundFacts, layout }: Program,
  model: Model,
  resolution: Resolution,
  inputs: readonly Trace[],
  ticksOf: (expr: Expr) => number,
): Map<StateKey, boolean> {
  const [start, end] = [resolution.toTicks(model.start), resolution.toTicks(model.end)];
  const given = new Map<StateKey, boolean>();
  const note = (state: StateKey, from: number, to: number): void =>
    void given.set(state, given.get(state) !== false && from <= start && (state.persistent || to >= end));
  const noteFact = (state: StateKey, { from, to, period }: Fact): void =>
    note(state, period ? NaN : ticksOf(from), ticksOf(to));
  for (const { consequent } of facts) for (const state of consequent.states) noteFact(state, consequent.origin as Fact);
  for (const fact of groundFacts) {
    for (const { atom } of literalsOf(fact.consequent))
      for (const state of layout.states.known(atom.name, atom.args.length)) noteFact(state, fact);
  }
  for (const table of inputs.flatMap(({ data }) => data.tables)) {
    for (const state of layout.states.known(table.name, table.arity)) {
      for (let row = 0; row < table.length && given.get(state) !== false; row++)
        note(state, resolution.toTicks(table.start[row]), resolution.toTicks(table.end[row]));
    }
  }
  return given;
}
