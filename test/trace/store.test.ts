import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePattern } from '../../src/core/parse-term.js';
import { atomsAt, cutTrace, filterTrace, firstDifference } from '../../src/trace/queries.js';
import { textTimeline } from '../../src/trace/text-timeline.js';
import { SEEDED } from './arbitrary.js';
import { faultOf, shown, traceOf } from './support.js';

const ATOMS = ['p', 'q(a)', 'q(b)', 'q(1)', 'q(2)'];
const row = fc
  .tuple(
    fc.constantFrom(...ATOMS),
    fc.nat(11),
    fc.integer({ min: 1, max: 3 }),
    fc.constantFrom('true', 'true', 'true', 'false'),
  )
  .map(([atom, start, length, truth]) => [atom, start, start + length, truth]);

test('rows in any order build the maximal intervals that they stand for, or contradict each other', () => {
  const inOrder = (key) => (rows) => rows.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
  const orders = fc.constantFrom(
    (rows) => rows,
    inOrder((each) => each[1]),
    inOrder(([atom, start]) => atom + (start + 10)),
  );
  fc.assert(
    fc.property(fc.array(row, { maxLength: 12 }), orders, (rows, order) => {
      const build = () => traceOf(order(rows), { start: 0, end: 14, open: [parsePattern('q(a)')] });
      const truthsAt = (atom, time) =>
        new Set(rows.filter(([a, from, to]) => a === atom && from <= time && time < to).map((each) => each[3]));
      const grid = ATOMS.map((atom) => Array.from({ length: 14 }, (_, time) => truthsAt(atom, time)));
      if (grid.flat().some(({ size }) => size > 1)) return void expect(faultOf(build).code).toBe('contradiction');
      const expected = ATOMS.flatMap((atom, i) =>
        [
          ...grid[i]
            .map(([truth = '-']) => truth[0])
            .join('')
            .matchAll(atom === 'q(a)' ? /t+|f+/g : /t+/g),
        ].map(({ 0: run, index }) => `${atom} ${index} ${index + run.length}${run[0] === 'f' ? ' false' : ''}`),
      );
      expect(shown(build())).toEqual(['0..14', ...expected.sort()]);
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns * 3 },
  );
});

const trace = traceOf(
  [
    ['rain', 0, 4],
    ['rain', 6.5, 7],
    ['wind', 2, 5],
    ['wind', 8, 10, 'false'],
    ...[0, 1, 2, 4, 7].map((value, i) => [`mood(kim,${value})`, 2 * i, 2 * i + (i === 2 ? 1 : 2)]),
  ],
  { open: ['wind'], valued: ['mood/2'] },
);

describe('queries', () => {
  test('the state at a time', () => {
    expect(atomsAt(trace, 4)).toEqual(['wind', { name: 'mood', args: ['kim', 2] }]);
    expect([-1, 0, 4, 10].map((time) => trace.truthAt('rain', time))).toEqual(['unknown', 'true', 'false', 'unknown']);
  });

  test('a part of a trace', () => {
    const part = cutTrace(filterTrace(trace, ['rain', parsePattern('mood(_,4)')]), { start: 3, end: 6.75 });
    expect(shown(part)).toEqual(['3..6.75', 'mood(kim,4) 6 6.75', 'rain 3 4', 'rain 6.5 6.75']);
    expect(faultOf(() => cutTrace(trace, { start: 10 })).code).toBe('bad-span');
  });

  test('the first difference', () => {
    expect(firstDifference(trace, trace)).toBeUndefined();
    const dry = filterTrace(trace, ['wind', parsePattern('mood/2')]);
    expect(firstDifference(trace, dry)).toEqual({ time: 0, atom: 'rain', left: 'true', right: 'false' });
  });
});

describe('a text timeline', () => {
  const lines = (options) => textTimeline(trace, options).trimEnd().split('\n');

  test('shows three truth values, and numbers as bars', () => {
    expect(lines({ width: 35 })).toEqual([
      'time       0         10',
      'mood(kim)  ▁▁▂▂▃ ▅▅██  0 to 7',
      'rain       ████··▌···',
      'wind       ░░███░░░··',
      '           █ true   ▌ partly true   · false   ░ unknown',
    ]);
  });

  test('shows only a window, and the atoms asked for even if they never hold', () => {
    expect(lines({ width: 32, only: ['rain', 'snow'], from: 6, to: 8, legend: false })).toEqual([
      'time  6         7         8',
      'rain  ·····█████··········',
      'snow  ····················',
    ]);
  });

  test('a long label goes whole on a line of its own, and leaves the bars their room', () => {
    const long = 'believes(red,future(incoming_air_to_air_missile))';
    expect(
      textTimeline(
        traceOf([
          [long, 0, 72],
          ['fires', 72, 150],
        ]),
        { width: 61, legend: false },
      ).split('\n'),
    ).toEqual([
      'time   0         30        60        90        120       150',
      long,
      `       ${'█'.repeat(24)}${'·'.repeat(26)}`,
      `fires  ${'·'.repeat(24)}${'█'.repeat(26)}`,
      '',
    ]);
  });

  test('bars line up after wide characters and separate accents', () => {
    const text = textTimeline(
      traceOf([
        ['田中太郎', 0, 10],
        ['zoe\u0308', 0, 10],
      ]),
      { width: 26, legend: false },
    );
    expect(text.normalize().split('\n').slice(1, 3).sort()).toEqual(['zoë       ██████████', '田中太郎  ██████████']);
  });

  test.each([
    [500000.25, 500034.5, '500000 to 500035'],
    [0.9999999971, 1, '0.9999999971 to 1'],
    [1, 3.21990575581318e24, '1 to 3.22e+24'],
    [0.5, 1234567.891, '0.5 to 1234568'],
  ])('the range from %d to %d reads %s', (low, high, note) => {
    const text = textTimeline(
      traceOf(
        [
          [`x(${low})`, 0, 1],
          [`x(${high})`, 1, 2],
        ],
        { valued: ['x/1'] },
      ),
    );
    expect(text.trimEnd().split('  ').at(-1)).toBe(note);
  });

  test('shares its rows out among the states', () => {
    const crowded = traceOf([...Array.from({ length: 50 }, (_, i) => [`at(p${i})`, 0, 1]), ['zap', 0, 1]]);
    const labels = textTimeline(crowded, { maxRows: 3, legend: false })
      .split('\n')
      .map((line) => line.split('  ')[0]);
    expect(labels).toEqual(['time', 'at(p0)', 'at(p1)', 'zap', 'and 48 more rows', '']);
  });

  describe('leads with what the hints name, then with what changes', () => {
    const rows = [
      ['a', 0, 9],
      ['b(p)', 0, 9],
      ['b(q)', 2, 3],
      ['c', 1, 2],
      ['mood(kim,1)', 0, 9],
      ['secret', 1, 2],
      ['z(p)', 0, 9],
    ];
    const panels = [
      ['z(_)', 'snow'],
      ['mood(kim,V)', 'z(p)'],
    ].map((texts) => ({ kind: 'timeline', patterns: texts.map((text) => parsePattern(text)) }));
    const labels = (maxRows, details) =>
      textTimeline(traceOf(rows, { valued: ['mood/2'], hints: { panels, hidden: ['secret'] }, ...details }), {
        maxRows,
        legend: false,
      })
        .trimEnd()
        .split('\n')
        .slice(1)
        .map((line) => line.split('  ')[0]);

    test.each([
      [2, ['z(p)', 'snow', 'and 5 more rows']],
      [5, ['z(p)', 'snow', 'mood(kim)', 'b(q)', 'c', 'and 2 more rows']],
      [9, ['z(p)', 'snow', 'mood(kim)', 'b(p)', 'b(q)', 'c', 'a']],
    ])('in %i rows', (maxRows, expected) => expect(labels(maxRows)).toEqual(expected));

    test('but shows just what a narrowed run recorded', () => {
      expect(labels(9, { replay: { sources: [], only: [] } })).toEqual([
        'z(p)',
        'mood(kim)',
        'b(p)',
        'b(q)',
        'c',
        'secret',
        'a',
      ]);
    });
  });
});
