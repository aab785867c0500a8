import { expect } from 'vitest';
import { LeadstoError, textOf } from '../../src/core/diagnostic.js';
import { simulate } from '../../src/engine/simulate.js';
import { loadSpecification } from '../../src/load/specification.js';
import { readUsedFile } from '../../src/node/sources.js';
import { check } from '../../src/ttl/check.js';
import { referenceSimulate } from '../reference/simulate.js';
import { linesOf } from '../support/models.js';

/** Loads `m.leadsto`, which may use `files` and the standard library. */
export function load(text, { files = {}, ...options } = {}) {
  const read = (name) => (name.startsWith('std:') ? readUsedFile(name) : files[name]);
  return loadSpecification({ name: 'm.leadsto', text }, { read, ...options });
}

export const modelOf = (text, options) => load(text, options).models[0];

export function errorsOf(text, options) {
  try {
    load(text, options);
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics;
    throw thrown;
  }
  return [];
}

/** The text that is pointed at, the message and the suggestion. */
export const brief = ({ span, message, suggestion }) => [
  span && textOf(span),
  message,
  ...(suggestion ? [suggestion] : []),
];

/** The intervals of the named states, as `mood(ann,0.5) 1 2`. The engine and the reference evaluator must agree. */
export function history(text, ...names) {
  const model = modelOf(text);
  const lines = linesOf(simulate(model, { seed: 1 }).intervals());
  expect(linesOf(referenceSimulate(model, { seed: 1 }).intervals())).toEqual(lines);
  return lines.filter((line) => names.includes(line.split(/[( ]/)[0])).map((line) => line.replace(/ true$/, ''));
}

/** Each property's verdict on the traces. */
export function verdicts(properties, traces) {
  const { results, diagnostics } = check(properties, traces);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return Object.fromEntries(results.map(({ property, verdict }) => [property, verdict]));
}
