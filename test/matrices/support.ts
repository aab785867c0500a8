import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { load } from '../../src/library/load.js';
import { values } from '../../src/library/query.js';
import { simulate } from '../../src/library/simulate.js';

const folderOf = (name) => (name === 'habit.m' ? '../../specs/habit' : 'samples');
export const sample = (name) => readFileSync(new URL(`${folderOf(name)}/${name}`, import.meta.url), 'utf8');

export const loadScript = (text) => load({ name: 'model.m', text });

/** `expected` has a row for each step: its time, and then the level of each node. */
export function expectLevels(file, expected, nodes = expected[0].slice(1).map((_, i) => `x${i + 1}`), settings = {}) {
  const trace = simulate(file, { settings, only: ['level(_,_)'] });
  expect(trace.end).toBeCloseTo(2 * expected.at(-1)[0] - expected.at(-2)[0], 9);
  const wrong = nodes.flatMap((node, i) => {
    const found = values(trace, `level(${node})`);
    return expected.flatMap(([time, ...levels]) => {
      const level = found.find(({ end }) => end > time + 1e-9)?.value;
      return Math.abs(level - levels[i]) <= 1e-11 * Math.abs(levels[i]) + 1e-14
        ? []
        : { node, time, level, right: levels[i] };
    });
  });
  expect(wrong.slice(0, 5)).toEqual([]);
}

export const rowsOf = (csv) =>
  csv
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
