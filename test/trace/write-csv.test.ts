import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTraces } from '../../src/load/traces.js';
import { textCell, textOfCell } from '../../src/trace/cells.js';
import { firstDifference } from '../../src/trace/queries.js';
import { names, SEEDED, traces } from './arbitrary.js';
import { faultOf, shown, traceOf, warningsOf, written } from './support.js';

const TABLE = { layout: 'table' };

describe('intervals', () => {
  test('a row for each interval, with false rows only for open atoms', () => {
    const rows = [
      ['mood(Kim,0.7)', 1, 2],
      ['rain', 0, 8, 'false'],
      ['wind', 0, 6],
      ['wind', 6, 9, 'false'],
    ];
    expect(written('a.csv', [traceOf(rows, { end: 8, open: ['wind'] })])).toBe(
      `atom,start,end,value\n"mood('Kim',0.7)",1,2,true\nwind,0,6,true\nwind,6,8,false\n`,
    );
  });

  test('several traces add a column, whose names are distinct and never formulas', () => {
    const trace = traceOf([['p', -1, 1]]);
    const text = written('a.csv', [trace.with({ name: '=1+1' }), trace, trace.with({ name: '=1+1' })]);
    expect(text).toBe("atom,start,end,value,trace\np,-1,1,true,'=1+1\np,-1,1,true,trace2\np,-1,1,true,'=1+1_2\n");
    expect(readTraces('a.csv', text).map(({ name }) => name)).toEqual(['=1+1', 'trace2', '=1+1_2']);
  });

  test.each([
    ['nothing', traceOf([['p', 0, 1]]), []],
    ['an empty end', traceOf([['p', 0, 1]], { end: 5 }), ['csv-loses-span']],
    [
      'an unknown stretch',
      traceOf(
        [
          ['p', 0, 1],
          ['q', 1, 2],
        ],
        { closed: [] },
      ),
      ['csv-loses-unknown'],
    ],
    ['an atom that is never known', traceOf([['p', 0, 1]], { open: ['q'] }), ['csv-loses-unknown']],
    [
      'nothing of an atom with a false row',
      traceOf(
        [
          ['p', 0, 1],
          ['p', 2, 3, 'false'],
        ],
        { closed: [] },
      ),
      [],
    ],
  ])('warns that it loses %s', (_, trace, codes) => {
    expect(warningsOf((options) => written('a.csv', [trace], options)).map(({ code }) => code)).toEqual(codes);
  });

  test('reads back as the same trace unless it warns', () => {
    fc.assert(
      fc.property(traces, fc.constantFrom('a.csv', 'a.tsv'), (trace, name) => {
        const codes = warningsOf((options) => written(name, [trace], options)).map(({ code }) => code);
        const span = codes.includes('csv-loses-span') ? trace : undefined;
        const [again] = readTraces(name, written(name, [trace]), { span });
        const isLost =
          firstDifference(trace, again) ??
          trace.data.open.find((atom) => again.isClosed(atom) && again.truthAt(atom, trace.start) === 'false');
        if (!codes.includes('csv-loses-unknown')) expect(isLost).toBeUndefined();
        const trueLines = (each) => shown(each).filter((line) => !/ (false|unknown)$/.test(line));
        expect(trueLines(again)).toEqual(trueLines(trace));
      }),
      SEEDED,
    );
  });
});

describe('tables', () => {
  test('a column for each state, and a last row as long as the one before it', () => {
    const rows = [
      ['mood(kim,-0.5)', 0, 1],
      ['mood(kim,2)', 1, 3],
      ['rain', 1, 2],
      ['wind', 0, 2, 'false'],
    ];
    expect(written('a.csv', [traceOf(rows, { end: 10, open: ['wind'] })], TABLE).split('\n')).toEqual([
      'time,mood(kim),rain,wind',
      ...['0,-0.5,false,false', '1,2,true,false', '2,2,false,', '3,,false,', '8,,false,', '9,,false,', ''],
    ]);
  });

  test('values that look like truth values stay values', () => {
    const trace = traceOf(
      [
        ['x(1)', 0, 1],
        ['say(yes)', 0, 1],
        ['time', 0, 1],
      ],
      { valued: ['say/1'] },
    );
    expect(written('a.csv', [trace], TABLE)).toBe("time,say,'time',x\n0,'yes',true,1.0\n0.5,'yes',true,1.0\n");
  });

  test('reads back as the same traces', () => {
    fc.assert(
      fc.property(fc.array(traces, { minLength: 1, maxLength: 2 }), (all) => {
        const again = readTraces('a.csv', written('a.csv', all, TABLE));
        expect(again.map((trace, i) => firstDifference(all[i], trace))).toEqual(all.map(() => undefined));
      }),
      SEEDED,
    );
  });

  test('one too large to write is refused', () => {
    const trace = traceOf(Array.from({ length: 1000 }, (_, i) => [`p(a${i})`, i, i + 1]));
    expect(faultOf(() => written('a.csv', [trace], { ...TABLE, limits: { fileSize: 1 } })).code).toBe('file-too-large');
  });
});

describe('in other programs', () => {
  test('every file is plain CSV, and no cell starts as a formula unless it is a number', () => {
    fc.assert(
      fc.property(traces, names, fc.constantFrom('intervals', 'table'), (trace, name, layout) => {
        const cells = parse(written('a.csv', [trace, trace.with({ name })], { layout }), { bom: true }).flat();
        expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('only a file with accents starts with the mark that Excel needs', () => {
    expect(written('a.csv', [traceOf([['p(zoë)', 0, 1]])])).toMatch(/^\ufeffatom/);
    expect(written('a.csv', [traceOf([['p(zoe)', 0, 1]])])).toMatch(/^atom/);
  });

  test.each([
    ['=SUM(A1)', "'=SUM(A1)"],
    [' @x', "' @x"],
    ['-2+3', "'-2+3"],
    ['-2.5e3', '-2.5e3'],
    ["'=a", "''=a"],
    ["='a'", "'='a'"],
    ['calm', 'calm'],
  ])('the text %j is the cell %j', (text, cell) => {
    expect([textCell(text), textOfCell(cell)]).toEqual([cell, text]);
  });
});
