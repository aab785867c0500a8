import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readTraces } from '../../src/load/traces.js';
import { formatMoment } from '../../src/trace/calendar.js';
import { formatReading } from '../../src/trace/format-reading.js';
import { parseReadingFlags } from '../../src/trace/reading-flags.js';
import { faultOf, shown, warningsOf, written } from './support.js';

const sample = (name) => readFileSync(new URL(`samples/exports/${name}`, import.meta.url));
const read = (name, flags = '', text = sample(name), more = {}) =>
  readTraces(name, text, { ...parseReadingFlags(flags), ...more });
/** The intervals of each trace, after its name if it has one. */
const rows = (...args) =>
  read(...args).map((trace) => [trace.name, ...shown(trace).slice(1)].filter(Boolean).join('; '));
const typed = (text, flags = '', name = 'data.csv') => rows(name, flags, text);

describe('the samples', () => {
  test.each([
    [
      'stocks.tab',
      '',
      'final_time(2) 0 3; flow(north,south,2) 2 3; flow(north,south,2.25) 1 2; flow(north,south,2.5) 0 1; stock(north,100) 0 1; stock(north,95.25) 2 3; stock(north,97.5) 1 2; stock(south,5) 0 1; stock(south,7.5) 1 2; stock(south,9.75) 2 3',
    ],
    ['trials_events.tsv', '', 'go 1.5 2; go 6.25 6.75; stop 4 4.5'],
    [
      'cases.csv',
      '--column case_id=trace --column activity=atom',
      'A1; approve 20 21; register 0 1',
      'A2; register 0 1; reject 30 31',
    ],
    ['coded.csv', '', 'call(chick) 5 5.5; peck(chick) 2 7.25; peck(hen) 1.5 4'],
    ['subjects.csv', '--column subject=argument', 'peck(chick) 2 7.25; peck(hen) 1.5 4'],
    [
      'annotations.txt',
      '--column 1=atom --column 2=argument --column 3=start --column 4=end',
      'speaker(ann) 1200 2650; speaker(bo) 2800 3100',
    ],
    [
      'annotations.txt',
      '--column 6=atom --column 3=start --column 5=duration',
      "'hello there' 1200 2650; hi 2800 3100",
    ],
    ['unnamed-index.csv', '--column 1=time --column Wealth=ignore', 'gini(0) 0 1; gini(0.31) 1 2; gini(0.44) 2 3'],
    ['mixed-column.csv', '', 'heart_rate(61) 0 1; heart_rate(64) 1 2; heart_rate(66) 2 3'],
    ['mixed-column.csv', '--valued marker --column 2=ignore', 'marker(12) 0 1; marker(coughed) 1 2'],
    ['short-years.csv', '--date-order ymd --time-unit days', 'mood(3) 0 1; mood(4) 1 12; mood(5) 12 23'],
    ['mixed-units.csv', '', 'blink 1 1.25; blink 3 3.4'],
    ['totals.csv', '', 'blink 1 2; blink 3 4.5'],
    ['long-ids.csv', '', "paid('12345678901234567890') 0 1; paid('12345678901234567891') 5 6"],
    ['study.xlsx', '--sheet stopwatch', 'level(2) 3598.5 3599.5; level(3) 3599.5 3600.5; level(4) 3600.5 3601.5'],
  ])('%s %s', (name, flags, ...expected) => {
    expect(rows(name, flags)).toEqual(expected);
  });

  test.each([
    ['cases.csv', 'several-cases', '--column case_id=trace --column activity=atom'],
    ['annotations.txt', 'no-header', '--column 1=atom --column 3=start --column 4=end'],
    ['unnamed-index.csv', 'no-header', '--column 1=time'],
    ['hour-wraps.csv', 'ambiguous-time', 'hidden the hours'],
    ['short-years.csv', 'ambiguous-date', '--date-order ymd'],
  ])('%s is refused with what to do', (name, code, advice) => {
    expect(faultOf(() => read(name))).toMatchObject({ code, suggestion: expect.stringContaining(advice) });
  });

  test('a faulty column blocks only what reads it', () => {
    const reading =
      (...signatures) =>
      () =>
        read('a.csv', '', 'time,x,p,f(\n0,2,true,1\n1,3,ture,1', { signatures });
    expect(shown(reading('x/1')()[0])).toEqual(['0..2', 'x(2) 0 1', 'x(3) 1 2']);
    expect(faultOf(reading('x/1', 'p/0')).code).toBe('mixed-values');
  });
});

describe('BehaviorSpace', () => {
  const TOP = '"BehaviorSpace results (NetLogo 6.4.0)"\n"panic.nlogo"\n"two crowds"\n"03/01/2024 09:30:00:000 +0100"\n';
  const table = read('behaviorspace.csv');

  test('a table has a trace for each run, with its parameters, and tells the names of its states', () => {
    expect(table.map(({ name, data }) => [name, data.parameters])).toEqual([
      ['1', { crowd_size: 50 }],
      ['2', { crowd_size: 200 }],
    ]);
    expect(shown(table[1])).toContain('mean_fear_of_turtles(0.7) 2 3');
    const [{ notes }] = warningsOf((options) => read('behaviorspace.csv', '', undefined, options));
    expect(notes[1].message).toBe('count turtles with [fleeing?] is count_turtles_with_fleeing');
  });

  test('its spreadsheet is the same', () => {
    const reporters = '"[step]","mean [fear] of turtles","count turtles with [fleeing?]"';
    const sheet = `${TOP}"[run number]","1","1","1","2","2","2"\n"crowd-size","50",,,"200",,\n"[reporter]",${reporters},${reporters}
"[final]","2","0.3","4","2","0.7","120"\n"[total steps]","2","2","2","2","2","2"\n\n"[all run data]",${reporters},${reporters}
,"0","0.1","0","0","0.1","0"\n,"1","0.25","3","1","0.4","31"\n,"2","0.3","4","2","0.7","120"\n`;
    expect(written('a.jsonl', read('a.csv', '', sheet))).toBe(written('a.jsonl', table));
  });

  test.each([
    ['"[steps]","1","0"\n\n"[all run data]","x","x"\n,"1","0"\n,"0",\n', ['1; x(0) 1 2; x(1) 0 1', '2; x(0) 0 1']],
    ['"[steps]","7","9"\n\n"[initial & final values]","x","x"\n,"5","6"\n', ['1; x(5) 7 8', '2; x(6) 9 10']],
  ])('a spreadsheet without a column of steps', (rest, expected) => {
    const text = `${TOP}"[run number]","1","2"\n"mode","""on""","false"\n${rest}`;
    expect(typed(text)).toEqual(expected);
    expect(read('a.csv', '', text).map(({ data }) => data.parameters.mode)).toEqual(['on', 'false']);
  });
});

test.each([
  ['times across', 'Time\t0\t1\nStock[a]\t1\t0\nRate\t5\n', '', 'rate(5) 0 2; stock(a,0) 1 2; stock(a,1) 0 1'],
  [
    'Vensim as CSV',
    'Time,SAVEPER,Start,S[Entry 1,2],Odd (name\n0,1,0,3,2\n1,,,4',
    '',
    'odd_name(2) 0 2; s(entry_1,2,3) 0 1; s(entry_1,2,4) 1 2; saveper(1) 0 2; start(0) 0 2',
  ],
  [
    'Stella',
    'Months,"S[1]","S[2]",speed[m]\n0,2,3,4\n1,2,3,4\nFinal,5,3,4',
    '',
    's(1,2) 0 2; s(1,5) 2 3; s(2,3) 0 3; speed(4) 0 3',
  ],
  ['Mesa agents', 'Step,AgentID,Wealth\n0,1,2\n0,2,3', '', 'wealth(1,2) 0 1; wealth(2,3) 0 1'],
  [
    'Mesa batches',
    ',RunId,iteration,Step,Gini,AgentID,Wealth\n0,0,0,0,0.5,,\n1,0,0,1,0.7,1,2\n2,0,0,1,0.7,2,3',
    '',
    '0; gini(0.5) 0 1; gini(0.7) 1 2; wealth(1,2) 1 2; wealth(2,3) 1 2',
  ],
  ['BIDS codes', 'onset\tduration\tsample\tvalue\n0\t0\t0\t12\n3\t1\t750\tgo-left', '', "'12' 0 1; 'go-left' 3 4"],
  ['BIDS without labels', 'onset\tduration\n-2\t1', '', 'event -2 -1'],
  [
    'BORIS aggregated',
    'Observation id,Subject,Behavior,Behavior type,Start (s),Stop (s),Duration (s)\no,Hen,peck,STATE,1,4,3\no,No focal subject,rain,POINT,6,6,NA',
    '',
    'o; peck(hen) 1 4; rain 6 7',
  ],
  ['a start that never stops', 'time,event,status\n1,a,start\n3,b,point', '', 'a 1 4; b 3 4'],
  ['a status that is none', 'time,event,status\n1,a,start\n3,b,failed', '', 'a 1 2; b 3 4'],
  [
    'ELAN tiers',
    'Begin Time - hh:mm:ss.ms\tBegin Time - ss.msec\tEnd Time - hh:mm:ss.ms\tEnd Time - ss.msec\tGaze\tWords\n00:00:01.200\t1.2\t00:00:02.650\t2.65\tleft\t\n00:00:02.000\t2.0\t00:00:03.000\t3.0\t\thi',
    '',
    'gaze(left) 1.2 2.65; words(hi) 2 3',
  ],
  [
    'PsychoPy',
    'key.keys,rt,thisRow.t,date,expName,\n,,,2024-03-01_09h30.05.123,s,\n1,0.5,2,2024-03-01_09h30.05.123,s,\nspace,0.7,4,2024-03-01_09h30.05.123,s,',
    '--column date=ignore --column expName=ignore',
    'rt(0.5) 2 4; rt(0.7) 4 6',
  ],
  [
    'a lifecycle',
    'case:concept:name,concept:name,lifecycle:transition,time:timestamp\n7,pay,start,0\n7,pay,complete,5\n7,file,COMPLETE,8',
    '--column case:concept:name=trace --column concept:name=atom',
    '7; file 8 9; pay 0 5',
  ],
  ['one case', 'case_id,activity,time\nA,pay,0', '', "activity(pay) 0 1; case_id('A') 0 1"],
  ['an argument in a log', 'time,Person,event\n0,Ann,greets(bo)', '--column Person=argument', 'greets(ann,bo) 0 1'],
  [
    'no header',
    '0,5;1,5;7\n1;2,5;7',
    '--column 1=time --column 2=mood',
    'column_3(7) 0.5 1.5; mood(1.5) 0.5 1; mood(2.5) 1 1.5',
  ],
  ['a header of numbers', '0,1,2\np,3,4', '--column 0=atom --column 1=start --column 2=end', 'p 3 4'],
  ['labels that are numbers', 'time,code\n0,7\n4,12', '--column code=atom', "'12' 4 5; '7' 0 1"],
  ['totals under a table', 'time,x\n0,2\n1,3\nTotal,5', '', 'x(2) 0 1; x(3) 1 2'],
  ['an atom called total', 'atom,start,end\na,1,2\nb,2,3\ntotal,3,5', '', 'a 1 2; b 2 3; total 3 5'],
  [
    'long identifiers as values',
    'time,order_id\n0,12345678901234567890\n1,12345678901234567891',
    '',
    "order_id('12345678901234567890') 0 1; order_id('12345678901234567891') 1 2",
  ],
  [
    'fractions of minutes and hours',
    'time,event\n2024-03-01T09,a\n2024-03-01T09:00.5,b\n2024-03-01T09.25,c',
    '',
    'a 0 1; b 30 31; c 900 901',
  ],
  ['short years last', 'date,x\n13/03/24,2\n14/03/24,3', '--time-unit days', 'x(2) 0 1; x(3) 1 2'],
  [
    'subjects one after another',
    'time,event\n00:10.0,a\n25:00.0,a\n58:00.0,a\n00:20.0,b',
    '',
    'a 10 11; a 1500 1501; a 3480 3481; b 20 21',
  ],
])('%s', (_, text, flags, ...expected) => {
  expect(typed(text, flags)).toEqual(expected);
});

test.each([
  ['time,x\n08:00:00,1\n15:00:00,2\n23:00:00,3\n07:00:00,4', 'ambiguous-time', 5],
  ['time,x\n12:59:00,1\n1:00:00,2', 'ambiguous-time', 3],
  ['time,event\n59:58.0,a\n00:01.0,b', 'ambiguous-time', 3],
  ['time,event,status\n1,a,START\n2,b,STOP', 'unpaired-row', 3],
])('refuses %j', (text, code, line) => {
  expect(faultOf(() => typed(text))).toMatchObject({ code, line });
});

test.each(['participant,day,x\np1,1,2\np2,2,3', 'id,day,x\n1,1,2\n1,2,2\n2,3,3'])(
  'warns that %j merges people',
  (text) => {
    expect(warningsOf((options) => read('a.csv', '', text, options)).map(({ code }) => code)).toEqual(['merged-rows']);
  },
);

describe('workbooks', () => {
  test.each(['study.xlsx', 'study-1904.xlsx'])('%s keeps its dates, numbers and merged cells', (name) => {
    const [trace] = read(name, '--sheet Diary --column Person=argument --time-unit hours');
    expect(shown(trace)).toEqual(['0..29', 'awake(zoë) 0 14.5', 'stress(zoë,0.7) 14.5 29', 'stress(zoë,1.234) 0 14.5']);
    expect([0, 14.5].map((time) => formatMoment(trace.data.calendar, time))).toEqual([
      '2024-03-01 09:30',
      '2024-03-02',
    ]);
  });

  test('a wrong sheet and a damaged file are refused', () => {
    expect(faultOf(() => read('study.xlsx', '--sheet Dairy')).suggestion).toBe('Did you mean Diary?');
    expect(faultOf(() => read('a.xlsx', '', sample('study.xlsx').subarray(0, 900))).code).toBe('not-a-workbook');
  });
});

test('a timestamp keeps its clock and its zone through a native trace', () => {
  const traces = read('a.csv', '', 'time,event\n2024-03-01T09:30:05+01:00,a');
  const [{ data }] = readTraces('a.jsonl', written('a.jsonl', traces));
  expect([formatMoment(data.calendar, 0.5), data.calendar.zone]).toEqual(['2024-03-01 09:30:05.5', 3600]);
});

test('observations stay apart, and come back from a native trace and from a table', () => {
  const traces = read('diary.csv', '--read-as observations');
  const starts = (list) =>
    list.map((trace) => [trace.name, trace.isObserved('stress', 1), [...trace.intervals()].map(({ start }) => start)]);
  const expected = [
    ['p1', true, [1, 2, 3, 5, 9]],
    ['p2', true, [1, 4]],
  ];
  expect(starts(traces)).toEqual(expected);
  expect(starts(read('a.jsonl', '', written('a.jsonl', traces)))).toEqual(expected);
  expect(starts(read('a.csv', '--read-as observations', written('a.csv', traces, { layout: 'table' })))).toEqual(
    expected,
  );
});

test("a file's own options go over the common ones", () => {
  const options = { timeUnit: 'days', files: { 'b.csv': { timeUnit: 'hours' } } };
  const text = 'time,x\n2024-03-01,2\n2024-03-02,3';
  expect(['data/a.csv', 'data/b.csv'].map((name) => readTraces(name, text, options)[0].end)).toEqual([2, 48]);
});

test('the manual shows the account that lint gives', () => {
  let account = '';
  read('trials_events.tsv', '', undefined, { onReading: (reading) => (account = formatReading(reading)) });
  expect(account).toContain('Left out: 1 row without a time (row 2)');
  expect(readFileSync(new URL('../../docs/recorded-data.md', import.meta.url), 'utf8')).toContain(
    account.replace(/^/gm, '  '),
  );
});

describe('quirks of real exports', () => {
  test.each([
    ['a row of units', 'a.tab', '', 'Time\tx\nYear\t1/Year\n0\t5\n1\t6', 'x(5) 0 1; x(6) 1 2'],
    ['a column of units', 'a.tab', '', 'Time\tMonth\t0\t1\nx\tpeople\t5\t6', 'x(5) 0 1; x(6) 1 2'],
    ['a first row called Initial', 'a.csv', '', 'Years,x\nInitial,4\n1,5\n2,6', 'x(4) 0 1; x(5) 1 2; x(6) 2 3'],
    ['times without a header', 'a.csv', '', ',SAVEPER,TIME STEP\n0,2,2\n2,2,2', 'saveper(2) 0 4; time_step(2) 0 4'],
    ['bars in a name', 'a.tab', '', 'Time\tin|out (a b)\n0\t5', 'in_out_a_b(5) 0 1'],
    ['a scale in a header', 'a.csv', '', 'time,Stress (1-7)\n0,5', 'stress(5) 0 1'],
    [
      'a screen before the trials',
      'a.csv',
      '--column expName=ignore',
      'hello.started,word.started,rt,expName\n1,,,s\n,5,0.4,s\n,7,0.6,s',
      'rt(0.4) 5 7; rt(0.6) 7 9',
    ],
    [
      'quotes and brackets in annotations',
      'a.txt',
      '--column 1=atom --column 2=start --column 3=end --column 4=value',
      'says\t1\t2\t"well\nsays\t3\t4\tuh(m\nsays\t5\t6\t12\nsays\t7\t8\tso"\n',
      `says('"well') 1 2; says('so"') 7 8; says('uh(m') 3 4; says(12) 5 6`,
    ],
    [
      'Unix times and a missed prompt',
      'a.csv',
      '--time-unit hours',
      'connectionId;timeStampStart;x\n7;1713254400;4\n7;;\n7;1713261600;5\n7;1713265200;<not-shown>',
      '7; x(4) 0 2; x(5) 2 3',
    ],
    [
      'a named zone that changes',
      'a.csv',
      '--time-unit hours',
      'time,x\n2024-03-31 01:00:00 CET,4\n2024-03-31 03:00:00 CEST,5',
      'x(4) 0 1; x(5) 1 2',
    ],
    ['a dot in a clock time', 'a.csv', '', 'time;x\n1.3.2024 9.30;4\n1.3.2024 9.31;5', 'x(4) 0 60; x(5) 60 120'],
  ])('%s', (_, name, flags, text, expected) => {
    expect(typed(text, flags, name)).toEqual([expected]);
  });

  test('the cases of a log are never merged unnoticed', () => {
    expect(faultOf(() => typed('_CASE_KEY,ACTIVITY_EN,EVENTTIME\n1,a,5\n2,a,6')).code).toBe('several-cases');
    const codes = [];
    read('a.csv', '', 'order_id,activity,time\n1,a,5\n2,a,6', { onWarning: ({ code }) => codes.push(code) });
    expect(codes).toEqual(['merged-rows']);
  });
});
