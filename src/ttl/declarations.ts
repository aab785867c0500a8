import { error, warning, type Diagnostic } from '../core/diagnostic.js';
import { FIRST_SYMBOL, type Code } from '../core/term-table.js';
import { argsOf, formatTerm, makeAtom, signature } from '../core/term.js';
import { isMember, partsOfSort } from '../model/evaluate.js';
import type { Sort } from '../model/formula.js';
import { misfitOf } from '../model/misfit.js';
import type { StateDeclaration } from '../model/model.js';
import { groupRows } from '../trace/rows.js';
import { TRUE, type Table } from '../trace/table.js';
import type { Trace } from '../trace/trace.js';

/** For each argument of a state. */
const MOST_WARNINGS = 10;

const FOUND = new WeakMap<Table, WeakMap<StateDeclaration, Diagnostic[]>>();

/**
 * How a trace breaks the declarations of some states. Text where a number is declared, and two values at one time, are
 * errors, since a verdict on them would mean nothing. An atom outside its sorts draws a warning: no variable reaches it.
 */
export function breachesOf(states: readonly StateDeclaration[], trace: Trace, label: string): Diagnostic[] {
  return states.flatMap((state) => {
    const table = trace.table(state.name, state.arity);
    if (!table) return [];
    const known = FOUND.get(table) ?? new WeakMap<StateDeclaration, Diagnostic[]>();
    const found = known.get(state) ?? new TableCheck(state, table, trace, label).run();
    FOUND.set(table, known.set(state, found));
    return found;
  });
}

class TableCheck {
  constructor(
    private readonly state: StateDeclaration,
    private readonly table: Table,
    private readonly trace: Trace,
    private readonly label: string,
  ) {}

  run(): Diagnostic[] {
    const { sorts, valued, name, arity } = this.state;
    // In its own runs, the engine has seen to that.
    const hasOneValue = !valued || (this.trace.data.replay && this.trace.data.valued?.includes(signature(name, arity)));
    return [...sorts.flatMap((_, position) => this.misfits(position)), ...(hasOneValue ? [] : this.twoValues())];
  }

  private misfits(position: number): Diagnostic[] {
    const { state, table } = this;
    const sort = state.sorts[position];
    const isNumber = state.valued && position === state.arity - 1 && isNumeric(sort);
    const found: Diagnostic[] = [];
    for (const row of this.strayRows(table.args[position], sort)) {
      const atom = this.trace.atomOf(table, row);
      const stray = argsOf(atom)[position];
      if (isNumber && typeof stray !== 'number') {
        const cause = `${state.name} is declared to be a number, but here it is ${formatTerm(stray)}`;
        const suggestion = 'Write the number alone, without a unit or a remark. Leave out a value that is missing.';
        return [error('not-a-number', this.about(row, cause), { ...this.placeOf(row), suggestion })];
      }
      if (found.length < MOST_WARNINGS) {
        const alone = { ...state, arity: 1, sorts: [sort] };
        const misfit = misfitOf({ states: [alone] }, makeAtom(state.name, [stray]));
        const cause = `${misfit?.cause}, so no variable of that sort reaches ${formatTerm(atom)}`;
        const notes = found.length < MOST_WARNINGS - 1 ? [] : [{ message: `${state.name} may have more such rows.` }];
        found.push(
          warning('wrong-sort', this.about(row, cause), {
            ...this.placeOf(row),
            suggestion: misfit?.suggestion,
            notes,
          }),
        );
      } else if (!isNumber) break;
    }
    return found;
  }

  /** The first row of each term in a column that is not of a sort. */
  private *strayRows(column: Float64Array, sort: Sort): Generator<number> {
    if (sort.kind === 'any') return;
    const seen = new Set<Code>();
    const { length } = this.table;
    for (
      let row = nextUnsure(column, 0, length, sort, seen);
      row < length;
      row = nextUnsure(column, row + 1, length, sort, seen)
    ) {
      if (seen.size < MOST_SEEN) seen.add(column[row]);
      if (!isMember(this.trace.data.terms.decode(column[row]), sort)) yield row;
    }
  }

  private twoValues(): Diagnostic[] {
    const { table, trace, state } = this;
    const { start, end, truth } = table;
    for (const rows of groupRows(table, state.arity - 1, trace.data.terms)) {
      let latest = -1;
      for (const row of rows) {
        if (truth[row] !== TRUE) continue;
        if (latest >= 0 && start[row] < end[latest]) return [this.clash(latest, row)];
        latest = row;
      }
    }
    return [];
  }

  private clash(earlier: number, later: number): Diagnostic {
    const [was, is] = [earlier, later].map((row) => argsOf(this.trace.atomOf(this.table, row)));
    const key = formatTerm(makeAtom(this.state.name, is.slice(0, -1)));
    const line = this.placeOf(earlier).line;
    const other = `${formatTerm(was[was.length - 1])} ${line ? `in row ${line}` : `since ${this.table.start[earlier]}`}`;
    const cause = `${key} is ${formatTerm(is[is.length - 1])} here but ${other}, both at time ${this.table.start[later]}`;
    const suggestion = `${key} is declared to have one value at a time. End the one interval where the other starts.`;
    return error('contradiction', this.about(later, cause), { ...this.placeOf(later), suggestion });
  }

  private placeOf(row: number): { file: string; line?: number } {
    const { origin } = this.table;
    return { file: origin?.file ?? this.label, line: origin?.lines[row] || undefined };
  }

  private about(row: number, cause: string): string {
    const { line } = this.placeOf(row);
    return `${line ? `row ${line}` : `at time ${this.table.start[row]}`}: ${cause}`;
  }
}

/** Terms of one column that are remembered, so that each is looked at once. */
const MOST_SEEN = 100_000;

/** The next row whose term has to be decoded to tell whether it is of the sort. */
function nextUnsure(column: Float64Array, from: number, to: number, { kind }: Sort, seen: ReadonlySet<Code>): number {
  for (let row = from; row < to; row++) {
    const code = column[row];
    const isPlain = code < FIRST_SYMBOL && (kind === 'real' || (kind === 'integer' && Number.isInteger(code)));
    if (!isPlain && !seen.has(code)) return row;
  }
  return to;
}

function isNumeric(sort: Sort): boolean {
  if (sort.kind === 'listed')
    return sort.members.length > 0 && sort.members.every((member) => typeof member === 'number');
  if (sort.kind === 'union') return partsOfSort(sort).every(isNumeric);
  return sort.kind === 'real' || sort.kind === 'integer' || sort.kind === 'range';
}
