import { describe, expect, test } from 'vitest';
import { writeClassicTraces } from '../../src/classic/write-trace.js';
import { simulate } from '../../src/engine/simulate.js';
import { TraceBuilder } from '../../src/trace/builder.js';
import { linesOf } from '../support/models.js';
import { conformanceFiles, dice, errorsOf, loadModel, readTraces } from './support.js';

const write = (traces) => [...writeClassicTraces(traces)].join('');
const runsOf = (text) => loadModel(text).models.map((model) => simulate(model).with({ name: model.runName }));
const summary = (trace) => {
  const { start, end, closed } = trace.data;
  return { start, end, closed, lines: linesOf(trace.intervals()) };
};
const linesIn = (text) => linesOf(readTraces(text)[0].intervals());

describe('reading', () => {
  test('gaps take the default of their atom', () => {
    const [trace] = readTraces(`atom_trace(a, a, [range(4, 5, unknown), range(1, 2, true)]).
      atom_trace('b(1)', b(1), [range(2, 3, false)]). cwa(a). times(0, 2, 9).`);
    expect([0, 1, 4, 8].map((time) => trace.truthAt('a', time))).toEqual(['false', 'true', 'unknown', 'false']);
    expect([0, 2].map((time) => trace.truthAt({ name: 'b', args: [1] }, time))).toEqual(['unknown', 'false']);
    expect([trace.start, trace.end]).toEqual([0, 9]);
  });

  test('ranges are cut to the span', () => {
    const text =
      'atom_trace(a, a, [range(20, 30, false), range(7, 20, true), range(mininf, 2, true)]). atom_trace(b, b, [range(3, maxinf, true)]).';
    expect(linesIn(`${text} times(1, 40, 9).`)).toEqual(['a 1 2 true', 'a 7 9 true', 'b 3 9 true']);
  });

  test('drift in a time is removed, even where it makes ranges overlap', () => {
    const ranges =
      'range(0.7999999999999999, 1.0000000000000002, true), range(0.3, 0.8, false), range(1e-009, 0.30000000000000004, true)';
    expect(linesIn(`atom_trace(a, a, [${ranges}]). times(0, 1, 0.9999999999999999).`)).toEqual([
      'a 0.3 0.8 false',
      'a 0.8 1 true',
      'a 1e-9 0.3 true',
    ]);
  });

  test('the drift of many small steps is removed', () => {
    let time = 0;
    const ranges = Array.from({ length: 40_000 }, (_, i) => `range(${time}, ${(time += 0.1)}, ${i % 2 === 0})`);
    const [trace] = readTraces(`atom_trace(a, a, [${ranges.reverse().join(', ')}]). times(0, 4000, 4000).`);
    expect([...trace.intervals()].filter(({ start }, i) => start !== i / 10)).toEqual([]);
  });

  test('fine times that are no drift are kept', () => {
    const text = (to) => `atom_trace(a, a, [range(4000.000000001, ${to}, true)]). times(0, 5000, 5000).`;
    expect(linesIn(text(4000.1))).toEqual(['a 4000.000000001 4000.1 true']);
    expect(
      linesIn('atom_trace(a, a, [range(1700000000.003, 1700000000.1230001, true)]). times(1.7e9, 0, 1.8e9).'),
    ).toEqual(['a 1700000000.003 1700000000.123 true']);
  });

  test('an atom is kept as it is written', () => {
    expect(
      linesIn("atom_trace('x', (in(a)| f(1+2, 2.0, - 1, [b], 'C')), [range(0, 1, true)]). times(0, 1, 1)."),
    ).toEqual(["in(a)|f(1+2,2,'-'(1),[b],'C') 0 1 true"]);
  });

  test('d and dnr repeat the display directives', () => {
    const directives = (d, dnr) => `${d}(_, show_atoms(a(_))). ${d}(_, sort_atoms_time). ${dnr}(a(X), X, 'A', level).`;
    const [trace] = readTraces(`${directives('d', 'dnr')} times(0, 1, 1).`);
    expect(trace.data.hints).toEqual(loadModel(directives('display', 'display_number_range')).models[0].hints);
  });

  test('the traces of a family keep their names and their constants', () => {
    const traces = readTraces(conformanceFiles('family.tr')[0].text);
    expect(traces.map(({ name, data }) => [name, data.parameters])).toEqual(
      [2, 3, 4].map((Wait) => [`post(${Wait})`, { Wait }]),
    );
    expect(linesOf(traces[2].intervals())).toEqual(['received 5 6 true', 'sent 0 1 true']);
  });

  test.each([
    ['atom_trace(a, a, [range(0, 1, tr', /^1: This trace is truncated: it ends in the middle of a term/],
    ['atom_trace(a, a, [range(0, 1, true)]).\n', /^1: This trace is truncated: it has no times/],
    ['model(m, 2).\ntrace(a).\ntimes(a, 0, 1, 1).', /^1: This file is truncated: it has 1 of its 2 traces/],
    ['times(0, 1, 1).\natom_trace(a, a, [range(0, 1, yes)]).', /^2: Expected range\(From, To, true\)/],
    ['atom_trace(a, a, [range(3, 1, true)]).', /^1: This range ends before it starts/],
    ['atom_trace(a, a, [range(0, soon, true)]).', /^1: Expected a time, but found soon/],
    ['atom_trace(a, f(X), []).', /^1: Expected a ground atom, but found f\(X\)/],
    ['times(5, 5, 1).', /^1: A trace cannot run from 5 to 1/],
    [':- halt.', /^1: The Prolog directive halt is not supported/],
    ['leadsto(a, b, unit).', /^1: leadsto\(a, b, unit\) does not belong in a trace/],
    [
      'atom_trace(a, a, [range(0, 2, true)]).\natom_trace(a, a, [range(1, 3, false)]).\ntimes(0, 3, 3).',
      /^2: a is false in row 2 but true in row 1/,
    ],
  ])('refuses %s', (text, message) =>
    expect(errorsOf(() => readTraces(text))).toEqual([expect.stringMatching(message)]),
  );

  test('an unknown statement is passed over with a warning, and a misspelt one is refused', () => {
    const warnings = [];
    const [trace] = readTraces('saved_by(kim).\ntimes(0, 3, 3).', {
      onWarning: ({ message }) => warnings.push(message),
    });
    expect([trace.end, warnings]).toEqual([3, ['saved_by/1 is not a known statement, and is passed over.']]);
    expect(errorsOf(() => readTraces('atom_trac(a, a, []).'))[0]).toMatch(/Did you mean atom_trace/);
  });

  test('a file that is cut anywhere is refused', () => {
    const text = conformanceFiles('family.tr')[0].text.trimEnd();
    for (let length = 0; length < text.length; length++)
      expect(
        errorsOf(() => readTraces(text.slice(0, length))),
        text.slice(0, length),
      ).toEqual([expect.stringContaining('truncated')]);
  });
});

describe('writing', () => {
  test('lists ranges latest first, with the gaps filled', () => {
    const trace = new TraceBuilder()
      .add({ name: 'seen', args: ['a'] }, 1, 4)
      .build({ start: 0, end: 9, closed: [{ variable: '_' }] });
    expect(write([trace]).split('\n').slice(1)).toEqual([
      "atom_trace('seen(a)', seen(a), [range(4, 9, false), range(1, 4, true), range(0, 1, false)]).",
      'cwa(_).',
      'times(0, 9, 9).',
      '',
    ]);
  });

  test.each(conformanceFiles('.lt'))('the runs of $name come back the same', ({ text }) => {
    const traces = runsOf(text);
    const again = readTraces(write(traces));
    expect(again.map(summary)).toEqual(traces.map(summary));
    expect(again.map(({ name, data }) => [name, data.hints ?? {}])).toEqual(
      traces.map(({ name, data }) => [name, data.hints ?? {}]),
    );
  });

  test('a family is written as the classic tool writes it', () => {
    const [model, saved] = ['family.lt', 'family.tr'].map((name) => conformanceFiles(name)[0].text);
    const statements = (text) =>
      text
        .replace(/^(content|times).*\n/gm, '')
        .split('\n')
        .sort();
    expect(statements(write(runsOf(model)))).toEqual(statements(saved));
  });

  test('any atom comes back the same', () => {
    const { pick, below, times } = dice(1);
    const names = [
      'a',
      'Kim',
      "it's",
      'x,y',
      'a\\b',
      'two\nlines',
      '',
      ' ',
      '_',
      '[]',
      '|',
      '-',
      '+',
      ':',
      '*',
      '/',
      'mod',
      'not',
      'is',
      'dynamic',
      'é',
      '‘q’',
      '%',
      '/*',
      '.',
      '1',
    ];
    const term = (depth) =>
      depth === 0 || below(3) === 0
        ? pick([...names, 0, -1, 2.5, 1e-9, -1e21])
        : { name: pick(names), args: times(1 + below(2), () => term(depth - 1)) };
    for (let i = 0; i < 400; i++) {
      const atom = { name: pick(names.filter((name) => name !== '[]')), args: times(1 + below(2), () => term(2)) };
      const text = write([new TraceBuilder().add(atom, 0, 1).build()]);
      expect([...readTraces(text)[0].intervals()][0].atom, text).toEqual(atom);
    }
  });
});
