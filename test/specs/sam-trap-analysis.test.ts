import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, checkReport, drawMargin, drawTree, load, search, simulate } from '../../src/index.js';
import { loadFile } from '../../src/node/sources.js';
import { ROOT } from '../support/cli.js';

const file = loadFile(join(ROOT, 'specs/sam-trap/analysis.leadsto'));
const diagnosis = (trace) => checkReport(file, trace, { properties: ['survives'] });

describe('the three questions of the manual', { timeout: 120_000 }, () => {
  test('Red needs time for seven of every eight beliefs', () => {
    const free = [{ name: 'budget', low: 0.75, high: 1 }];
    const [{ low, high, holds }, ...others] = search(file, { name: 'reasoning_time', free, budget: 8 }).boundaries;
    expect([low < 0.875, high >= 0.875, high - low < 0.01, holds, others]).toEqual([true, true, true, 'above', []]);
  });

  test('a site of shorter range brings the missile within a kilometre', () => {
    const { found, settings, trace } = search(file, { name: 'close_call', free: ['sam_range'], budget: 20 });
    expect([found, settings.sam_range < 16]).toEqual([true, true]);
    expect(drawMargin(file, trace, 'keeps_clear')).toContain('>keeps_clear<');
  });

  test.each([
    [{}, []],
    [{ fault: 'deaf_receiver' }, ['perceives_launch']],
    [{ surprise: 'on' }, ['stays_calm']],
  ])('under %o the tree finds %o', (settings, atFault) => {
    const { results, diagnostics } = diagnosis(simulate(file, { settings }));
    expect(results[0].relation.atFault).toEqual(atFault);
    expect(diagnostics.filter(({ code }) => code !== 'absent-atom')).toEqual([]);
    expect(drawTree(results).includes('fails, at fault')).toBe(atFault.length > 0);
  });

  test('and it finds a rule that another model has got wrong', () => {
    const sources = file.sources.map(({ name, text }) => ({
      name,
      text: text.replace(/(rule throw_chaff:[^]*?->>\[)0, 0/, '$120, 20'),
    }));
    const faulty = load(sources[0], { read: (name) => sources.find((source) => source.name === name)?.text });
    const [{ relation }] = check(file, simulate(faulty), { properties: ['survives'] });
    expect(relation.atFault).toEqual(['obeys throw_chaff']);
  });
});
