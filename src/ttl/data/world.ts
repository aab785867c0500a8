import { tryParseTerm } from '../../core/parse-term.js';
import { coverage } from '../../core/pattern.js';
import { FIRST_SYMBOL, TermTable, type Code } from '../../core/term-table.js';
import type { Term } from '../../core/term.js';
import { Translator } from '../../core/translator.js';
import { Resolution, type Time } from '../../core/time.js';
import { countIntervals } from '../../trace/queries.js';
import type { Table } from '../../trace/table.js';
import type { Trace } from '../../trace/trace.js';
import { Relation } from './relation.js';

/** With this many rows for each of its terms, a first trace gives the world its codes, and its columns need no copy. */
const ROWS_PER_TERM = 200;

/** One trace, with its states in the codes of its world. */
export class WorldTrace {
  private readonly relations = new Map<Table, Relation>();
  private translator: Translator | undefined = undefined;

  constructor(
    readonly trace: Trace,
    /** Its position in its world. */
    readonly index: number,
    /** The term that stands for it in a formula. */
    readonly code: Code,
    private readonly terms: TermTable,
    private readonly hasSameCodes: boolean,
  ) {}

  relation(name: string, arity: number): Relation | undefined {
    const table = this.trace.table(name, arity);
    if (!table) return undefined;
    let relation = this.relations.get(table);
    if (!relation) {
      const columns = this.hasSameCodes ? table.args : table.args.map((column) => this.translate(column, table.length));
      this.relations.set(table, (relation = new Relation(table.length, columns, table.start, table.end, table.truth)));
    }
    return relation;
  }

  /** A column of numbers is shared rather than copied. */
  private translate(column: Float64Array, length: number): Float64Array {
    let row = firstSymbolIn(column, length);
    if (row === length) return column;
    const copy = column.slice(0, length);
    const translator = (this.translator ??= new Translator(this.trace.data.terms, this.terms));
    for (; row < length; row++) copy[row] = translator.translate(copy[row]);
    return copy;
  }
}

function firstSymbolIn(column: Float64Array, length: number): number {
  let row = 0;
  while (row < length && column[row] < FIRST_SYMBOL) row++;
  return row;
}

/** The traces that one verdict is about, with one table of terms and one resolution of time for all of them. */
export class World {
  readonly terms: TermTable;
  readonly runs: readonly WorldTrace[];
  readonly start: Time;
  readonly end: Time;
  /** The span that all the traces share. */
  readonly common: { readonly start: Time; readonly end: Time };
  readonly resolution: Resolution;
  private readonly byCode = new Map<Code, WorldTrace>();

  /** Given the `terms` of an earlier world, it has the same codes, so that plans made there serve here. */
  constructor(traces: readonly Trace[], aliases: readonly (string | undefined)[] = [], terms?: TermTable) {
    const own = traces[0].data.terms;
    const isAdopted = !terms && own.size * ROWS_PER_TERM < countIntervals(traces[0]);
    this.terms = terms ?? (isAdopted ? TermTable.from(own.copy()) : new TermTable());
    this.runs = traces.map((trace, i) => {
      const named = trace.name === undefined ? undefined : this.terms.encode(termOfName(trace.name));
      const isFree = named !== undefined && !this.byCode.has(named);
      const run = new WorldTrace(trace, i, isFree ? named : this.unusedName(i + 1), this.terms, isAdopted && i === 0);
      this.byCode.set(run.code, run);
      return run;
    });
    for (const names of [traces.map((_, i) => `trace${i + 1}`), aliases]) {
      names.forEach((name, i) => {
        if (name !== undefined && !this.run(this.terms.encode(name)))
          this.byCode.set(this.terms.encode(name), this.runs[i]);
      });
    }
    const fold = (pick: (a: number, b: number) => number, of: (trace: Trace) => number): number =>
      traces.map(of).reduce((a, b) => pick(a, b));
    this.start = fold(Math.min, ({ start }) => start);
    this.end = fold(Math.max, ({ end }) => end);
    this.common = { start: fold(Math.max, ({ start }) => start), end: fold(Math.min, ({ end }) => end) };
    const finest = (): number => Number(`1e-${fold(Math.max, ({ data }) => data.resolution.decimals)}`);
    this.resolution =
      traces.length === 1 ? traces[0].data.resolution : Resolution.suiting(this.start, this.end, [finest()]);
  }

  get hasOneSpan(): boolean {
    return this.start === this.common.start && this.end === this.common.end;
  }

  /** The trace with this name, or with this number, as in `trace2`. */
  run(name: Code): WorldTrace | undefined {
    return this.byCode.get(name);
  }

  get names(): Term[] {
    return [...this.byCode.keys()].map((name) => this.terms.decode(name));
  }

  /** Whether all of a state's atoms are in the closed world in every trace, or none in any. */
  closureOf(name: string, arity: number): 'all' | 'some' | 'none' {
    const each = this.runs.map(({ trace: { data } }) => {
      const [closed, open] = [data.closed, data.open ?? []].map((patterns) => coverage(patterns, name, arity));
      return closed === 'none' || open === 'all' ? 'none' : open === 'none' ? closed : 'some';
    });
    return each.every((closure) => closure === each[0]) ? each[0] : 'some';
  }

  /** The most rows that any of the traces has for a state. */
  sizeOf(name: string, arity: number): number {
    return this.runs.reduce((most, { trace }) => Math.max(most, trace.table(name, arity)?.length ?? 0), 0);
  }

  private unusedName(number: number): Code {
    let name = `trace${number}`;
    while (this.byCode.has(this.terms.encode(name))) name += '_';
    return this.terms.encode(name);
  }
}

/** `post(2)` is a term. A name that is none, such as `rate=0.1 #3`, is a symbol. */
function termOfName(name: string): Term {
  return tryParseTerm(name) ?? name;
}
