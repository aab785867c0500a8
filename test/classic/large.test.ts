import { expect, test } from 'vitest';
import { simulate } from '../../src/engine/simulate.js';
import { referenceSimulate } from '../reference/simulate.js';
import { linesOf } from '../support/models.js';
import { CELL, cell, colony, organisation } from './large-models.js';
import { loadModel } from './support.js';

/** The engine's trace, once it is known to be the reference evaluator's too. */
function agreedTrace(model, seed = 1) {
  const trace = simulate(model, { seed });
  expect(linesOf(trace.intervals())).toEqual(linesOf(referenceSimulate(model, { seed }).intervals()));
  return trace;
}

const rowsOf = (trace, pattern) => linesOf(trace.intervals()).filter((line) => pattern.test(line));

test('a cell with two sizes of step', () => {
  const [model] = loadModel(cell()).models;
  expect(model.rules.length).toBeGreaterThan(200);
  const trace = agreedTrace(model);
  const last = [...trace.intervals()].filter(({ atom, end }) => atom.name === 'conc' && end === CELL.end);
  expect(last.map(({ start }) => start)).toEqual(Array(CELL.substances).fill(0.00029));
  // What one reaction takes, the next one gets.
  expect(last.reduce((total, { atom }) => total + atom.args[1], 0)).toBeCloseTo(3 * CELL.substances, 9);
  expect(rowsOf(trace, /^enzyme\(e1,/)).toHaveLength(3);
  expect(rowsOf(trace, /^transcribes/).length).toBeGreaterThan(0);
});

test('an organisation saved by the editor', () => {
  const { models, warnings } = loadModel(organisation());
  expect(warnings).toEqual([]);
  expect(models[0].rules.length).toBeGreaterThan(200);
  const trace = agreedTrace(models[0]);
  for (const kind of [/\|award/, /\|closed/, /\|idle/, /\|quiet/, /^complaint/, /^satisfied.*false$/])
    expect(rowsOf(trace, kind).length, String(kind)).toBeGreaterThan(2);
});

test('a family of ant colonies that choose by chance', () => {
  const { models } = loadModel(colony());
  expect(models.map(({ runName }) => runName)).toEqual([
    'colony(3,0.1)',
    'colony(3,0.3)',
    'colony(4,0.1)',
    'colony(4,0.3)',
  ]);
  for (const [seed, model] of [models[0], models[3]].entries()) {
    const trace = agreedTrace(model, seed);
    const stays = [...trace.intervals()].filter(({ atom }) => atom.name === 'at');
    expect(new Set(stays.map(({ atom }) => JSON.stringify(atom.args[0]))).size).toBe(model.parameters.Ants + 1);
    expect(rowsOf(trace, /^delivers/).length).toBeGreaterThan(0);
  }
});
