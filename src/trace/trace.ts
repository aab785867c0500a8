import type { Source } from '../core/diagnostic.js';
import type { Hints } from '../core/hints.js';
import { coverage, matches, type Pattern } from '../core/pattern.js';
import type { TermTable } from '../core/term-table.js';
import { argsOf, makeAtom, nameOf, signature, type Atom, type Term } from '../core/term.js';
import type { Resolution, Time } from '../core/time.js';
import type { Calendar } from './calendar.js';
import { PatternSet } from './pattern-set.js';
import { TRUTHS, type Table, type Truth } from './table.js';

/** What it takes to run a trace's model again. */
export interface Replay {
  /** The model's file first, then the files that it uses. */
  readonly sources: readonly Source[];
  readonly settings: Readonly<Record<string, Term>>;
  /** What an experiment set in its file of properties. The model does not need it. */
  readonly propertySettings?: Readonly<Record<string, Term>>;
  readonly until?: Time;
  readonly inputs: readonly Trace[];
  /** The patterns that limited what was recorded. */
  readonly only?: readonly Pattern[];
}

export interface TraceData {
  /** The run's name in a family, a file of several traces or an experiment. */
  readonly name?: string;
  readonly start: Time;
  readonly end: Time;
  readonly resolution: Resolution;
  readonly terms: TermTable;
  readonly tables: readonly Table[];
  /** An atom is in the closed world if it matches one of `closed` and none of `open`. */
  readonly closed: readonly Pattern[];
  readonly open?: readonly Pattern[];
  /** Signatures of the states declared to have a value. */
  readonly valued?: readonly string[];
  /** Signatures of the states that were observed at instants. Each row of one is an observation, one tick long. */
  readonly observed?: readonly string[];
  /** For a recording with timestamps or clock times: what its times stand for. */
  readonly calendar?: Calendar;
  readonly parameters?: Readonly<Record<string, Term>>;
  readonly seed?: number;
  readonly hints?: Hints;
  readonly replay?: Replay;
}

export interface Interval {
  readonly atom: Atom;
  readonly start: Time;
  readonly end: Time;
  readonly truth: Truth;
}

/** For every ground atom and every time in [start, end): true, false or unknown. */
export class Trace {
  private bySignature?: Map<string, Table>;
  private closedWorld?: [closed: PatternSet, open: PatternSet];

  constructor(readonly data: TraceData) {}

  get name(): string | undefined {
    return this.data.name;
  }

  get start(): Time {
    return this.data.start;
  }

  get end(): Time {
    return this.data.end;
  }

  /** The same history under another name, or with other details. */
  with(changes: Partial<TraceData>): Trace {
    return new Trace(Object.assign({}, this.data, changes));
  }

  table(name: string, arity: number): Table | undefined {
    this.bySignature ??= new Map(this.data.tables.map((table) => [signature(table.name, table.arity), table]));
    return this.bySignature.get(signature(name, arity));
  }

  isObserved(name: string, arity: number): boolean {
    return this.data.observed?.includes(signature(name, arity)) ?? false;
  }

  atomOf(table: Table, row: number): Atom {
    return makeAtom(
      table.name,
      table.args.map((column) => this.data.terms.decode(column[row])),
    );
  }

  isClosed(atom: Atom): boolean {
    this.closedWorld ??= [new PatternSet(this.data.closed), new PatternSet(this.data.open ?? [])];
    return this.closedWorld[0].has(atom) && !this.closedWorld[1].has(atom);
  }

  /** Whether every atom of a state is sure to be in the closed world. */
  isClosedState(name: string, arity: number): boolean {
    const { closed, open = [] } = this.data;
    return coverage(closed, name, arity) === 'all' && coverage(open, name, arity) === 'none';
  }

  /** What an atom is wherever it has no row. */
  defaultOf(atom: Atom): Truth {
    return this.isClosed(atom) ? 'false' : 'unknown';
  }

  /** The recorded intervals of the atoms that match, state by state and in order of start. */
  *intervals(pattern?: Pattern): Generator<Interval> {
    for (const table of this.data.tables) {
      const covered = pattern === undefined ? 'all' : coverage([pattern], table.name, table.arity);
      if (covered === 'none') continue;
      for (let row = 0; row < table.length; row++) {
        const atom = this.atomOf(table, row);
        if (covered === 'some' && !matches(pattern as Pattern, atom)) continue;
        yield { atom, start: table.start[row], end: table.end[row], truth: TRUTHS[table.truth[row]] };
      }
    }
  }

  truthAt(atom: Atom, time: Time): Truth {
    if (time < this.start || time >= this.end) return 'unknown';
    const table = this.table(nameOf(atom), argsOf(atom).length);
    const codes = argsOf(atom).map((arg) => this.data.terms.find(arg));
    for (let row = 0; table && row < table.length && table.start[row] <= time; row++) {
      if (time < table.end[row] && codes.every((code, i) => table.args[i][row] === code))
        return TRUTHS[table.truth[row]];
    }
    return this.defaultOf(atom);
  }
}
