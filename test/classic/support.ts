import { readdirSync, readFileSync } from 'node:fs';
import { loadClassicModel, loadClassicProperties } from '../../src/classic/load.js';
import { readClassicTraces } from '../../src/classic/read-trace.js';
import { LeadstoError, positionOf } from '../../src/core/diagnostic.js';
import { formatTerm } from '../../src/core/term.js';
import { simulate } from '../../src/engine/simulate.js';
import { classicModel, linesOf } from '../support/models.js';

/** FUZZ=100 makes the random searches a hundred times as long. */
export const SCALE = Number(process.env.FUZZ ?? 1);

export const loadModel = (text, options) => loadClassicModel({ name: 'model.lt', text }, options);
export const loadProperties = (text, options) => loadClassicProperties({ name: 'properties.fm', text }, options);
export const readTraces = (text, options) => readClassicTraces({ name: 'run.tr', text }, options);

export const run = (text, options) => linesOf(simulate(classicModel(text, options), options).intervals());

/** The atoms that are ever true and whose text starts with `prefix`. */
export function atomsOf(text, prefix = '', options = {}) {
  const intervals = [...simulate(classicModel(text, options), options).intervals()];
  const atoms = intervals.filter(({ truth }) => truth === 'true').map(({ atom }) => formatTerm(atom));
  return [...new Set(atoms)].filter((atom) => atom.startsWith(prefix)).sort();
}

/** `3: The message. | The suggestion.` */
export function brief({ span, line, message, suggestion }) {
  return `${span ? positionOf(span).line : (line ?? '-')}: ${message}${suggestion ? ` | ${suggestion}` : ''}`;
}

export function errorsOf(work) {
  try {
    work();
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return thrown.diagnostics.map(brief);
    throw thrown;
  }
  return [];
}

/** The conformance files with this extension, as sources. */
export function conformanceFiles(extension) {
  return ['simulation', 'checking'].flatMap((part) => {
    const folder = new URL(`../conformance/${part}/`, import.meta.url);
    const names = readdirSync(folder).filter((name) => name.endsWith(extension));
    return names.map((name) => ({ name, text: readFileSync(new URL(name, folder), 'utf8') }));
  });
}

/** A small seeded generator. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (n) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * n);
  };
  return {
    below,
    pick: (items) => items[below(items.length)],
    times: (n, make) => Array.from({ length: n }, (_, i) => make(i)),
  };
}
