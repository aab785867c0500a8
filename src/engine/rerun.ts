// Setting a small run up costs more than its steps. Where only the loops of lockstep read the parameters that a sweep or
// a fit has changed, the last run's set-up is kept, and only those loops are run again.
import { formatPattern, type Pattern } from '../core/pattern.js';
import type { TermTable } from '../core/term-table.js';
import { fixedValue } from '../model/evaluate.js';
import type { Expr } from '../model/formula.js';
import type { Model } from '../model/model.js';
import { literalsOf } from '../model/walk.js';
import type { Execution } from './execution.js';
import type { Choice } from './lockstep/choose.js';
import type { SimulationOptions } from './options.js';
import type { Program } from './program.js';

/** A run that has reached its end without a warning. */
export interface EndedRun {
  readonly program: Program;
  readonly choice: Choice | undefined;
  readonly execution: Execution;
}

/** By the terms of the run's trace, which every copy of that trace shares. */
const ENDED = new WeakMap<TermTable, EndedRun>();
const SET_UP_BY = new WeakMap<Program, readonly Expr[]>();

/** Keeps a run for the one that gets its trace as a spare. */
export function keepForRerun(run: EndedRun): void {
  if (run.execution.canRewind) ENDED.set(run.execution.runtime.terms, run);
}

/** The run of the spare trace, put back to its start with this model's values, if it serves. */
export function rerunOf(program: Program, model: Model, options: SimulationOptions): EndedRun | undefined {
  const terms = options.spare?.data.terms;
  const run = terms && ENDED.get(terms);
  if (!run) return undefined;
  ENDED.delete(terms);
  const { runtime } = run.execution;
  if (run.program !== program || !haveOneSpan(runtime.model, model) || !askTheSame(runtime.options, options)) return;
  for (const expr of exprsOfSetUp(program))
    if (fixedValue(expr, model.parameters) !== fixedValue(expr, runtime.model.parameters)) return undefined;
  const codes = program.layout.slots.map(({ expr }) => runtime.terms.find(fixedValue(expr, model.parameters)!));
  const fits = (code: number | undefined, slot: number): boolean =>
    code === runtime.parameters[slot] || (code !== undefined && !runtime.settledSlots.has(slot));
  if (!codes.every(fits)) return undefined;
  run.execution.rewind(model, options, codes as number[]);
  return run;
}

function haveOneSpan(a: Model, b: Model): boolean {
  return a.start === b.start && a.end === b.end && a.step === b.step;
}

function askTheSame(a: SimulationOptions, b: SimulationOptions): boolean {
  const samePattern = (p: Pattern, q: Pattern): boolean => p === q || formatPattern(p) === formatPattern(q);
  return (
    a.seed === b.seed &&
    a.limits === b.limits &&
    a.summarised === b.summarised &&
    !a.onWarning === !b.onWarning &&
    sameItems(a.inputs, b.inputs, Object.is) &&
    sameItems(a.only, b.only, samePattern)
  );
}

function sameItems<Item>(
  a: readonly Item[] | undefined,
  b: readonly Item[] | undefined,
  areSame: (a: Item, b: Item) => boolean,
): boolean {
  return a === b || (!!a && a.length === b?.length && a.every((item, i) => areSame(item, b[i])));
}

/** What a run reads of its parameters outside generated code: the times, and the atoms of ground facts. */
function exprsOfSetUp(program: Program): readonly Expr[] {
  if (!SET_UP_BY.has(program)) {
    const given = program.groundFacts.flatMap(({ consequent }) => literalsOf(consequent));
    const all = [...program.times, ...given.flatMap(({ atom }) => atom.args)];
    SET_UP_BY.set(
      program,
      all.filter(({ kind }) => kind !== 'constant'),
    );
  }
  return SET_UP_BY.get(program)!;
}
