import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runExperiment } from '../../src/library/experiment.js';
import { load } from '../../src/library/load.js';
import { typesetResults } from '../../src/library/typeset.js';
import { typesetFile } from '../../src/node/typeset.js';
import { texOf } from '../../src/typeset/math/box.js';
import { decimalsFor, roundedBox } from '../../src/typeset/results/rounding.js';
import { leadsto, scratch } from '../support/cli.js';
import { seen } from './support.js';

const MODEL = `param level = 1
time 0 to 2
state x: real, rare
given x = level * 100 + normal(0, 3)
property high: always x > 150
property idle: whenever rare, x > 0
experiment e:
  vary level = 1, 2
  repeat 20
  measure top = peak of x, tiny = (peak of x) / 1e9, never_there = first time rare
  check high, idle
  baseline level = 1
`;

const rowsOf = (text) =>
  text
    .match(/^\|.*/gm)
    .filter((row) => !row.includes('--'))
    .map((row) => row.split('|').slice(1, -1).map(seen));
const table = (results, name) => rowsOf(typesetResults(results, { format: 'markdown', width: 90, tables: [name] }));

describe('rounding', () => {
  it.each([
    [12.3456, 0.234, '12.35'],
    [12.3456, 0.0996, '12.35'],
    [12345.678, 230, '12346'],
    [-0.0004, 0.5, '0.00'],
    [0.5, 0.0123, '0.500'],
    [1.23456e-8, 2.1e-10, '1.235×10^{-8}'],
    [2.5e12, undefined, '2.5×10^{12}'],
    [0.30000000000000004, undefined, '0.3'],
    [1234567.8, 0, '1234568'],
    [-Infinity, undefined, '-∞'],
  ])('shows %d with the uncertainty %d as %s', (value, uncertainty, text) => {
    expect(seen(texOf(roundedBox(value, decimalsFor(uncertainty)), String))).toBe(text);
  });
});

describe('an experiment', () => {
  const result = runExperiment(load(MODEL));

  it('has means and deviations to the digits that the spread allows', () => {
    const rows = table(result, 'measures');
    const [{ mean, sd }] = result.conditions[1].measures;
    expect(rows.map(([name]) => name)).toEqual(['Measure', 'top', 'tiny', 'never_there']);
    expect(rows[1][2]).toBe(`${mean.toFixed(1)}(${sd.toFixed(1)})`);
    expect(rows[2][2]).toBe(`${(mean / 100).toFixed(3)}×10^{-7}(${sd.toFixed(1)}×10^{-9})`);
    expect(rows[3].slice(1)).toEqual(['–', '–']);
  });

  it("has shares with Wilson's intervals, and marks what is vacuous", () => {
    expect(table(result, 'properties').slice(1)).toEqual([
      ['1', '0.00[0.00,0.16]', '1.00[0.84,1.00]†'],
      ['2', '1.00[0.84,1.00]', '1.00[0.84,1.00]†'],
    ]);
  });

  it('has contrasts', () => {
    const high = table(result, 'contrasts').find(([name]) => name === 'high');
    expect([high[1], Number(high[2]), high.at(-1)]).toEqual(['20', 1, '<0.001']);
  });

  it('gives the same tables from its folder, once that is finished', () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'm.leadsto'), MODEL);
    leadsto(['experiment', 'm.leadsto', '-o', 'out', '--jobs', '1'], { cwd });
    const [folder, journal] = [join(cwd, 'out'), join(cwd, 'out/journal.jsonl')];
    rmSync(join(folder, 'traces'), { recursive: true });
    expect(typesetFile(folder)).toBe(typesetResults(result));
    expect(() => typesetFile(folder, { rules: ['r'] })).toThrow('holds results');
    expect(() => typesetFile(folder, { tables: ['measure'] })).toThrow('Did you mean measures?');
    writeFileSync(journal, `${readFileSync(journal, 'utf8').split('\n').slice(0, 5).join('\n')}\n`);
    expect(() => typesetFile(folder)).toThrow('is not finished');
    expect(() => typesetFile(cwd)).toThrow('no experiment and no fit');
  });
});

describe('a fit', () => {
  const fit = {
    ...{
      version: 1,
      converged: true,
      n: 14,
      sse: 1,
      rmse: 17.2345,
      r2: 0.99987,
      aic: 123.456,
      bic: 125.01,
      participants: [],
    },
    parameters: [
      { name: 'rate', estimate: 1.66923, se: 0.01734, low: 1.6312, high: 1.7089 },
      { name: 'lag', estimate: 3.14159, se: null, low: 2, high: null, reason: 'not identified: the surface is flat' },
    ],
  };

  it('has estimates to the digits that their errors allow', () => {
    expect(table(fit, 'estimates').slice(1)).toEqual([
      ['rate', '1.669', '0.017', '[1.631,1.709]', ''],
      ['lag', '3.142', '–', '[2,∞]', 'notidentified'],
    ]);
    expect(table(fit, 'fit')[1]).toEqual(['2', '14', '17.2', '0.9999', '123.5', '125.0']);
  });

  it.each([
    ['{"version": 1, "par', 'damaged'],
    [JSON.stringify({ ...fit, version: 2 }), 'later release'],
  ])('refuses %s', (text, message) => expect(() => typesetResults({ name: 'fit.json', text })).toThrow(message));
});
