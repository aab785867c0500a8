import { diagnosticsOf, type Diagnostic } from '../core/diagnostic.js';
import type { Limits } from '../core/limits.js';
import { TermTable, type StoredTerms } from '../core/term-table.js';
import { signature } from '../core/term.js';
import { Resolution } from '../core/time.js';
import type { Property } from '../model/property.js';
import { Table } from '../trace/table.js';
import { Trace, type TraceData } from '../trace/trace.js';
import type { AcrossRecord } from './plan.js';
import { describeErrors, describeWarnings, verdictOn, type Runner } from './runner.js';

/** What the properties across runs need of one trace, as plain data that can pass between threads. */
export interface Excerpt extends Omit<TraceData, 'terms' | 'tables' | 'resolution' | 'replay' | 'hints'> {
  readonly decimals: number;
  readonly terms: StoredTerms;
  readonly tables: readonly Pick<Table, 'name' | 'arity' | 'length' | 'args' | 'start' | 'end' | 'truth'>[];
}

/** The properties across runs, as the plan's base settings make them. */
export function acrossProperties({ subjects, plan }: Runner): readonly Property[] {
  return plan.across.length > 0 ? subjects.load(plan.design.base.settings).across : [];
}

export function excerptOf(trace: Trace, states: ReadonlySet<string> | undefined): Excerpt {
  const { name, start, end, closed, open, valued, parameters, seed, resolution, terms, tables } = trace.data;
  return {
    ...{ name, start, end, closed, open, valued, parameters, seed },
    decimals: resolution.decimals,
    terms: terms.copy(),
    tables: tables
      .filter((table) => states?.has(signature(table.name, table.arity)) ?? true)
      .map(({ name, arity, length, ...columns }) => ({
        ...{ name, arity, length },
        args: columns.args.map((column) => column.slice(0, length)),
        start: columns.start.slice(0, length),
        end: columns.end.slice(0, length),
        truth: columns.truth.slice(0, length),
      })),
  };
}

/** Roughly what an excerpt takes in memory. */
export function bytesOf({ terms, tables }: Excerpt): number {
  return tables.reduce((sum, { length, arity }) => sum + (length * 8 + 200) * (arity + 3), 1000 + terms.size * 100);
}

function traceOf({ decimals, terms, tables, ...rest }: Excerpt): Trace {
  return new Trace({
    ...rest,
    resolution: new Resolution(decimals),
    terms: TermTable.from(terms),
    tables: tables.map((columns) => Object.assign(new Table(columns.name, columns.arity, 0), columns)),
  });
}

/**
 * Checks each property once, on the runs that went well, in the order of runs.csv. `missing` runs went wrong.
 * Classic properties number the traces, so a gap would make them speak of the wrong ones.
 */
export function checkAcross(
  properties: readonly Property[],
  excerpts: readonly Excerpt[],
  missing: number,
  limits?: Partial<Limits>,
): AcrossRecord[] {
  const traces = excerpts.map(traceOf);
  return properties.map((property) => {
    const about = { property: property.name, runs: traces.length };
    if (missing > 0 && (traces.length === 0 || property.dialect === 'classic'))
      return { ...about, runs: 0, error: 'It was not checked, because runs that it needs went wrong.' };
    try {
      const found: Diagnostic[] = [];
      const verdict = verdictOn(property, traces, { limits }, found);
      return { ...about, verdict, warning: describeWarnings(found) };
    } catch (thrown) {
      return { ...about, error: describeErrors(diagnosticsOf(thrown)) };
    }
  });
}
