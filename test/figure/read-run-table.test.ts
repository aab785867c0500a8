import { describe, expect, test } from 'vitest';
import { drawMeasure } from '../../src/figure/draw-measure.js';
import { parseRunTable, type RunTableOptions } from '../../src/figure/read-run-table.js';
import { estimate } from '../../src/figure/run-table.js';

const read = (lines: string[], options?: RunTableOptions) => parseRunTable(lines.join('\n'), 'runs.csv', options);

const WRITTEN = [
  'run,rate,on,who,repeat,seed,status,top,calm,vacuous,message',
  '1,0.5,true,Zoë,1,1,ok,1234.5,holds,,',
  '2,1.125,false,Al,1,1,ok,,fails,,',
];
const GERMAN = [
  'run;rate;on;who;repeat;seed;status;top;calm;vacuous;message',
  '1;0,50;WAHR;Zoë;1;1;ok;1.234,5;holds;;',
  '2;1,125;FALSCH;Al;1;1;ok;#NV;fails;;',
];

describe('a table of runs reads the same', () => {
  test.each<[string, string | Uint8Array]>([
    ['as it was written', WRITTEN.join('\n')],
    ['with semicolons, decimal commas and Windows-1252', Buffer.from(GERMAN.join('\r\n'), 'latin1')],
    ['as Unicode text', Buffer.from(`\ufeff${WRITTEN.join('\r\n').replaceAll(',', '\t')}`, 'utf16le')],
    ['with a mark, a title and empty rows', `\ufeffsep=;\nMy sweep;;\n;;\n${GERMAN.join('\n;;;\n')}\n\n`],
    [
      'in capitals',
      WRITTEN.join('\n').replace(/true|false|holds|fails|ok|seed|status|run/g, (word) => word.toUpperCase()),
    ],
    ['with row names and empty columns', WRITTEN.map((line, i) => `${i || ''},${line},,`).join('\n')],
    ['sorted another way', [WRITTEN[0], WRITTEN[2], WRITTEN[1]].join('\n')],
    ['with separate accents and wide digits', WRITTEN.join('\n').normalize('NFD').replace('1234', '１２３４')],
  ])('%s', (_, content) => {
    expect(parseRunTable(content, 'runs.csv')).toMatchObject({
      parameters: ['rate', 'on', 'who'],
      outcomes: ['top', 'calm'],
      rows: [
        { rate: '0.5', on: 'true', who: 'Zoë', status: 'ok', top: '1234.5', calm: 'holds' },
        { rate: '1.125', on: 'false', who: 'Al', status: 'ok', top: '', calm: 'fails' },
      ],
    });
  });
});

test('names stay as they are, though a spreadsheet has such words too', () => {
  const { parameters, rows } = read([
    'run,variant,ground,condition,seed,status,top',
    '1,10%,sand,None,1,ok,1',
    "2,20%,rock,'=a,1,ok,2",
  ]);
  expect(parameters.map((name) => rows.map((row) => row[name]).join(' '))).toEqual(['10% 20%', 'sand rock', 'None =a']);
});

test('a column added after the remarks can be drawn, and truth values give a share', () => {
  const { outcomes, rows } = read(['a,seed,status,vacuous,message,high', '1,1,ok,,,TRUE', '1,2,ok,,,FALSE']);
  expect([outcomes, estimate(rows, 'high', 'ci')?.mean]).toEqual([['high'], 0.5]);
});

test('a number that could mean two things needs --decimal', () => {
  const lines = ['a,seed,status,top', '1,1,ok,"1,234"'];
  expect(() => read(lines)).toThrow('1,234 could mean 1.234 or 1234');
  expect(read(lines, { decimal: 'comma' }).rows[0].top).toBe('1.234');
  expect(read(lines, { decimal: 'point' }).rows[0].top).toBe('1234');
});

test.each([
  ['row 3: 12.345.678 has points between thousands', 'a;seed;status;top', '1;1;ok;0.25', '2;1;ok;12.345.678'],
  ['but 01. Mai in another', 'a;seed;status;top', '1;1;ok;0,25', '2;1;ok;01. Mai'],
  ['but #VALUE! in another', 'a,seed,status,top', '1,1,ok,0.25', '2,1,ok,#VALUE!'],
  ['row 3: this is no run', 'a,seed,status,top', '1,1,ok,2', 'Note,,,2'],
  ['columns have been moved', 'top,status,seed,a', '2,ok,1,1'],
  ['Two columns are both top', 'a,seed,status,top,top', '1,1,ok,2,3'],
  ['no seed and status columns', 'atom,start,end', 'rain,0,1'],
  ['has no runs', 'a,seed,status,top'],
])('refuses with "%s"', (message, ...lines) => {
  expect(() => drawMeasure(read(lines), { measure: 'top' })).toThrow(message);
});
