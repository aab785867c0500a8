import { loadClassicModel } from '../../src/classic/load.js';
import { formatTerm } from '../../src/core/term.js';
import { loadLeadsto } from '../../src/language/load.js';
import { readUsedFile } from '../../src/node/sources.js';

export const model = (text, options = {}) =>
  loadLeadsto({ name: 'model.leadsto', text }, { read: readUsedFile, ...options }).models[0];

export const classicModel = (text, options = {}) => loadClassicModel({ name: 'model.lt', text }, options).models[0];

const toNineDigits = (term) => {
  if (typeof term === 'number') return Number(term.toPrecision(9));
  return typeof term === 'string' ? term : { name: term.name, args: term.args.map(toNineDigits) };
};

/** Sorted lines such as `mood(kim,0.7) 1 2 true`, with the numbers inside atoms to nine digits. */
export const linesOf = (intervals) =>
  [...intervals]
    .map(({ atom, start, end, truth }) => `${formatTerm(toNineDigits(atom))} ${start} ${end} ${truth}`)
    .sort();

export const exactLinesOf = (intervals) =>
  [...intervals].map(({ atom, start, end, truth }) => `${formatTerm(atom)} ${start} ${end} ${truth}`).sort();
