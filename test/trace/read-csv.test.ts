import { describe, expect, test } from 'vitest';
import { parsePattern } from '../../src/core/parse-term.js';
import { readTraces } from '../../src/load/traces.js';
import { csv, faultOf, shown, warningsOf } from './support.js';

const utf16 = (text) => Buffer.from(text, 'utf16le');
const quoted = (cell) => `"${cell}"`;
const join = (rows, delimiter = ',', end = '\n') =>
  rows.map((row) => row.map((cell) => (cell.includes(delimiter) ? quoted(cell) : cell)).join(delimiter) + end).join('');
const cells = (text) => text.split('\n').map((line) => line.trim().split(/ {2,}/));

const SAMPLES = {
  intervals: {
    rows: cells(`atom  start  end  value
      rain  0  1.5  true
      mood(zoë,-0.25)  1.5  4  true
      says(a,'x,y')  2  3  true
      wind  3  4  false`),
    times: [1, 2],
    expected: ['0..4', 'mood(zoë,-0.25) 1.5 4', 'rain 0 1.5', "says(a,'x,y') 2 3", 'wind 3 4 false'],
  },
  table: {
    rows: cells(`time  rain  mood(zoë)  hears(a,b)
      0  true  -0.25  false
      1.5  false  NA  true
      2  false  1200.5  true`),
    times: [0],
    expected: ['0..2.5', 'hears(a,b) 1.5 2.5', 'mood(zoë,-0.25) 0 1.5', 'mood(zoë,1200.5) 2 2.5', 'rain 0 1.5'],
  },
  events: {
    rows: cells(`time  atom
      0  ring
      1.5  greets(zoë,bo)
      4  ring`),
    times: [0],
    expected: ['0..5', 'greets(zoë,bo) 1.5 2.5', 'ring 0 1', 'ring 4 5'],
  },
};

const body = (change) => (rows, times) =>
  rows.map((row, i) => (i === 0 ? row : row.map((cell, j) => change(cell, times.includes(j)))));
const withTimes = (write) => body((cell, isTime) => (isTime ? write(Number(cell)) : cell));
const decimalCommas = body((cell) => (/^-?[\d.]+$/.test(cell) ? cell.replace('.', ',') : cell));
const seconds = (time) => time.toFixed(1).padStart(4, '0');
const header = (change) => (rows) => [rows[0].map(change), ...rows.slice(1)];
const truths = (yes, no) => body((cell) => ({ true: yes, false: no })[cell] ?? cell);
const rowsThen = (change, delimiter) => (rows, times) => join(change(rows, times), delimiter);

const VARIANTS = {
  clean: (rows) => join(rows),
  semicolons: (rows) => join(rows, ';'),
  tabs: (rows) => join(rows, '\t'),
  'semicolons and decimal commas': rowsThen(decimalCommas, ';'),
  'tabs and decimal commas': rowsThen(decimalCommas, '\t'),
  'quoted decimal commas': rowsThen(decimalCommas),
  'every cell quoted': (rows) => rows.map((row) => row.map(quoted).join()).join('\n'),
  'no cell quoted': (rows) => rows.map((row) => row.join()).join('\n'),
  'a byte order mark': (rows) => `\ufeff${join(rows)}`,
  'UTF-16': (rows) => utf16(`\ufeff${join(rows, '\t', '\r\n')}`),
  'UTF-16, big end first and unmarked': (rows) => utf16(join(rows)).swap16(),
  'Windows-1252': (rows) => Buffer.from(join(rows), 'latin1'),
  'decomposed accents': (rows) => join(rows).normalize('NFD'),
  'CR LF': (rows) => join(rows, ',', '\r\n'),
  'CR alone': (rows) => join(rows, ',', '\r'),
  'upper-case headers': rowsThen(header((cell) => cell.toUpperCase())),
  'title-case headers': rowsThen(header((cell) => cell.replace(/(^|[(,])\w/g, (start) => start.toUpperCase()))),
  'a unit in a header': rowsThen(header((cell) => cell.replace(/^(time|start|end)$/, '$1 (s)'))),
  'headers as R mangles them': rowsThen(header((cell) => cell.replace(/[(,)]/g, '.'))),
  'spaces everywhere': rowsThen((rows) => rows.map((row) => row.map((cell) => ` ${cell.replace(/\(|\)/g, ' $& ')} `))),
  'wide brackets': (rows) =>
    join(rows)
      .replace(/\(zoë\)/, '（zoë）')
      .replace('(zoë,bo)', '(zoë，bo)'),
  'columns reversed': rowsThen((rows) => rows.map((row) => row.toReversed())),
  'rows reversed': rowsThen((rows) => [rows[0], ...rows.slice(1).reverse()]),
  'a title': (rows) => `Study 3, time, and more\nsep=,\n\n${join(rows)}`,
  'empty rows and comments': (rows) => `,,,\n${join(rows, ',', '\n\n,,,\n# a note, with a comma\n')}`,
  'empty last columns': (rows) => join(rows, ',', ',,\n'),
  'the header again': rowsThen((rows) => [...rows.slice(0, 2), rows[0], ...rows.slice(2)]),
  'a row twice': rowsThen((rows) => [...rows, rows[1]]),
  'row names': rowsThen((rows) => rows.map((row, i) => [i ? String(i) : '', ...row])),
  'row names of pandas': rowsThen((rows) => rows.map((row, i) => [i ? String(i) : 'Unnamed: 0', ...row])),
  'row names of write.table': (rows) =>
    rows.map((row, i) => [...(i ? [i] : []), ...row].map(quoted).join(' ')).join('\n'),
  'a column of notes': rowsThen((rows) => rows.map((row, i) => [...row, i ? '"a note; ""so""\nlong"' : 'Notes'])),
  'TRUE and FALSE': rowsThen(truths('TRUE', 'FALSE')),
  'Yes and No': rowsThen(truths('Yes', 'No')),
  'WAHR and FALSCH': rowsThen(truths('WAHR', 'FALSCH')),
  '1 and 0': rowsThen(truths('1', '0')),
  'empty for NA': rowsThen(body((cell) => cell.replace('NA', ''))),
  'ISO timestamps': rowsThen(withTimes((time) => `2024-03-01T09:30:${seconds(time)}Z`)),
  'timestamps in two zones': rowsThen(
    withTimes((t) => `2024-03-01 ${t ? '10' : '09'}:30:${seconds(t)}${t ? '+01:00' : 'Z'}`),
  ),
  'timestamps with slashes': rowsThen(withTimes((time) => `03/01/2024 9:30:${seconds(time)} PM`)),
  'clock times': rowsThen(withTimes((time) => `09:30:${seconds(time)}`)),
  'a stopwatch': rowsThen(withTimes((time) => `00:${seconds(time)}`)),
  exponents: rowsThen(withTimes((time) => time.toExponential(2).toUpperCase())),
};

describe.each(Object.entries(SAMPLES))('%s', (_, { rows, times, expected }) => {
  test.each(Object.entries(VARIANTS))('reads alike with %s', (_name, vary) => {
    expect(csv(vary(rows, times))).toEqual(expected);
  });
});

const INTERVALS = 'atom,start,end,value\n';

describe('intervals', () => {
  test('an atom is false between its rows, unless it has false rows or is declared open', () => {
    const text = `${INTERVALS}p(a),0,1,true\np(b),0,1,true\np(b),4,5,false\nq,0,1,true`;
    const [trace] = readTraces('a.csv', text, { openAtoms: [parsePattern('q')] });
    const atoms = ['p(a)', 'p(b)', 'q', 'never'].map((atom) => parsePattern(atom));
    expect(atoms.map((atom) => trace.truthAt(atom, 2))).toEqual(['false', 'unknown', 'unknown', 'false']);
  });

  test.each([
    [
      'touching and overlapping rows are one',
      `${INTERVALS}p,0,1,true\np,1,3,true\np,2,2.5,true`,
      {},
      ['0..3', 'p 0 3'],
    ],
    ['the value column may be left out', 'Behavior,Onset,Offset\nlook,1,2', {}, ['1..2', 'look 1 2']],
    ['a duration stands for the end', 'atom,start,duration\np,0.1,0.2', {}, ['0.1..0.3', 'p 0.1 0.3']],
    ['a duration in its own unit', 'atom,start (s),duration (ms)\np,1,250', {}, ['1..1.25', 'p 1 1.25']],
    [
      'numbers as values',
      `${INTERVALS}x(a),0,1,1\nx(a),1,2,NA\nx(a),2,3,0.5`,
      {},
      ['0..3', 'x(a,0.5) 2 3', 'x(a,1) 0 1'],
    ],
    ['names as values', `${INTERVALS}sky,0,1,clear`, { valued: ['sky'] }, ['0..1', 'sky(clear) 0 1']],
    ['a value after =', `${INTERVALS}mood(kim) = 0.7,0,1,true`, {}, ['0..1', 'mood(kim,0.7) 0 1']],
    ['a missing truth value', `${INTERVALS}p,0,1,true\np,1,2,NA`, {}, ['0..2', 'p 0 1', 'p 1 2 unknown']],
    ['a span', `${INTERVALS}p,2,20,true\nq,5,NA,true`, { span: { start: 0, end: 9 } }, ['0..9', 'p 2 9', 'q 5 9']],
    ['endless rows', `${INTERVALS}p,-inf,maxinf,true\nq,1,2,true`, {}, ['1..2', 'p 1 2', 'q 1 2']],
    ['instants', `${INTERVALS}p,2,2,true`, { eventDuration: 0.5 }, ['2..2.5', 'p 2 2.5']],
    ['other headers', 'what,a,b\np,1,2', { columns: { What: 'atom', a: 'start', b: 'end' } }, ['1..2', 'p 1 2']],
    ['names with spaces', `${INTERVALS}at(Jean-Luc, New York),0,1,true`, {}, ['0..1', "at('Jean-Luc','New York') 0 1"]],
    ['known states', `${INTERVALS}Door Open,0,1,true`, { signatures: ['door_open/0'] }, ['0..1', 'door_open 0 1']],
    ['no rows', INTERVALS, {}, ['0..0']],
  ])('%s', (_, text, options, expected) => {
    expect(csv(text, options)).toEqual(expected);
  });

  test('a trace column gives several traces, in the order of the file', () => {
    const traces = readTraces('a.csv', 'trace,atom,start,end\nb,p,0,1\na,p,5,6\nb,q,1,2');
    expect(traces.map((trace) => [trace.name, ...shown(trace)])).toEqual([
      ['b', '0..2', 'p 0 1', 'q 1 2'],
      ['a', '5..6', 'p 5 6'],
    ]);
  });
});

describe('tables', () => {
  test.each([
    ['a missing truth is unknown', 'time,p\n0,true\n1,\n2,false', {}, ['0..3', 'p 0 1', 'p 2 3 false']],
    ['a column that is never true stays', 'time,p\n0,false\n1,false', {}, ['0..2', 'p 0 2 false']],
    ['false cells for an input', 'time,p\n0,true\n1,false', { keepFalse: true }, ['0..2', 'p 0 1', 'p 1 2 false']],
    ['1.0 is a value', 'time,x\n0,1.0\n1,0.0', {}, ['0..2', 'x(0) 1 2', 'x(1) 0 1']],
    ['1.0 for a known truth', 'time,x\n0,1.0\n1,0.0', { signatures: ['x/0'] }, ['0..2', 'x 0 1']],
    ['1 for a known value', 'time,x\n0,1\n1,0', { signatures: ['x/1'] }, ['0..2', 'x(0) 1 2', 'x(1) 0 1']],
    ['1 beside values', 'time,x(a),x(b)\n0,1,2', {}, ['0..1', 'x(a,1) 0 1', 'x(b,2) 0 1']],
    ['names', 'time,say\n0,no\n1,hello there', {}, ['0..2', "say('hello there') 1 2", 'say(no) 0 1']],
    [
      'headers of words',
      'Time,Heart Rate,mood(Kim)\n0,60,50%',
      {},
      ['0..1', 'heart_rate(60) 0 1', "mood('Kim',0.5) 0 1"],
    ],
    ['a known header', 'time,HEART-RATE\n0,60', { signatures: ['heartRate/1'] }, ['0..1', 'heartRate(60) 0 1']],
    ['names that could be answers', 'time,way\n0,N\n1,S', {}, ['0..2', "way('N') 0 1", "way('S') 1 2"]],
    [
      'units',
      'time,Speed (km/h),heat [C],x(a) (m),y (a)\n0,2,3,4,5',
      {},
      ['0..1', 'heat(3) 0 1', 'speed(2) 0 1', 'x(a,4) 0 1', 'y(a,5) 0 1'],
    ],
    ['rows of one time', 'time,x,y\n0,2,\n0,,3', {}, ['0..1', 'x(2) 0 1', 'y(3) 0 1']],
    ['states with the names of roles', 'time,state,stop\n0,calm,true', {}, ['0..1', 'state(calm) 0 1', 'stop 0 1']],
    ['tenths', 'time,p\n0.1,0\n0.2,1', {}, ['0.1..0.3', 'p 0.2 0.3']],
    ['drift', 'time,p\n0.2,0\n0.30000000000000004,1', {}, ['0.2..0.4', 'p 0.3 0.4']],
  ])('%s', (_, text, options, expected) => {
    expect(csv(text, options)).toEqual(expected);
  });
});

describe('event logs', () => {
  test.each([
    [
      'no event overlaps a later one',
      'time,event\n0,a\n0.25,b\n3,a',
      {},
      ['0..3.25', 'a 0 0.25', 'a 3 3.25', 'b 0.25 0.5'],
    ],
    ['a given duration', 'time,event\n0,a\n1,a', { eventDuration: 0.1 }, ['0..1.1', 'a 0 0.1', 'a 1 1.1']],
    ['a row without an event', 'time,event\n0,a\n1,NA\n2,\n3,b', {}, ['0..4', 'a 0 1', 'b 3 4']],
    [
      'changes last until the next',
      'time,variable,value\n5,door,false\n0,door,true\n1,x,0.5\n3,x,1\n2,ring,',
      {},
      ['0..6', 'door 0 5', 'ring 2 3', 'x(0.5) 1 3', 'x(1) 3 6'],
    ],
  ])('%s', (_, text, options, expected) => {
    expect(csv(text, options)).toEqual(expected);
  });
});

describe('numbers and times', () => {
  const log = (...times) => `time;event\n${times.map((time, i) => `${time};e${i}`).join('\n')}`;
  const startsOf = (text, options) => [...readTraces('a.csv', text, options)[0].intervals()].map(({ start }) => start);

  test.each([
    [['1700000000.123', '1700000000.124'], {}, [1700000000.123, 1700000000.124]],
    [['1700000000.123', '1700000001'], { timeOrigin: '1700000000' }, [0.123, 1]],
    [['0', '0.000000000001', '0.5'], {}, [0, 1e-12, 0.5]],
    [['−2', '+3'], {}, [-2, 3]],
    [['1,250', '2'], {}, [1.25, 2]],
    [['1.250', '2'], {}, [1.25, 2]],
    [['1', '1.250', '0,5'], {}, [1, 1250, 0.5]],
    [['1,250', '0.5'], {}, [1250, 0.5]],
    [['1.250'], { decimal: 'comma' }, [1250]],
    [['1.234,5', '1 000 000', "2'000"], {}, [1234.5, 1e6, 2000]],
    [['2024-02-28T23:59:59.000000001', '2024-03-01'], {}, [0, 86400.999999999]],
    [['2024-03-01 09:00', '2024-03-01 10:30'], { timeUnit: 'hours', timeOrigin: '2024-03-01 08:00' }, [1, 2.5]],
    [['01/02/2024', '13/02/2024'], { timeUnit: 'days' }, [0, 12]],
    [['01/02/2024', '02/13/2024'], { timeUnit: 'days' }, [0, 42]],
    [['01/02/2024', '02/02/2024'], { timeUnit: 'days', dateOrder: 'mdy' }, [0, 31]],
    [['01.02.2024', '2 Feb 2024', 'Sat, February 3, 2024'], { timeUnit: 'days' }, [0, 1, 2]],
    [['1970-01-01 00:00:05', '1970-01-01 00:00:07'], {}, [5, 7]],
    [
      ['2024-03-01T09:00:07.5Z', '2024-03-01T09:00:59Z', '2024-03-01T09:00:08-01:00', '2024-03-01T09:01:00Z'],
      {},
      [0, 51.5, 3600.5, 52.5],
    ],
    [['0:00:05', '25:00:00'], {}, [5, 90000]],
    [['11:59:59 AM', '12:00:01 PM'], {}, [0, 2]],
    [['23:59:50', '00:00:10'], { timeOrigin: '23:59:00' }, [50, 70]],
  ])('%j with %j', (times, options, expected) => {
    expect(startsOf(log(...times), options)).toEqual(expected);
  });

  test('a date may have a column of its own', () => {
    expect(startsOf('date,time,event\n2024-03-01,23:59:50,a\n2024-03-02,00:00:10,b')).toEqual([0, 20]);
  });

  test('each trace counts from its own first timestamp', () => {
    const traces = readTraces('a.csv', 'trace,time,event\na,2024-03-01T09:00:00,p\nb,2024-05-07T14:00:00,p');
    expect(traces.map(({ start }) => start)).toEqual([0, 0]);
  });
});

test.each([
  ['', 'empty-file', undefined, /empty/],
  ['PK\x03\x04abc', 'not-csv', undefined, /workbook/],
  ['p,0,1\nq,1,2', 'no-header', 1, /row 1 has p, 0, 1/],
  ['atom,start,edn,value\np,0,1,true', 'no-header', 1, /atom, start, edn, value/],
  ['time,Time,p\n0,0,1', 'duplicate-column', 1, /columns 1 and 2/],
  ['time,p,P\n0,0,1', 'duplicate-column', 1, /both p/],
  [`${INTERVALS}p,0,5,true\np,3,4,false`, 'contradiction', 3, /p is false in row 3 but true in row 2, both at time 3/],
  [`${INTERVALS}x,0,5,2\nx,3,4,7`, 'contradiction', 3, /x is 7 here but 2 in row 2/],
  ['time,x\n0,2\n1,3\n0,4', 'contradiction', 4, /x is 4 here but 2 in row 2/],
  ['time,atom,value\n0,p,true\n0,p,false', 'contradiction', 3, /row 2/],
  [`${INTERVALS}p,5,2,true`, 'bad-interval', 2, /ends at 2, before it starts at 5/],
  [`${INTERVALS}p,0,,true`, 'missing-time', 2, /its end is missing/],
  [`${INTERVALS},0,1,true`, 'missing-atom', 2, /atom is missing/],
  [`${INTERVALS}p,soon,2,true`, 'bad-time', 2, /soon is not a time/],
  [`${INTERVALS}p,0,1,maybe`, 'bad-truth', 2, /maybe is not a truth value/],
  [`${INTERVALS}p(a,0,1,true`, 'bad-term', 2, /a \) is missing/],
  [`${INTERVALS}"p(a,)",0,1,true`, 'bad-term', 2, /missing before \)/],
  [`${INTERVALS}5,0,1,true`, 'bad-term', 2, /is a number/],
  [`${INTERVALS}p,0,5,1,5,true`, 'extra-cells', 2, /6 cells, and the header 4/],
  [`${INTERVALS}p,0,1,true\nq,0,1`, 'truncated-trace', 3, /stops in the middle/],
  [`${INTERVALS}p,0,1,true\n"q(a,`, 'unclosed-quote', 3, /never closed/],
  [`${INTERVALS}p(${'f('.repeat(400)}a${')'.repeat(401)},0,1,true`, 'limit-nesting', 2, /300 deep/],
  ['time,p\n0,true\n1,ture', 'mixed-values', 3, /p is ture here, but true in row 2/],
  ['time,x\n0,2.5\n1,#DIV/0!', 'mixed-values', 3, /#DIV\/0! here, but 2.5 in row 2/],
  ['time,x\n0,1e999', 'bad-number', 2, /too large/],
  ['time,x\n0,"1,234"', 'ambiguous-number', 2, /could mean 1.234 or 1234/],
  ['time,event\n01/02/2024,a\n02/02/2024,b', 'ambiguous-date', 2, /day or the month first/],
  ['time,event\n2024-02-30,a', 'bad-time', 2, /not a day of the calendar/],
  ['time,event\n23:59:00,a\n00:01:00,b', 'ambiguous-time', undefined, /midnight/],
  ['time,event\n5,a\n09:30:00,b', 'mixed-times', 3, /a clock time, but row 2 has a number/],
  ['time,event\n2024-03-01T09:00Z,a\n2024-03-01T09:00,b', 'mixed-times', 3, /without a time zone/],
])('refuses %j', (text, code, line, message) => {
  expect(faultOf(() => csv(text))).toMatchObject({ code, file: 'data.csv', message: expect.stringMatching(message) });
  expect(faultOf(() => csv(text)).line).toBe(line);
});

test('a contradiction between participants suggests the flag that parts them', () => {
  const text = 'participant,time,x\n1,0,2\n2,0,3';
  expect(faultOf(() => csv(text)).suggestion).toContain('--column "participant=trace"');
  expect(readTraces('a.csv', text, { columns: { participant: 'trace' } })).toHaveLength(2);
});

test.each([
  [`${INTERVALS}p,0,1,true\nq,0,1,TRUE`, []],
  [`${INTERVALS}p,1,1,true\np,2,2,true`, ['empty-interval']],
  [`${INTERVALS}p,0,1,`, ['missing-value']],
  ['subject,atom,start,end\n1,p,0,1', ['unread-column']],
  ['time,actor,event\n0,ann,waves', ['unread-column']],
  ['time,event\n0,a\n1,a', ['joined-events']],
  ['time;x\n0;12.000', ['ambiguous-number']],
  ['time;x\n0.5;12.000', []],
  ['date,x\n45352,2', ['day-numbers']],
  ['time,sky\n0,cloudy\n1,Cloudy', ['similar-names']],
  [`${INTERVALS}wind,0,1,true\nWIND,1,2,true`, ['similar-names']],
  ['time,event\n09:30,a', ['short-clock-time']],
  ['time (mm:ss),event\n09:30,a', []],
])('the warnings of %j', (text, codes) => {
  expect(warningsOf((options) => csv(text, options)).map(({ code }) => code)).toEqual(codes);
});

describe('a column that counts time', () => {
  test('may be written as NumPy writes it, and is named where it has no number', () => {
    expect(csv('day,x\n1.0e+00,3\n2.0E+00,8')).toEqual(['1..3', 'x(3) 1 2', 'x(8) 2 3']);
    expect(faultOf(() => csv('day,x\nNA,3\n2,8')).suggestion).toContain('--column day=time');
  });

  test.each(['Day', 'step', 'Ticks', 'WEEK'])('%s is the time where there is no other', (title) => {
    expect(csv(`${title};x\r\n0;0,5\r\n2;3\r\n`)).toEqual(['0..4', 'x(0.5) 0 2', 'x(3) 2 4']);
  });

  test('is a state beside a time', () => {
    expect(csv('day,time\n7,0')).toEqual(['0..1', 'day(7) 0 1']);
  });

  test.each(['year,month,x\n2024,1,5', 'day,x\nmonday,5', 'day,atom,start\n1,p,0'])('%j is not guessed at', (text) => {
    expect(faultOf(() => csv(text)).code).toBe('no-header');
  });
});

describe('a table with a row for each person', () => {
  const LONG = 'Day,Person,Stress,Awake\n0,Ann,0.2,yes\n1,Bo,0.9,no\n4,ANN,0.8,no\n2,Bo,0.4,yes';
  const columns = { Person: 'argument' };

  test('is refused with the flag that reads it', () => {
    expect(faultOf(() => csv('time,Person,x\n0,Ann,2\n0,Bo,3')).suggestion).toContain('--column "Person=argument"');
  });

  test("gives each person's rows their own lengths", () => {
    expect(csv(LONG, { columns })).toEqual([
      '0..8',
      'awake(ann) 0 4',
      'awake(bo) 2 3',
      'stress(ann,0.2) 0 4',
      'stress(ann,0.8) 4 8',
      'stress(bo,0.4) 2 3',
      'stress(bo,0.9) 1 2',
    ]);
  });

  test("takes several arguments, and the model's word on what has values", () => {
    const options = { columns: { who: 'argument', whom: 'argument' }, signatures: ['trust/3'] };
    expect(csv('time,who,whom,trust\n0,Ann,2,1\n0,"Lee, Bo",2,0', options)).toEqual([
      '0..1',
      "trust('Ann',2,1) 0 1",
      "trust('Lee, Bo',2,0) 0 1",
    ]);
  });

  test('counts timestamps from the earliest of all', () => {
    expect(csv('time,Person,x\n2024-03-02,Bo,5\n2024-03-01,Ann,7', { columns, timeUnit: 'days' })).toEqual([
      '0..2',
      'x(ann,7) 0 1',
      'x(bo,5) 1 2',
    ]);
  });

  test.each([
    ['time,Person,x\n0,,2', 'missing-argument'],
    ['time,Person,x\n0,Ann,2\n0,Ann,3', 'contradiction'],
  ])('%j is refused', (text, code) => {
    expect(faultOf(() => csv(text, { columns })).code).toBe(code);
  });
});
