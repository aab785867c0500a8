import { warning } from '../../core/diagnostic.js';
import { FIRST_SYMBOL, type Code } from '../../core/term-table.js';
import { argsOf, formatTerm, makeAtom } from '../../core/term.js';
import { evaluate, isMember } from '../../model/evaluate.js';
import type { Sort } from '../../model/formula.js';
import type { Model } from '../../model/model.js';
import { literalsOf } from '../../model/walk.js';
import type { StateKey } from '../catalogue.js';
import type { Program } from '../program.js';
import type { Value } from '../query/goal.js';
import type { Support } from '../query/support.js';
import { isNumeric } from '../query/value-coder.js';
import type { Stage } from '../stages.js';
import type { State } from '../store/state.js';

/** An argument or a value that some rule or fact computes, and that may so leave its sort. */
export interface LooseColumn {
  readonly column: number;
  readonly sort: Sort;
  /** Of a sort of whole numbers. */
  readonly bounds?: { readonly low: number; readonly high: number };
}

const LOOSE = new WeakMap<Program, ReadonlyMap<StateKey, readonly LooseColumn[]>>();

export function looseColumns(program: Program, { states }: Model): ReadonlyMap<StateKey, readonly LooseColumn[]> {
  let found = LOOSE.get(program) as Map<StateKey, LooseColumn[]> | undefined;
  if (found) return found;
  LOOSE.set(program, (found = new Map()));
  const note = (state: StateKey, isSure: (column: number, sort: Sort) => boolean): void => {
    const { sorts = [] } = states.find(({ name, arity }) => name === state.name && arity === state.arity) ?? {};
    sorts.forEach((sort, column) => {
      const known = found.get(state) ?? [];
      if (!state.truth || sort.kind === 'any' || isSure(column, sort)) return;
      if (!known.some((each) => each.column === column))
        found.set(state, [...known, { column, sort, bounds: boundsOf(sort) }]);
    });
  };
  for (const { consequent } of [...program.rules, ...program.facts])
    for (const { targets, args } of consequent.written)
      for (const { state, clears } of targets) note(state, (i, sort) => clears || fits(args[i], sort, program));
  for (const { consequent } of program.groundFacts) {
    for (const { atom } of literalsOf(consequent)) {
      if (atom.args.every(({ kind }) => kind === 'constant')) continue;
      const state = program.layout.states.all.find(
        ({ name, arity }) => name === atom.name && arity === atom.args.length,
      );
      if (state) note(state, (i, sort) => atom.args[i].kind === 'constant' || sort.kind === 'real');
    }
  }
  return found;
}

function boundsOf(sort: Sort): LooseColumn['bounds'] {
  if (sort.kind === 'integer') return { low: -Number.MAX_SAFE_INTEGER, high: Number.MAX_SAFE_INTEGER };
  const [low, high] = sort.kind === 'range' ? [evaluate(sort.low), evaluate(sort.high)] : [];
  return typeof low === 'number' && typeof high === 'number' ? { low, high } : undefined;
}

/** Whether a value is sure to be of a sort. */
function fits(value: Value, sort: Sort, program: Program): boolean {
  if (sort.kind === 'real' && isNumeric(value)) return true;
  switch (value.kind) {
    case 'code':
      return isMember(program.layout.terms.decode(value.code), sort);
    case 'slot': {
      const [own, wanted] = [boundsOf(value.sort), boundsOf(sort)];
      return value.sort === sort || (!!own && !!wanted && own.low >= wanted.low && own.high <= wanted.high);
    }
    case 'if':
      return fits(value.then, sort, program) && fits(value.otherwise, sort, program);
    case 'under':
      return fits(value.value, sort, program) && (!value.otherwise || fits(value.otherwise, sort, program));
    default:
      return false;
  }
}

export function admits(support: Support, { sort, bounds }: LooseColumn, code: Code): boolean {
  if (bounds) return code >= bounds.low && code <= bounds.high && Math.floor(code) === code;
  return sort.kind === 'real' ? code < FIRST_SYMBOL : support.sort(sort).has(code);
}

/** Warns of the first atom of a state that is outside its declared sorts. No variable of those sorts can read it. */
export class OutOfSortAlarm implements Stage {
  rank = 0;
  private hasWarned = false;

  constructor(
    private readonly support: Support,
    readonly state: State,
    private readonly columns: readonly LooseColumn[],
  ) {}

  run(): void {
    const { changed, relation } = this.state;
    for (let i = 0; i < changed.length && !this.hasWarned; i++)
      if (relation.count[changed.data[i]] > 0) this.check(changed.data[i]);
  }

  private check(row: number): void {
    const { state, columns } = this;
    for (let i = 0; i < columns.length; i++) {
      if (!admits(this.support, columns[i], state.relation.data[row * state.arity + columns[i].column]))
        return this.warn(row, columns[i]);
    }
  }

  private warn(row: number, { column, sort, bounds }: LooseColumn): void {
    const { state } = this;
    const { origins, options, time } = this.support.runtime;
    const { label, span } = origins[state.sourceOf(row)];
    // What comes from outside has a warning of its own.
    if (!span) return;
    this.hasWarned = true;
    const args = argsOf(state.atomOf(row));
    const parts = state.valued ? [makeAtom(state.name, args.slice(0, -1)), args.at(-1)!] : [state.atomOf(row)];
    const range = sort.kind === 'range' && bounds ? `${bounds.low} to ${bounds.high}` : undefined;
    const fault = `${formatTerm(args[column])} is not of the sort ${sort.name ?? range ?? sort.kind.replace(/listed|union|compound/, 'declared for it')}`;
    const isFraction = bounds && typeof args[column] === 'number' && !Number.isInteger(args[column]);
    const remedy = isFraction ? 'round(...)' : range && `clamp(..., ${bounds!.low}, ${bounds!.high})`;
    const message = `${label} gives ${parts.map(formatTerm).join(' = ')} at time ${time}, but ${fault}, so no variable of that sort can read it`;
    options.onWarning?.(
      warning('out-of-sort', message, {
        span,
        suggestion: `Widen the sort, or keep within it with a condition${remedy ? ` or with ${remedy}` : ''}.`,
      }),
    );
  }
}
