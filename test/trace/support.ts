import { LeadstoError } from '../../src/core/diagnostic.js';
import { parseAtom } from '../../src/core/parse-term.js';
import { WILDCARD } from '../../src/core/pattern.js';
import { formatTerm } from '../../src/core/term.js';
import { readTraces, writeTraces } from '../../src/load/traces.js';
import { TraceBuilder } from '../../src/trace/builder.js';

/** A closed-world trace, from rows such as `['rain', 0, 2]` or `['wind', 1, 3, 'false']`. */
export function traceOf(rows, details = {}) {
  const builder = new TraceBuilder();
  for (const [atom, start, end, truth] of rows) builder.add(parseAtom(atom), start, end, truth);
  return builder.build({ closed: [WILDCARD], ...details });
}

/** The span, then sorted lines such as `mood(kim,0.7) 1 2`, with the truth value if it is not true. */
export function shown(trace) {
  const lines = [...trace.intervals()].map(
    ({ atom, start, end, truth }) => `${formatTerm(atom)} ${start} ${end}${truth === 'true' ? '' : ` ${truth}`}`,
  );
  return [`${trace.start}..${trace.end}`, ...lines.sort()];
}

export const csv = (text, options = {}) => shown(readTraces('data.csv', text, options)[0]);

export const written = (name, traces, options = {}) => [...writeTraces(name, traces, options)].join('');

/** The diagnostic that some work fails with. */
export function faultOf(work) {
  try {
    work();
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics[0];
    throw thrown;
  }
  throw new Error('It did not fail.');
}

/** The warnings of some work, which is given the options that gather them. */
export function warningsOf(work) {
  const warnings = [];
  work({ onWarning: (found) => warnings.push(found) });
  return warnings;
}
