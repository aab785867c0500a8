import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Draws } from '../../src/analysis/draws.js';
import { fit, load, readTraces } from '../../src/index.js';
import { ROOT } from '../support/cli.js';

export const FLU = readFileSync(join(ROOT, 'specs/flu/model.leadsto'), 'utf8').replace(/^fit .*/ms, '');
export const FLU_DATA = readFileSync(join(ROOT, 'specs/flu/flu.csv'), 'utf8');

/** Fits the text of a model to the text of a CSV file. Any other name of a file, such as an input's, has the same text. */
export const fitTo = (model, csv, options = {}) =>
  fit(
    [model].flat().map((text, i) => load({ name: `model${i + 1}.leadsto`, text })),
    {
      data: ['data.csv'],
      readTraces: (name, reading) => readTraces(name, csv, reading),
      ...options,
    },
  );

export const csvOf = (header, rows) => [header, ...rows.map((row) => row.join())].join('\n');
export const codesOf = ({ notes }) => notes.map(({ code }) => code);
export const estimatesOf = ({ parameters }) => parameters.map(({ estimate }) => estimate);

export function normals(seed) {
  const draws = new Draws(seed, 'test');
  return () => draws.normal();
}

export function refusalOf(work) {
  try {
    work();
  } catch (thrown) {
    if (!thrown.diagnostics) throw thrown;
    return thrown.diagnostics[0];
  }
}
