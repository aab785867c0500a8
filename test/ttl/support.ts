import { loadClassicProperties } from '../../src/classic/load.js';
import { parseTerm } from '../../src/core/parse-term.js';
import { WILDCARD } from '../../src/core/pattern.js';
import { loadLeadsto } from '../../src/language/load.js';
import { TraceBuilder } from '../../src/trace/builder.js';
import { check } from '../../src/ttl/check.js';
import { measure } from '../../src/ttl/measure.js';

/** `traceOf('p 0 2, mood(ann,1) 1 3, w 2 4 false')` spans [0, 10) and is closed, unless the details say otherwise. */
export function traceOf(rows, details = {}) {
  const builder = new TraceBuilder();
  for (const row of rows.split(/,\s+/).filter(Boolean)) {
    const [atom, from, to, truth] = row.trim().split(' ');
    builder.add(parseTerm(atom), Number(from), Number(to), truth);
  }
  return builder.build({ start: 0, end: 10, closed: [WILDCARD], ...details });
}

export const load = (text, options = {}) => loadLeadsto({ name: 'test.leadsto', text }, options);

export const loadClassic = (text) => loadClassicProperties({ name: 'test.fm', text });

const listOf = (traces) => [traces].flat().map((each) => (typeof each === 'string' ? traceOf(each) : each));

/** Checks one formula, which may follow some declarations. */
export function outcomeOf(formula, traces, declarations = '', options = {}) {
  const { properties } = load(`${declarations}\nproperty tested: ${formula}`);
  return check(properties.slice(-1), listOf(traces), options);
}

export function resultOf(formula, traces, declarations = '', options = {}) {
  const { results, diagnostics } = outcomeOf(formula, traces, declarations, options);
  if (results.length === 0) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return results[0];
}

export const wordsOf = ({ verdict, vacuous, cutShort }) =>
  `${verdict}${vacuous ? ', vacuous' : ''}${cutShort ? ', cut short' : ''}`;

/** `holds`, `holds, vacuous`, `fails` or `fails, cut short`, which must be the same with and without evidence. */
export function verdictOf(formula, traces, declarations = '') {
  const [full, quick] = [true, false].map((evidence) => wordsOf(resultOf(formula, traces, declarations, { evidence })));
  return full === quick ? full : `${full} with evidence, but ${quick} without`;
}

export function measureOf(expression, trace, declarations = '') {
  const [experiment] = load(`${declarations}\nexperiment e:\n  measure m = ${expression}`).experiments;
  return measure(experiment.measures[0].value, listOf(trace)[0]);
}

export const bindingsOf = ({ bindings }) => Object.fromEntries(bindings.map(({ name, value }) => [name, value]));
