import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { convertClassic } from '../../src/classic/convert.js';
import { loadLeadsto } from '../../src/language/load.js';
import { check } from '../../src/ttl/check.js';
import { randomProperties, randomTraces } from './random-properties.js';
import { brief, conformanceFiles, loadProperties, readTraces, SCALE } from './support.js';

const convert = (text) => convertClassic({ name: 'properties.fm', text });
const propertiesOf = (text) => loadLeadsto({ name: 'properties.leadsto', text }).properties;
const fileOf = (name) => conformanceFiles(name)[0].text;

function verdictsOf(properties, traces) {
  const { results, refused } = check(properties, traces, { evidence: false });
  // One that reads no trace is checked on each, with the same verdict.
  return Object.fromEntries([
    ...results.map(({ property, verdict }) => [property, verdict]),
    ...refused.map(({ property, messages }) => [property, messages[0]]),
  ]);
}

describe('a converted property gives the same verdict', () => {
  const rows = parse(fileOf('verdicts.csv'), { columns: true });

  test.each([...new Set(rows.map(({ file }) => file))])('%s', (file) => {
    const own = rows.filter((row) => row.file === file);
    const traces = own[0].traces.split(' ').flatMap((name) => readTraces(fileOf(name)));
    const expected = Object.fromEntries(own.map(({ property, verdict }) => [property, verdict]));
    expect(verdictsOf(propertiesOf(convert(fileOf(file)).text), traces)).toEqual(expected);
  });

  test('random properties on random traces', { timeout: 120_000 * SCALE }, () => {
    for (let seed = 0; seed < 6 * SCALE; seed++) {
      const classic = randomProperties(seed, 10);
      const { text } = convert(classic);
      const [theirs, ours] = [loadProperties(classic).properties, propertiesOf(text)];
      for (const traces of [0, 1, 2].map((i) => randomTraces(3 * seed + i)))
        expect(verdictsOf(ours, traces), `seed ${seed}\n${classic}\n${text}`).toEqual(verdictsOf(theirs, traces));
    }
  });
});

describe('converted properties', () => {
  test('keep their names and comments, and use plain times where those mean the same', () => {
    const { text, warnings } = convert(`sortdef(road, [main, side]).
constant(patience, 12).
% A light is green.
denotes(green_at(r:road, t:interval), holds(state(trace1, time(t)), green(r), true)).
denotes(served, exists([t:interval], and(green_at(side, t), begin(t) =< patience))). % soon enough
denotes(fair, forall([t:interval], implies(green_at(main, t), exists([u:interval >= t], green_at(side, u))))).
`);
    expect(warnings).toEqual([]);
    expect(text).toBe(`sort Road = main, side
param patience = 12
# A light is green.
property green_at(R, T: time): green(R) at T in trace1
property served: exists T: time: green_at(side, T) and T <= patience  # soon enough
property fair: forall T: time: green_at(main, T) implies exists U: time: U >= T and green_at(side, U)
`);
  });

  test('say when they rest on an assumption', () => {
    const { warnings } = convert(fileOf('learning.fm'));
    expect(warnings.map(brief)).toEqual([
      '2: The verdict may differ on a trace in which skill turns between false and unknown.',
      expect.stringMatching(
        /^2: Here and below, a time that is used on several traces ranges over the span that they share/,
      ),
    ]);
  });

  test.each([
    ['denotes(odd, exists([t:interval], t mod 2 = 1)).', 'It counts numbered intervals'],
    [
      'denotes(odd, exists([t:interval], holds(state(trace1, time(t)), step(t), true))).',
      'It counts numbered intervals',
    ],
    ['denotes(odd, missing).', 'There is no property named missing'],
    ['denotes(odd, and(true, )).', 'Expected a term'],
    ['denotes(odd, external(x)).', 'external(x) calls Prolog'],
  ])('leave out %s, and say so at its line', (classic, reason) => {
    const { text, warnings } = convert(`denotes(first, true).\n${classic}\ndenotes(other, false).`);
    expect(warnings.map(brief)).toEqual([expect.stringContaining(`2: This is left out. ${reason}`)]);
    expect(text).toContain(`#   ${classic}\n`);
    expect(propertiesOf(text).map(({ name }) => name)).toEqual(['first', 'other']);
  });
});
